package dev.millrace.sink;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.TopicSpec;
import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Retryable;
import dev.millrace.protocol.log.Acl;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.Cluster.TopicInfo;
import dev.millrace.protocol.log.Cluster.TopicSettings;
import dev.millrace.protocol.log.Partition;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Every topic that a chain's transactions write: its layers', its dead letters and its commit log. Immutable. */
public final class OutputTopics {
    private static final Map<String, String> COMPACTED = Map.of("cleanup.policy", "compact");
    private static final Duration TOPIC_POLL = Duration.ofMillis(20);
    private static final int TOPIC_POLLS = 1500;

    private final String chain;
    private final Map<String, OutputTopic> topics;

    private OutputTopics(String chain, Map<String, OutputTopic> topics) {
        this.chain = chain;
        this.topics = topics;
    }

    /** As another process has prepared them. */
    public static OutputTopics of(String chain, List<OutputTopic> topics) {
        Map<String, OutputTopic> byName = new LinkedHashMap<>();
        topics.forEach(topic -> byName.put(topic.name(), topic));
        return new OutputTopics(chain, byName);
    }

    /**
     * Repeats a {@link #prepare} until the cluster shows the topics, for a caller that may block.
     *
     * @throws Retryable if that takes half a minute
     */
    public static OutputTopics await(Supplier<Optional<OutputTopics>> prepare) {
        for (int polls = 0; polls < TOPIC_POLLS; polls++) {
            if (polls > 1) {
                LockSupport.parkNanos(TOPIC_POLL.toNanos());
            }
            Optional<OutputTopics> outputs = prepare.get();
            if (outputs.isPresent()) {
                return outputs.get();
            }
        }
        throw Retryable.outage("The chain's topics were created, but the cluster does not show them yet.", null);
    }

    public static String deadLetterTopic(String chain) {
        return chain + ".dead-letters";
    }

    /** Creates those that are missing. Returns empty while the cluster does not show all of them yet. */
    public static Optional<OutputTopics> prepare(
            Cluster cluster, String chain, List<TopicSpec> layers, int defaultPartitions, int requestLimitBytes) {
        return prepare(cluster, chain, layers, defaultPartitions, requestLimitBytes, true);
    }

    /** @param withCommits false for a runner that keeps no commit log */
    public static Optional<OutputTopics> prepare(
            Cluster cluster,
            String chain,
            List<TopicSpec> layers,
            int defaultPartitions,
            int requestLimitBytes,
            boolean withCommits) {
        Map<String, Runnable> creations = new LinkedHashMap<>();
        String commits = CommitLog.topic(chain);
        String deadLetters = deadLetterTopic(chain);
        if (withCommits) {
            creations.put(commits, () -> cluster.create(commits, 1, CommitLog.SETTINGS));
        }
        creations.put(deadLetters, () -> cluster.create(deadLetters, 1, Map.of("cleanup.policy", "delete")));
        for (TopicSpec spec : layers) {
            int partitions = spec.partitions() > 0 ? spec.partitions() : defaultPartitions;
            creations.put(
                    spec.name(), () -> cluster.create(spec.name(), partitions, spec.upsert() ? COMPACTED : Map.of()));
        }
        Map<String, TopicInfo> found = cluster.describe(creations.keySet());
        if (found.size() < creations.size()) {
            creations.keySet().removeAll(found.keySet());
            creations.values().forEach(Runnable::run);
            return Optional.empty();
        }
        requireAllowed(cluster, creations.keySet());
        Map<String, TopicSettings> settings = cluster.settings(creations.keySet());
        if (withCommits) {
            CommitLog.requireSuitable(requireNonNull(found.get(commits)), requireNonNull(settings.get(commits)));
        }
        Map<String, OutputTopic> topics = new LinkedHashMap<>();
        for (String name : creations.keySet()) {
            TopicSettings its = requireNonNull(settings.get(name));
            int limit = Math.min(its.batchLimitBytes(), requestLimitBytes);
            topics.put(name, new OutputTopic(requireNonNull(found.get(name)), its.compacts(), limit));
        }
        return Optional.of(new OutputTopics(chain, topics));
    }

    /** The broker tells a topic's ACLs only once it exists, so the check before a first run could not see these. */
    private static void requireAllowed(Cluster cluster, Collection<String> topics) {
        List<Acl> missing =
                cluster.denied(Stream.of(Acl.Operation.DESCRIBE_CONFIGS, Acl.Operation.READ, Acl.Operation.WRITE)
                        .flatMap(operation -> operation.onTopics(topics).stream())
                        .toList());
        if (!missing.isEmpty()) {
            throw new Refusal(Acl.lacking(missing));
        }
    }

    /** @throws Refusal if the broker has lost committed output, or a key's next row would go to another partition */
    public static void requireIntact(Cluster cluster, List<TopicSpec> layers, CommitRecord last) {
        Map<String, TopicInfo> found =
                cluster.describe(layers.stream().map(TopicSpec::name).toList());
        requireSamePartitions(found, layers, last);
        Map<Partition, Long> committedEnds = new TreeMap<>();
        for (CommitRecord.Output output : last.outputs()) {
            TopicInfo now = found.get(output.topic());
            if (now != null && now.id().equals(output.topicId())) {
                committedEnds.putAll(output.ends());
            }
        }
        Map<Partition, Long> ends = cluster.confirmedEnds(committedEnds.keySet(), committedEnds);
        committedEnds.forEach((partition, committed) -> {
            long end = requireNonNull(ends.get(partition));
            if (end < committed) {
                throw new Refusal(("The chain has committed output to %s up to offset %d, but its log now ends at %d:"
                                + " the broker has lost records. Use 'reset', or start a new name.")
                        .formatted(partition, committed, end));
            }
        });
    }

    /** @throws Refusal if the next row of an upsert topic's key would go to another partition than its last */
    public static void requireSamePartitions(Map<String, TopicInfo> found, List<TopicSpec> layers, CommitRecord last) {
        for (TopicSpec spec : layers) {
            TopicInfo now = found.get(spec.name());
            CommitRecord.Output then = last.output(spec.name()).orElse(null);
            if (spec.upsert() && now != null && then != null) {
                requireSamePartitions(
                        new TopicInfo(
                                then.topic(), then.topicId(), then.endOffsets().size()),
                        now);
            }
        }
    }

    /** As above, for one upsert topic. */
    public static void requireSamePartitions(TopicInfo then, TopicInfo now) {
        if (now.id().equals(then.id()) && now.partitionCount() != then.partitionCount()) {
            throw new Refusal(("The upsert topic '%s' had %d partitions and now has %d, so a key could have a live"
                            + " row in two of them. Write to a new topic.")
                    .formatted(now.name(), then.partitionCount(), now.partitionCount()));
        }
    }

    public OutputTopic get(String name) {
        return requireNonNull(topics.get(name));
    }

    public OutputTopic deadLetters() {
        return get(deadLetterTopic(chain));
    }

    public OutputTopic commits() {
        return get(CommitLog.topic(chain));
    }

    public List<Partition> partitions() {
        return all().stream()
                .flatMap(topic -> topic.info().partitions().stream())
                .toList();
    }

    /** Every partition's open batch claims its full size from the producer's buffer, so many partitions get small ones. */
    public int smallestBatchLimitBytes() {
        int share =
                Math.max(16 << 10, ProducerLogWriter.BUFFER_BYTES / partitions().size());
        return all().stream().mapToInt(OutputTopic::batchLimitBytes).reduce(share, Math::min);
    }

    public Collection<OutputTopic> all() {
        return topics.values();
    }
}
