package dev.millrace.flink.internal.source;

import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.Step;
import dev.millrace.flink.internal.job.Assembly;
import dev.millrace.flink.internal.job.Blueprint;
import dev.millrace.flink.internal.job.Dispatch;
import dev.millrace.flink.internal.job.Inlets;
import dev.millrace.operators.RealKafka;
import dev.millrace.operators.plan.Plan;
import dev.millrace.operators.stage.Fusion;
import dev.millrace.operators.stage.UpsertKeys;
import dev.millrace.protocol.agent.Agent;
import dev.millrace.protocol.agent.Clock;
import dev.millrace.protocol.agent.PlatformThreads;
import dev.millrace.protocol.agent.Signal;
import dev.millrace.protocol.agent.Threads;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.Kafka;
import dev.millrace.source.InputState;
import dev.millrace.source.PartitionState;
import dev.millrace.source.Share;
import dev.millrace.source.SourceReader;
import dev.millrace.source.Sources;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.jspecify.annotations.Nullable;

/** The local engine's readers and their threads, for one subtask. Owned by its task's thread. */
final class Reading implements AutoCloseable {
    /** Flink sends each watermark to every task of the next step. */
    private static final long MARK_NANOS = Duration.ofMillis(10).toNanos();

    private record Stage(SourceReader reader, Dispatch dispatch) {}

    /** Turns the readers' signal into Flink's, and gives one for each report. */
    private record Waker(String name, Signal signal, Runnable wake) implements Agent {
        @Override
        public long step() {
            wake.run();
            return ShareReader.REPORT_NANOS;
        }
    }

    private final Cluster cluster;
    private final Sources sources;
    private final List<Stage> stages = new ArrayList<>();
    private final Threads.Running running;
    private final Runnable wake;
    private volatile @Nullable RuntimeException failure;
    private long markedNanos = System.nanoTime();

    /** @param wake is called, on any thread, when there may be something to do */
    Reading(Blueprint blueprint, SourceReaderContext context, Share share, InputState stored, Runnable wake) {
        this.wake = wake;
        Assembly assembly = blueprint.assemble();
        Plan plan = assembly.plan();
        Kafka kafka = new RealKafka(blueprint.request().clients());
        cluster = kafka.cluster();
        try {
            InputState start = Inlets.open(plan.sources(), assembly.read(), kafka, cluster)
                    .resume(share.saved(stored, blueprint.inputs(), cluster));
            Signal signal = new Signal();
            sources = new Sources(
                    plan.sources(),
                    start,
                    assembly.read(),
                    assembly.name(),
                    List.of(signal),
                    kafka,
                    cluster,
                    Clock.SYSTEM,
                    share);
            plan.sourceSteps().forEach(step -> stages.add(stage(assembly, step, context)));
            List<Agent> agents = new ArrayList<>(sources.agents());
            agents.add(new Waker("waker", signal, wake));
            running = new PlatformThreads(this::newThread).start(agents, this::fail);
        } catch (RuntimeException e) {
            cluster.close();
            throw e;
        }
    }

    private Stage stage(Assembly assembly, Step step, SourceReaderContext context) {
        Dispatch dispatch = new Dispatch(assembly, step, context.metricGroup());
        Fusion fusion = dispatch.fuse(new UpsertKeys(List.of()));
        String topic = ((Operation.Read) step.operation()).source().topic();
        return new Stage(
                sources.reader(
                        topic, assembly.plan().alignedWith(topic), 0, fusion.after(step, 0), fusion.context(step)),
                dispatch);
    }

    private Thread newThread(Runnable body) {
        Thread thread = new Thread(body);
        thread.setUncaughtExceptionHandler(
                (dead, error) -> fail(new IllegalStateException(dead.getName() + " has died.", error)));
        return thread;
    }

    private synchronized void fail(RuntimeException cause) {
        if (failure == null) {
            failure = cause;
        }
        wake.run();
    }

    /** Processes a bounded number of records. Returns whether any partition moved. */
    boolean step(Consumer<byte[]> out) {
        if (failure != null) {
            throw failure;
        }
        boolean moved = false;
        for (Stage stage : stages) {
            moved |= stage.reader.read(() -> false, true);
            stage.dispatch.flush(out);
        }
        long nowNanos = System.nanoTime();
        if (!moved || nowNanos - markedNanos >= MARK_NANOS) {
            markedNanos = nowNanos;
            for (Stage stage : stages) {
                stage.dispatch.mark(stage.reader.watermark());
                stage.dispatch.flush(out);
            }
        }
        return moved;
    }

    /** Whether every subtask has come to the end of a bounded run. */
    boolean isFinished() {
        return sources.isFinished();
    }

    List<PartitionState> states() {
        return stages.stream()
                .flatMap(stage -> stage.reader.snapshot().stream())
                .toList();
    }

    /** As {@link Sources#describeSameTopics()}. */
    void requireSameTopics() {
        sources.describeSameTopics();
    }

    void committed(List<PartitionState> states) {
        sources.committed(new InputState(false, List.of(), states, List.of()));
    }

    @Override
    public void close() {
        running.stop();
        cluster.close();
    }
}
