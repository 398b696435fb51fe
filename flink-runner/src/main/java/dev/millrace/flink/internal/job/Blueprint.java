package dev.millrace.flink.internal.job;

import dev.millrace.api.internal.Graph;
import dev.millrace.operators.plan.Layout;
import dev.millrace.operators.plan.Plan;
import dev.millrace.operators.stage.SinkFormats;
import dev.millrace.protocol.Cut;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.protocol.log.Cluster.TopicInfo;
import dev.millrace.sink.OutputTopic;
import dev.millrace.sink.OutputTopics;
import dev.millrace.source.InputState;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A job as it was submitted: the request, and what the client found in Kafka. Immutable. */
public final class Blueprint implements Serializable {
    private static final long serialVersionUID = 1;

    /** The tasks of a process share one copy of the chain, as on the local engine. Guarded by the class. */
    private static @Nullable Assembly latest;

    private final UUID id = UUID.randomUUID();
    private final Request request;
    private final Run run;
    private final byte[] inputs;
    private final byte[] cut;
    private final byte[] topics;
    private final byte[] steps;

    /** @param inputs where a job with no state starts, and where a bounded one stops */
    public Blueprint(Request request, Run run, Plan plan, InputState inputs, Cut cut, OutputTopics topics) {
        this.request = request;
        this.run = run;
        this.inputs = inputs.encode();
        ByteWriter out = new ByteWriter();
        cut.writeTo(out);
        this.cut = out.toByteArray();
        this.topics = out.clear()
                .writeList(
                        topics.all(),
                        topic -> write(topic.info(), out)
                                .writeBoolean(topic.compacts())
                                .writeUnsigned(topic.batchLimitBytes()))
                .toByteArray();
        steps = outline(plan);
    }

    public static ByteWriter write(TopicInfo topic, ByteWriter out) {
        return out.writeString(topic.name()).writeString(topic.id()).writeUnsigned(topic.partitionCount());
    }

    public static TopicInfo readTopic(ByteReader in) {
        return new TopicInfo(in.readString(), in.readString(), in.readBelow(Integer.MAX_VALUE));
    }

    public Request request() {
        return request;
    }

    public Run run() {
        return run;
    }

    public InputState inputs() {
        return InputState.decode(inputs);
    }

    /** What a job with no state leaves out. */
    public Cut cut() {
        return Cut.readFrom(new ByteReader(cut));
    }

    /** Builds the chain in this process. */
    public Assembly assemble() {
        synchronized (Blueprint.class) {
            if (latest == null || !latest.id().equals(id)) {
                latest = build();
            }
            return latest;
        }
    }

    private Assembly build() {
        Graph live = request.liveGraph();
        Plan plan = request.plan(live);
        if (!Arrays.equals(steps, outline(plan))) {
            throw new Refusal(
                    "The chain has other steps or types on a task manager than where it was submitted. Build it from"
                            + " its parameters alone, and not from the environment or the order of a hash table.");
        }
        SinkFormats.prepare(plan);
        ByteReader in = new ByteReader(topics);
        List<OutputTopic> outputs =
                in.readList(() -> new OutputTopic(readTopic(in), in.readBoolean(), in.readBelow(Integer.MAX_VALUE)));
        String name = request.name(live);
        return new Assembly(id, name, plan, Route.all(plan), OutputTopics.of(name, outputs), request.read());
    }

    /** All that processes must agree on in order to read each other's records. */
    private static byte[] outline(Plan plan) {
        ByteWriter out = new ByteWriter().writeBytes(Layout.of(plan).encode());
        return out.writeList(
                        Route.all(plan),
                        route -> out.writeString(route.name())
                                .writeString(new Wire(
                                                plan,
                                                route.edge().step(),
                                                route.edge().input())
                                        .schema()))
                .toByteArray();
    }
}
