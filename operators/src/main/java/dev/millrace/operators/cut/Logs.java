package dev.millrace.operators.cut;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.SourceSpec;
import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.From;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.Partition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** What a replay's input topics hold, as seen at one moment. */
public final class Logs {
    private final Plan plan;
    private final Cluster cluster;
    private final Map<String, Cluster.TopicInfo> topics;
    private final List<Partition> partitions;
    private final Map<Partition, Long> earliest;
    private final Map<Partition, Long> ends;
    private final Map<Partition, Long> committedEnds;

    /**
     * @param lastCommit by a chain's name
     * @throws Refusal if an input is missing, or the chain that should write it does not
     */
    public Logs(Plan plan, Cluster cluster, Function<String, Optional<CommitRecord>> lastCommit) {
        this.plan = plan;
        this.cluster = cluster;
        topics = new TreeMap<>(
                cluster.describe(plan.sources().stream().map(SourceSpec::topic).toList()));
        committedEnds = new TreeMap<>();
        for (SourceSpec source : plan.sources()) {
            if (!topics.containsKey(source.topic())) {
                throw new Refusal(
                        "The input topic '%s' does not exist. Create it, or check its name.".formatted(source.topic()));
            }
            if (source.writer() != null) {
                CommitRecord.Output output = lastCommit
                        .apply(source.writer())
                        .flatMap(commit -> commit.output(source.topic()))
                        .orElseThrow(() -> new Refusal(
                                "Chain '%s' has committed nothing to topic '%s'. Check --name and --upstream."
                                        .formatted(source.writer(), source.topic())));
                committedEnds.putAll(output.endsIn(topic(source.topic())));
            }
        }
        partitions = topics.values().stream()
                .flatMap(topic -> topic.partitions().stream())
                .toList();
        earliest = new TreeMap<>(cluster.offsets(partitions, Cluster.Bound.EARLIEST));
        ends = new TreeMap<>(cluster.offsets(partitions, Cluster.Bound.LAST_STABLE));
    }

    public Cluster.TopicInfo topic(String name) {
        return requireNonNull(topics.get(name));
    }

    public List<Partition> partitions() {
        return partitions;
    }

    /** The caller may change it. */
    public Map<Partition, Long> earliest() {
        return new TreeMap<>(earliest);
    }

    /** The caller may change it. A topic that a chain writes ends at one commit, so that its partitions agree. */
    public Map<Partition, Long> ends() {
        Map<Partition, Long> all = new TreeMap<>(ends);
        committedEnds.forEach(
                (partition, end) -> all.put(partition, Math.max(end, requireNonNull(earliest.get(partition)))));
        return all;
    }

    /** Each partition's first offset with this Kafka timestamp or a later one, or else its end. */
    public Map<Partition, Long> at(long epochMillis) {
        Map<Partition, Long> offsets = ends();
        cluster.offsetsAt(partitions, epochMillis)
                .forEach((partition, offset) -> offsets.merge(partition, offset, Math::min));
        return offsets;
    }

    /**
     * Where a replay with empty state starts. A table is loaded from its beginning.
     *
     * @param chosen those of {@code --from-offsets}, which take precedence
     */
    public Map<Partition, Long> starts(From from, Map<Partition, Long> chosen) {
        requireWithin("--from-offsets", chosen);
        Map<Partition, Long> offsets = from instanceof From.Timestamp time
                ? at(time.epochMillis())
                : from instanceof From.Earliest ? earliest() : ends();
        offsets.putAll(chosen);
        offsets.replaceAll((partition, offset) ->
                plan.tableTopics().contains(partition.topic()) ? requireNonNull(earliest.get(partition)) : offset);
        return offsets;
    }

    /** @throws Refusal unless each is an offset of an input, or its end */
    public void requireWithin(String flag, Map<Partition, Long> offsets) {
        offsets.forEach((partition, offset) -> {
            Cluster.TopicInfo topic = topics.get(partition.topic());
            if (topic == null) {
                throw new Refusal("%s names topic '%s', which is not an input here. The inputs are: %s.%s"
                        .formatted(
                                flag, partition.topic(), String.join(", ", topics.keySet()), hint(partition.topic())));
            }
            if (partition.index() >= topic.partitionCount()) {
                throw new Refusal("%s names %s, but that topic's partitions are 0 to %d."
                        .formatted(flag, partition, topic.partitionCount() - 1));
            }
            if (offset < requireNonNull(earliest.get(partition)) || offset > requireNonNull(ends.get(partition))) {
                throw new Refusal("%s names offset %d of %s, %s.".formatted(flag, offset, partition, range(partition)));
            }
        });
    }

    /** @throws Refusal if retention has deleted any of what follows these offsets */
    public void requireKept(String subject, Map<Partition, Long> offsets) {
        new TreeMap<>(offsets).forEach((partition, offset) -> {
            if (offset < earliest.getOrDefault(partition, 0L)) {
                throw new Refusal(("%s goes on at offset %d of %s, %s. Start later, or from --from earliest, which"
                                + " withholds what the deleted records belong to.")
                        .formatted(subject, offset, partition, range(partition)));
            }
        });
    }

    private String range(Partition partition) {
        long first = requireNonNull(earliest.get(partition));
        long end = requireNonNull(ends.get(partition));
        return first == end
                ? "which is empty and ends at %d".formatted(end)
                : "which holds offsets %d to %d and ends at %d".formatted(first, end - 1, end);
    }

    private String hint(String topic) {
        return plan.outputs().stream().anyMatch(output -> output.name().equals(topic))
                ? " To read a topic that the chain writes, choose the layers after it with --layers."
                : "";
    }
}
