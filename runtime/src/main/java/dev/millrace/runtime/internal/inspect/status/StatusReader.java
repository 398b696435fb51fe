package dev.millrace.runtime.internal.inspect.status;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.Graph;
import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.Cluster.Bound;
import dev.millrace.protocol.log.Partition;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.commit.Parts;
import dev.millrace.runtime.internal.inspect.status.ChainStatus.Input;
import dev.millrace.runtime.internal.kept.LastCheckpoint;
import dev.millrace.runtime.internal.print.Plain;
import dev.millrace.runtime.internal.replay.Replays;
import dev.millrace.runtime.internal.task.TaskSnapshot;
import dev.millrace.sink.CommitLog;
import dev.millrace.source.InputState;
import dev.millrace.source.LinkState;
import dev.millrace.source.PartitionState;
import dev.millrace.state.checkpoint.CheckpointReader;
import dev.millrace.state.checkpoint.Manifest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a chain's status from its last commit and the broker's offsets, whether or not it runs. Used once. */
public final class StatusReader {
    /** An idle chain commits once a minute. */
    private static final Duration OVERDUE = Duration.ofSeconds(90);

    private record Committed(CommitRecord commit, Manifest manifest) {}

    /** A partition's earliest offset, last stable offset and high watermark. */
    private record Extent(Partition partition, long first, long end, long high) {
        /** For a partition of which no checkpoint tells. */
        Input unstored(@Nullable Long offset, @Nullable String watermark) {
            long lag = Math.max(0, end - (offset == null ? first : Math.max(offset, first)));
            return new Input(partition.topic(), partition.index(), offset, end, lag, high - end, null, watermark, null);
        }
    }

    private final Cluster cluster;
    private final List<String> replays;
    private final List<Standing> standings = new ArrayList<>();
    private final List<Input> inputs = new ArrayList<>();
    private final List<String> problems = new ArrayList<>();

    private StatusReader(Cluster cluster, List<String> replays) {
        this.replays = replays;
        this.cluster = cluster;
    }

    /**
     * @param graph says only which inputs time which steps, so for a replay or some layers it may be the whole live chain
     * @param environment with the store of {@code name}
     * @throws Refusal if the name has no commit
     */
    public static ChainStatus read(Graph graph, String name, Environment environment, Cluster cluster) {
        StatusReader reader = new StatusReader(cluster, Replays.names(name, environment.store()));
        Optional<Committed> last;
        try {
            last = new LastCheckpoint(name, environment, cluster)
                    .read(commit ->
                            new Committed(commit, new CheckpointReader(environment.store(), commit).manifest()));
        } catch (Refusal loss) {
            CommitRecord commit = environment.peekCommit(name, cluster).orElseThrow(() -> loss);
            return reader.describeLost(
                    graph, name, commit, loss, environment.clock().epochMillis());
        }
        return reader.describe(
                graph,
                name,
                last.orElseThrow(() -> neverCommitted(name)),
                environment.clock().epochMillis());
    }

    public static Refusal neverCommitted(String name) {
        return new Refusal(
                "Chain '%s' has no commit in topic '%s'. If it has run, check --name and --bootstrap-servers."
                        .formatted(name, CommitLog.topic(name)));
    }

    private ChainStatus describe(Graph graph, String name, Committed last, long nowMillis) {
        CommitRecord commit = last.commit();
        InputState stored = Parts.inputs(last.manifest());
        compareWithLogs(stored);
        Map<String, Long> steps = stepWatermarks(last.manifest());
        Map<String, Long> watermarks = new HashMap<>(steps);
        commit.outputs().forEach(output -> watermarks.put(output.topic(), output.watermark()));
        Set<String> linked = stored.links().stream().map(LinkState::topic).collect(Collectors.toSet());
        return new ChainStatus(
                name,
                summary(commit, nowMillis),
                lag(),
                inputs,
                steps.entrySet().stream()
                        .map(step -> new ChainStatus.StepTime(
                                step.getKey(),
                                Plain.time(step.getValue()),
                                snapshots(last.manifest(), step.getKey())
                                        .mapToLong(TaskSnapshot::waitingRecords)
                                        .sum()))
                        .toList(),
                outputs(commit),
                commit.finished()
                        ? List.of()
                        : new Holds(graph, standings, linked, commit.timeMillis(), nowMillis).find(watermarks),
                replays,
                problems);
    }

    /** What Kafka alone knows. */
    private ChainStatus describeLost(Graph graph, String name, CommitRecord commit, Refusal loss, long nowMillis) {
        problems.add("The last checkpoint cannot be read, so the chain cannot resume. " + loss.getMessage());
        Map<Partition, Long> read = groupOffsets(name);
        Set<String> topics = new TreeSet<>();
        read.keySet().forEach(partition -> topics.add(partition.topic()));
        graph.sources().forEach(source -> topics.add(source.topic()));
        List<Partition> partitions = cluster.describe(topics).values().stream()
                .flatMap(topic -> topic.partitions().stream())
                .sorted()
                .toList();
        for (Extent log : extents(partitions)) {
            inputs.add(log.unstored(read.get(log.partition), null));
        }
        return new ChainStatus(
                name,
                summary(commit, nowMillis),
                lag(),
                inputs,
                List.of(),
                outputs(commit),
                List.of(),
                replays,
                problems);
    }

    private Map<Partition, Long> groupOffsets(String group) {
        try {
            Map<Partition, Long> offsets = cluster.groupOffsets(group);
            problems.add("Offsets and lag are those of the consumer group, which may be behind the last commit.");
            return offsets;
        } catch (Refusal denied) {
            problems.add(
                    "The consumer group cannot be read either, so the lag is all of the input. " + denied.getMessage());
            return Map.of();
        }
    }

    private static ChainStatus.Commit summary(CommitRecord commit, long nowMillis) {
        long ageMillis = Math.max(0, nowMillis - commit.timeMillis());
        return new ChainStatus.Commit(
                commit.number(),
                commit.checkpoint(),
                Plain.time(commit.timeMillis()),
                ageMillis,
                commit.finished(),
                !commit.finished() && ageMillis > OVERDUE.toMillis(),
                commit.promoting().orElse(null));
    }

    private static List<ChainStatus.Output> outputs(CommitRecord commit) {
        return commit.outputs().stream()
                .map(output ->
                        new ChainStatus.Output(output.topic(), Plain.time(output.watermark()), output.endOffsets()))
                .toList();
    }

    private static Map<String, Long> stepWatermarks(Manifest manifest) {
        Map<String, Long> watermarks = new LinkedHashMap<>();
        Parts.layout(manifest)
                .steps()
                .forEach(step -> watermarks.put(
                        step.label(),
                        snapshots(manifest, step.label())
                                .mapToLong(TaskSnapshot::watermark)
                                .min()
                                .orElse(EventTime.BEGINNING)));
        return watermarks;
    }

    private static Stream<TaskSnapshot> snapshots(Manifest manifest, String step) {
        return manifest.part(step).stream().map(TaskSnapshot::decode);
    }

    private void compareWithLogs(InputState stored) {
        Map<String, Cluster.TopicInfo> found = cluster.describe(
                stored.topics().stream().map(InputState.TopicState::name).toList());
        List<Partition> live = new ArrayList<>();
        for (InputState.TopicState topic : stored.topics()) {
            Cluster.TopicInfo now = found.get(topic.name());
            if (now != null && now.id().equals(topic.id())) {
                live.addAll(now.partitions());
            } else {
                problems.add("The input topic %s has been deleted%s, so the chain cannot resume."
                        .formatted(topic.name(), now == null ? "" : " and made again"));
            }
        }
        Map<Partition, PartitionState> unmatched =
                stored.partitions().stream().collect(Collectors.toMap(PartitionState::partition, state -> state));
        for (Extent log : extents(live)) {
            PartitionState state = unmatched.remove(log.partition);
            if (state == null) {
                inputs.add(log.unstored(null, Plain.time(EventTime.BEGINNING)));
            } else {
                add(new Standing(state, log.first, log.end, log.high));
            }
        }
        unmatched.values().forEach(gone -> inputs.add(input(gone, null, 0, 0)));
        inputs.sort(Comparator.comparing(Input::topic).thenComparingInt(Input::partition));
    }

    private void add(Standing standing) {
        standings.add(standing);
        inputs.add(input(standing.state(), standing.end(), standing.lag(), standing.uncommitted()));
        if (standing.offset() < standing.earliest()) {
            problems.add("Offsets %d to %d of %s were deleted unread. The chain refuses to go on without --accept-gaps."
                    .formatted(standing.offset(), standing.earliest() - 1, standing.partition()));
        } else if (standing.offset() > standing.highWatermark()) {
            problems.add("The chain has read %s up to offset %d, but its log ends at %d: the broker has lost records."
                    .formatted(standing.partition(), standing.offset(), standing.highWatermark()));
        }
    }

    private List<Extent> extents(List<Partition> partitions) {
        if (partitions.isEmpty()) {
            return List.of();
        }
        // In this order none can be found above the next.
        Map<Partition, Long> earliest = cluster.offsets(partitions, Bound.EARLIEST);
        Map<Partition, Long> ends = cluster.offsets(partitions, Bound.LAST_STABLE);
        Map<Partition, Long> highs = cluster.offsets(partitions, Bound.HIGH_WATERMARK);
        return partitions.stream()
                .map(partition -> new Extent(
                        partition,
                        requireNonNull(earliest.get(partition)),
                        requireNonNull(ends.get(partition)),
                        requireNonNull(highs.get(partition))))
                .toList();
    }

    private long lag() {
        return inputs.stream().mapToLong(Input::lag).sum();
    }

    private static Input input(PartitionState state, @Nullable Long end, long lag, long uncommitted) {
        return new Input(
                state.partition().topic(),
                state.partition().index(),
                state.position().offset(),
                end,
                lag,
                uncommitted,
                state.stop().isPresent() ? state.stop().getAsLong() : null,
                Plain.time(state.watermarkMillis()),
                Holds.time(state.movedAt()));
    }
}
