package dev.millrace.flink.internal;

import dev.millrace.api.internal.Graph;
import dev.millrace.api.internal.SourceSpec;
import dev.millrace.api.internal.TopicSpec;
import dev.millrace.flink.internal.job.Blueprint;
import dev.millrace.flink.internal.job.Inlets;
import dev.millrace.flink.internal.job.Request;
import dev.millrace.flink.internal.job.Run;
import dev.millrace.operators.cut.Cuts;
import dev.millrace.operators.cut.Logs;
import dev.millrace.operators.plan.Plan;
import dev.millrace.operators.plan.ShadowTopics;
import dev.millrace.operators.stage.SinkFormats;
import dev.millrace.options.Option;
import dev.millrace.protocol.Cut;
import dev.millrace.protocol.From;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.agent.Clock;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.Kafka;
import dev.millrace.protocol.log.Partition;
import dev.millrace.sink.OutputTopics;
import dev.millrace.source.InputState;
import dev.millrace.source.InputTopics;
import dev.millrace.source.ReadSettings;
import dev.millrace.source.Starts;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks at Kafka before a job is submitted, and makes its topics. */
final class Preflight {
    private static final Logger LOG = LoggerFactory.getLogger(Preflight.class);

    private final Request request;
    private final Graph live;
    private final Plan plan;
    private final String name;
    private final Kafka kafka;
    private final Cluster cluster;

    Preflight(Request request, Graph live, Plan plan, Kafka kafka, Cluster cluster) {
        this.request = request;
        this.live = live;
        this.plan = plan;
        this.kafka = kafka;
        this.cluster = cluster;
        name = request.name(live);
    }

    void requireBroker(Duration transactionTimeout) {
        cluster.awaitReachable(request.values().get(Option.CONNECT_TIMEOUT).timeout());
        Cluster.Facts facts = cluster.facts();
        facts.warnings().forEach(LOG::warn);
        facts.requireAllows(transactionTimeout);
        if (Inlets.lastCommit(name, kafka, cluster).isPresent()) {
            throw new Refusal(
                    ("'%s' has run on the local engine, whose state Flink cannot take over. Replay its input into new"
                                    + " topics with 'replay --as', or use another --name.")
                            .formatted(name));
        }
    }

    /** For a job that is about to start with no state. */
    void requireNew(String directory, boolean ranBefore) {
        if (!cluster.groupOffsets(name).isEmpty()) {
            throw new Refusal(
                    ("The consumer group '%s' has offsets, so this name has run before, but %s holds no checkpoint of"
                                    + " it. Check --checkpoint-dir, give Flink a savepoint with -s, or use another --name.")
                            .formatted(name, directory));
        }
        // An earlier run that died before its first checkpoint has left only aborted records.
        if (request.replay() != null && !ranBefore) {
            ShadowTopics.requireUnused(
                    cluster, plan.outputs().stream().map(TopicSpec::name).toList());
        }
    }

    /** @param offsets as {@code --from-offsets} */
    Cut cut(Map<Partition, Long> offsets) {
        ReadSettings read = request.read();
        if (request.replay() != null) {
            Logs logs = new Logs(plan, cluster, chain -> Inlets.upstream(chain, kafka, cluster));
            return Cuts.survey(logs.starts(read.from(), offsets), true, plan, kafka, cluster, Clock.SYSTEM);
        }
        if (read.from() instanceof From.Earliest) {
            return Cut.NONE;
        }
        InputState first = Inlets.open(plan.sources(), read, kafka, cluster).first(plan.tableTopics());
        return Cuts.survey(first.offsets(), false, plan, kafka, cluster, Clock.SYSTEM);
    }

    /** Creates the output topics that are missing. */
    Submitted prepare(Cut cut, Run run) {
        boolean resumes = run.resumes();
        ReadSettings read = request.read();
        var fromCut = new ReadSettings(cut, read.until(), read.idleTimeout(), read.acceptGaps());
        List<SourceSpec> sources = resumes
                ? plan.sources().stream()
                        .map(source -> source.holdingTable(false))
                        .toList()
                : plan.sources();
        InputTopics inputs = Inlets.open(sources, fromCut, kafka, cluster);
        InputState first = Starts.after(cut, inputs.first(plan.tableTopics()));
        if (resumes) {
            // Only the job can tell which tables are new. Starting those at 0 has it notice any gap.
            first = first.movedTo(first.offsets().keySet().stream()
                    .filter(partition -> plan.tableTopics().contains(partition.topic()))
                    .collect(Collectors.toMap(partition -> partition, partition -> 0L)));
        }
        SinkFormats.prepare(plan);
        if (request.replay() != null) {
            ShadowTopics.create(
                    cluster, live.outputs().stream().map(TopicSpec::name).toList(), request.replay());
        }
        OutputTopics topics = OutputTopics.await(() -> OutputTopics.prepare(
                cluster, name, plan.outputs(), inputs.widestPartitionCount(), kafka.requestLimitBytes(), false));
        return new Submitted(new Blueprint(request, run, plan, first, cut, topics), topics);
    }

    record Submitted(Blueprint blueprint, OutputTopics topics) {}
}
