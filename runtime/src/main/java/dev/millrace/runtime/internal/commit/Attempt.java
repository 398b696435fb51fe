package dev.millrace.runtime.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.millrace.operators.cut.Withholding;
import dev.millrace.operators.plan.Layout;
import dev.millrace.operators.plan.Plan;
import dev.millrace.operators.stage.SinkFormats;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Retryable;
import dev.millrace.protocol.Until;
import dev.millrace.protocol.agent.Agent;
import dev.millrace.protocol.agent.Clock;
import dev.millrace.protocol.agent.Signal;
import dev.millrace.protocol.agent.Threads;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.Kafka;
import dev.millrace.protocol.log.LogWriter;
import dev.millrace.protocol.log.Partition;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.Observer;
import dev.millrace.runtime.internal.Settings;
import dev.millrace.runtime.internal.monitor.Monitor;
import dev.millrace.runtime.internal.task.Dataflow;
import dev.millrace.runtime.internal.task.KeyedStates;
import dev.millrace.sink.OutputTopics;
import dev.millrace.sink.Transactions;
import dev.millrace.source.InputState;
import dev.millrace.source.InputTopics;
import dev.millrace.source.OffsetMirror;
import dev.millrace.source.Skipping;
import dev.millrace.source.Sources;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One life of the chain, from fencing to the first error. Nothing in it outlives an error: the next attempt starts from
 * the last commit, as a new process would. Owned by the sink thread.
 */
public final class Attempt {
    private static final long TOPIC_POLL_NANOS = Duration.ofMillis(20).toNanos();

    private static final long MARKER_WAIT_NANOS = Duration.ofSeconds(5).toNanos();
    private static final Logger LOG = LoggerFactory.getLogger(Attempt.class);

    private final Plan plan;
    private final Settings settings;
    private final Environment environment;
    private final Cluster cluster;
    private final Signal signal;
    private final Observer observer;
    private final Monitor monitor;
    private final AtomicReference<RuntimeException> failure = new AtomicReference<>();
    private @Nullable LogWriter writer;
    private @Nullable KeyedStates states;
    private Threads.@Nullable Running agents;
    private @Nullable Resumption start;
    private @Nullable Coordinator coordinator;
    private @Nullable Withholding withholding;
    private @Nullable InputState committedInputs;
    private List<Partition> writtenPartitions = List.of();
    private boolean finished;
    private long commits;

    /** @param signal the sink thread's */
    public Attempt(
            Plan plan,
            Settings settings,
            Environment environment,
            Cluster cluster,
            Signal signal,
            Observer observer,
            Monitor monitor) {
        this.plan = plan;
        this.settings = settings;
        this.environment = environment;
        this.cluster = cluster;
        this.signal = signal;
        this.observer = observer;
        this.monitor = monitor;
    }

    /** Makes the checks that change nothing in Kafka or the store. Returns whether there is anything left to run. */
    public boolean preflight() {
        committedInputs =
                new Preflight(plan, settings, environment, cluster).check().orElse(null);
        if (committedInputs == null) {
            Skipping.requireInLog(settings.read().skips(), plan.sources(), cluster);
            SinkFormats.prepare(plan);
        }
        return committedInputs == null;
    }

    /**
     * As {@link Agent#step()}.
     *
     * @param hurry asks for a commit now
     */
    public long step(boolean hurry, Claim claim) {
        RuntimeException failed = failure.get();
        if (failed != null) {
            throw failed;
        }
        return coordinator == null ? recover(claim) : coordinator.step(hurry, this::committed);
    }

    public boolean isProcessing() {
        return coordinator != null;
    }

    public long commits() {
        return commits;
    }

    /** Whether a bounded run has committed all that it will. */
    public boolean isFinished() {
        return finished;
    }

    /** Stops every thread of the attempt. Returns false if one is stuck. */
    public boolean close() {
        boolean stopped = agents == null || agents.stop();
        if (writer != null) {
            writer.close();
        }
        if (states != null && stopped) {
            states.close();
        }
        return stopped;
    }

    /** For the end of a run, after {@link #close()}. */
    public void conclude() {
        awaitMarkers();
        if (committedInputs != null) {
            new OffsetMirror(cluster, settings.name()).mirror(committedInputs);
        }
    }

    /** A broker answers a commit before it has written the markers, and whatever runs after this process expects them. */
    private void awaitMarkers() {
        long startNanos = environment.clock().nanos();
        try {
            boolean open = !writtenPartitions.isEmpty();
            while (open && environment.clock().nanos() - startNanos < MARKER_WAIT_NANOS) {
                open = !cluster.openTransactions(Claim.transactionalId(settings.name()), writtenPartitions)
                        .isEmpty();
            }
        } catch (Refusal | Retryable e) {
            LOG.warn("The last commit is safe, but readers may not see it yet. {}", e.getMessage());
        }
    }

    private long recover(Claim claim) {
        Kafka kafka = environment.kafka();
        InputTopics inputs = new Preflight(plan, settings, environment, cluster).inputs();
        OutputTopics outputs = OutputTopics.prepare(
                        cluster,
                        settings.name(),
                        plan.outputs(),
                        inputs.widestPartitionCount(),
                        kafka.requestLimitBytes())
                .orElse(null);
        if (outputs == null) {
            return TOPIC_POLL_NANOS;
        }
        writtenPartitions = outputs.partitions();
        writer = claim.fence(settings.transactionTimeout(), outputs.smallestBatchLimitBytes());
        states = new KeyedStates(plan, settings.state(), settings.parallelism(), environment.store(), signal);
        start = new Recovery(plan, settings, environment, cluster).recover(writer, inputs, outputs, states);
        if (start.commit().finished()) {
            committedInputs = start.inputs();
            finished = true;
        } else {
            launch(start, outputs, states);
        }
        return Agent.BUSY;
    }

    private void launch(Resumption from, OutputTopics outputs, KeyedStates restored) {
        Clock clock = environment.clock();
        long number = from.commit().number();
        withholding = Withholding.restore(plan, from.manifest());
        Dataflow dataflow = new Dataflow(plan, outputs, withholding, settings.parallelism(), number, signal, clock);
        if (monitor.isOn()) {
            dataflow.watch();
        }
        dataflow.upsertKeys().restore(from.manifest().part(Parts.UPSERT_KEYS), cluster);
        Sources sources = new Sources(
                plan.sources(),
                from.inputs(),
                settings.read(),
                settings.name(),
                dataflow.workerSignals(),
                environment.kafka(),
                cluster,
                clock);
        sources.committed(from.inputs());
        List<Agent> all = new ArrayList<>(dataflow.build(sources, restored, from.manifest()::part));
        all.addAll(sources.agents());
        all.addAll(restored.agents());
        coordinator = new Coordinator(from, Layout.of(plan), sources, dataflow, settings, clock);
        monitor.launched(number, from.inputs(), dataflow.meters(), sources, cluster);
        if (!from.usedOutputs().isEmpty()) {
            observer.foundRows(from.usedOutputs());
        }
        observer.resumed(number);
        agents = environment.threads().start(all, cause -> {
            failure.compareAndSet(null, cause);
            signal.raise();
        });
    }

    private void committed(Checkpoint checkpoint) {
        commits++;
        long nowNanos = environment.clock().nanos();
        Duration took = Duration.ofNanos(nowNanos - checkpoint.requestedAtNanos);
        observer.checkpointed(took);
        finished = checkpoint.completesRun();
        InputState inputs = checkpoint.inputs();
        committedInputs = inputs;
        if (monitor.isOn()) {
            monitor.committed(new Monitor.Commit(
                    checkpoint.barrier.number(),
                    inputs,
                    took,
                    Duration.ofNanos(nowNanos - checkpoint.alignedAtNanos),
                    requireNonNull(start).checkpoints().storedBytes()));
        }
        Transactions transactions = requireNonNull(start).transactions();
        Map<String, Long> written = new LinkedHashMap<>();
        plan.outputs().forEach(topic -> written.put(topic.name(), transactions.sent(topic.name())));
        OptionalLong left =
                settings.read().until() == Until.STOPPED ? OptionalLong.empty() : OptionalLong.of(inputs.offsetsLeft());
        observer.reached(inputs.offsets(), requireNonNull(withholding).counts());
        observer.committed(new Observer.Progress(
                checkpoint.barrier.number(), checkpoint.recordsRead, written, checkpoint.deadLetters, left));
    }
}
