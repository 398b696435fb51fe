package dev.millrace.runtime.internal.monitor;

import dev.millrace.api.internal.Counters;
import dev.millrace.api.internal.Graph;
import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.Step;
import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.DeadLetterReason;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Retryable;
import dev.millrace.protocol.agent.Clock;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.Partition;
import dev.millrace.runtime.internal.Settings;
import dev.millrace.runtime.internal.monitor.Status.LayerStatus;
import dev.millrace.runtime.internal.monitor.Status.PartitionStatus;
import dev.millrace.runtime.internal.monitor.Status.Point;
import dev.millrace.runtime.internal.monitor.Status.StageStatus;
import dev.millrace.runtime.internal.monitor.Status.StepStatus;
import dev.millrace.runtime.internal.monitor.Status.Verdict;
import dev.millrace.source.InputState;
import dev.millrace.source.Sources;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what is known of one run, and gives it as a {@link Status}. Safe for several threads. The sink thread takes its
 * lock at every commit, so nothing waits for Kafka or a client while holding it.
 */
public final class ChainMonitor implements Monitor {
    /** How often {@link #sample} and {@link #askKafka} are to be called. */
    public static final Duration INTERVAL = Duration.ofSeconds(1);

    private static final int RATE_SAMPLES = 10;
    private static final int POINTS = 300;
    private static final Duration KAFKA_PATIENCE = Duration.ofSeconds(10);
    private static final Duration COMMIT_PATIENCE = Duration.ofSeconds(30);

    private final Settings settings;
    private final Clock clock;
    private final Outline outline;
    private final Totals totals;
    private final InputWatch inputs;
    private final Incidents incidents = new Incidents();
    private final Deque<Sample> samples = new ArrayDeque<>();
    private final Deque<Point> history = new ArrayDeque<>();
    private final long startedMillis;

    private Consumer<Commit> onCommit = commit -> {};
    private @Nullable Sources sources;
    private @Nullable Cluster cluster;
    private @Nullable Long checkpoint;
    private @Nullable Long storedBytes;
    private @Nullable Double longestCheckpointMillis;
    private long lastCommitMillis;
    private long uncommittedSinceMillis;

    /** Null once an attempt has committed some work, or has lasted. */
    private @Nullable Long failingSinceMillis;

    private long launchedMillis;
    private boolean ended;

    /** When the first of the questions that Kafka has not answered was asked. */
    private @Nullable Long askedMillis;

    /** @throws Refusal if the chain cannot run under its name */
    public ChainMonitor(Graph graph, Settings settings, Clock clock) {
        this.settings = settings;
        this.clock = clock;
        outline = new Outline(new Plan(graph, settings.name()));
        totals = new Totals(outline, settings.parallelism());
        inputs = new InputWatch(outline.plan);
        startedMillis = clock.epochMillis();
        lastCommitMillis = startedMillis;
        samples.add(Sample.of(totals, clock.nanos()));
    }

    /** The listener is called on the sink thread. */
    public synchronized void onCommit(Consumer<Commit> listener) {
        onCommit = listener;
    }

    @Override
    public boolean isOn() {
        return true;
    }

    @Override
    public synchronized void launched(
            long restored, InputState start, List<TaskMeter> tasks, Sources newSources, Cluster kafka) {
        launchedMillis = clock.epochMillis();
        uncommittedSinceMillis = launchedMillis;
        checkpoint = restored;
        sources = newSources;
        cluster = kafka;
        totals.launch(restored, tasks);
        incidents.committed(totals.committed(), launchedMillis);
        inputs.committed(start);
        look();
    }

    @Override
    public synchronized void committed(Commit commit) {
        lastCommitMillis = clock.epochMillis();
        uncommittedSinceMillis = lastCommitMillis;
        checkpoint = commit.number();
        storedBytes = commit.storedBytes();
        double millis = commit.took().toNanos() / 1e6;
        longestCheckpointMillis = longestCheckpointMillis == null ? millis : Math.max(longestCheckpointMillis, millis);
        totals.commit();
        incidents.committed(totals.committed(), lastCommitMillis);
        // Every attempt begins with an empty commit, which says nothing of the failure before.
        if (inputs.committed(commit.inputs())) {
            failingSinceMillis = null;
        }
        onCommit.accept(commit);
    }

    @Override
    public synchronized void retrying(Retryable cause) {
        sources = null;
        totals.retire(clock.nanos());
        incidents.failed(cause, clock.epochMillis());
        if (failingSinceMillis == null) {
            failingSinceMillis = clock.epochMillis();
        }
    }

    @Override
    public synchronized void ended() {
        ended = true;
        sources = null;
        cluster = null;
    }

    /** Adds a point to the history, and moves the period that rates cover. */
    public synchronized void sample() {
        long nowMillis = clock.epochMillis();
        look();
        Period second = new Period(samples.getLast(), Sample.of(totals, clock.nanos()));
        append(samples, second.to(), RATE_SAMPLES);
        long lag = inputs.status().stream().mapToLong(PartitionStatus::lag).sum();
        if (lag == 0) {
            uncommittedSinceMillis = nowMillis;
            if (sources != null && nowMillis - launchedMillis >= KAFKA_PATIENCE.toMillis()) {
                failingSinceMillis = null;
            }
        }
        Point point = new Point(
                nowMillis,
                second.perSecond(Sample::read),
                second.perSecond(Sample::written),
                lag,
                longestCheckpointMillis);
        append(history, point, POINTS);
        longestCheckpointMillis = null;
    }

    /**
     * Learns where the inputs end. The fetchers cannot say: they hear nothing of a partition that is paused, and they end
     * with their attempt. It blocks during an outage, so give it a thread of its own.
     */
    public void askKafka() {
        Cluster asked;
        List<Partition> partitions;
        synchronized (this) {
            asked = cluster;
            partitions = inputs.partitions();
            if (asked == null) {
                return;
            }
            if (askedMillis == null) {
                askedMillis = clock.epochMillis();
            }
        }
        try {
            // In this order, records that arrive between the two cannot pass for an open transaction.
            Map<Partition, Long> ends = asked.offsets(partitions, Cluster.Bound.HIGH_WATERMARK);
            Map<Partition, Long> stableEnds = asked.offsets(partitions, Cluster.Bound.LAST_STABLE);
            synchronized (this) {
                inputs.heard(stableEnds, ends);
                askedMillis = null;
            }
        } catch (Retryable | Refusal unanswered) {
            // The question stays open, which the status shows. The attempt meets the same failure, and reports it.
        }
    }

    public synchronized Status status() {
        long nowMillis = clock.epochMillis();
        look();
        Period period = new Period(samples.getFirst(), Sample.of(totals, clock.nanos()));
        List<PartitionStatus> partitions = inputs.status();
        // A short backlog is read at once, and then waits in the queues.
        boolean overdue = nowMillis - uncommittedSinceMillis
                >= 2 * INTERVAL.plus(settings.checkpointInterval()).toMillis();
        boolean behind = partitions.stream().anyMatch(each -> (overdue ? each.lag() : each.unread()) > 0);
        List<StageStatus> stages = new Stages(outline, settings.parallelism(), totals.tasks(), period).status(behind);
        Books books = totals.committed();
        List<LayerStatus> layers = new ArrayList<>();
        outline.layers().forEach((name, steps) -> layers.add(layer(name, steps, books, period)));
        return new Status(
                settings.name(),
                nowMillis,
                startedMillis,
                isReady(),
                verdict(nowMillis, partitions, stages, period),
                layers,
                stages,
                partitions,
                new Status.Commits(checkpoint, lastCommitMillis, storedBytes, incidents.restarts()),
                incidents.deadLetters(),
                incidents.problems(),
                Counters.values(),
                List.copyOf(history));
    }

    /** Whether the state is restored, the last failure is over, and Kafka answers. */
    public synchronized boolean isReady() {
        return sources != null && failingSinceMillis == null && kafkaSilentSince() == null;
    }

    private Verdict verdict(long nowMillis, List<PartitionStatus> partitions, List<StageStatus> stages, Period period) {
        Long silentSince = kafkaSilentSince();
        if (ended) {
            return Diagnosis.ending();
        } else if (silentSince != null) {
            return Diagnosis.noKafka(silentSince);
        } else if (failingSinceMillis != null) {
            return Diagnosis.retrying(
                    failingSinceMillis, incidents.problems().get(0).text());
        } else if (sources == null) {
            return Diagnosis.starting();
        }
        Duration commitsDue = COMMIT_PATIENCE.plus(settings.checkpointInterval());
        return new Diagnosis(nowMillis, partitions, stages, period, uncommittedSinceMillis, commitsDue).verdict();
    }

    private @Nullable Long kafkaSilentSince() {
        return askedMillis != null && clock.epochMillis() - askedMillis >= KAFKA_PATIENCE.toMillis()
                ? askedMillis
                : null;
    }

    private LayerStatus layer(String name, List<Step> steps, Books books, Period period) {
        return new LayerStatus(
                name,
                steps.get(0).operation() instanceof Operation.Read read
                        ? read.source().topic()
                        : null,
                outline.layersFeeding(name),
                books.ofLayer(name, steps),
                period.perSecond(sample -> sample.layer(name).in()),
                period.perSecond(sample -> sample.layer(name).passed()),
                steps.stream().map(step -> step(step, books)).toList());
    }

    private StepStatus step(Step step, Books books) {
        Map<String, Long> deadLetters = new LinkedHashMap<>();
        for (DeadLetterReason reason : DeadLetterReason.values()) {
            deadLetters.put(reason.text(), books.account(step).dead(reason));
        }
        return new StepStatus(
                outline.name(step.id()),
                outline.heads(step).stream().map(outline::name).toList(),
                step.operation() instanceof Operation.Write write
                        ? write.topic().name()
                        : null,
                books.ofStep(step),
                books.late(step),
                deadLetters);
    }

    private void look() {
        if (sources != null) {
            inputs.see(sources.views(), clock.epochMillis());
        }
    }

    private static <T> void append(Deque<T> recent, T newest, int limit) {
        recent.add(newest);
        if (recent.size() > limit) {
            recent.remove();
        }
    }
}
