package dev.millrace.protocol.log;

import dev.millrace.protocol.Refusal;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Questions to the cluster, and the few changes made outside a transaction. Safe for several threads. */
public interface Cluster extends AutoCloseable {
    /** Returns once a broker has answered. */
    void awaitReachable(Duration timeout);

    Facts facts();

    /**
     * Those of these ACLs that the broker says this client lacks, without using them. It cannot tell of a group's, nor
     * Write on a transactional id from Describe. Create counts only for a topic that is known not to exist.
     */
    default List<Acl> denied(Collection<Acl> wanted) {
        return List.of();
    }

    /** Topics that do not exist are left out. */
    Map<String, TopicInfo> describe(Collection<String> topics);

    /** As {@link #describe}, but it only asks. The supplier waits for the answer. */
    default Supplier<Map<String, TopicInfo>> describeSoon(Collection<String> topics) {
        Map<String, TopicInfo> found = describe(topics);
        return () -> found;
    }

    Map<String, TopicSettings> settings(Collection<String> topics);

    /** Does nothing if the topic exists. It may take a moment to appear. */
    void create(String topic, int partitions, Map<String, String> settings);

    /** Does nothing if the topic does not exist. It may take a moment to disappear. */
    void delete(String topic);

    Map<Partition, Long> offsets(Collection<Partition> partitions, Bound bound);

    /** High watermarks, of which one below the offset that its log is known to have reached can be believed. */
    default Map<Partition, Long> confirmedEnds(Collection<Partition> partitions, Map<Partition, Long> reached) {
        return offsets(partitions, Bound.HIGH_WATERMARK);
    }

    /** The first offset at or after a Kafka timestamp. Partitions with no such record are left out. */
    Map<Partition, Long> offsetsAt(Collection<Partition> partitions, long epochMillis);

    /** Those of the partitions on which the producer of this transactional id has a transaction open. */
    List<Partition> openTransactions(String transactionalId, Collection<Partition> partitions);

    void setGroupOffsets(String group, Map<Partition, Long> offsets);

    /** Empty if there is no such group. */
    Map<Partition, Long> groupOffsets(String group);

    /** Does nothing if the group does not exist. */
    void deleteGroup(String group);

    @Override
    void close();

    enum Bound {
        EARLIEST,
        /** Where a {@code read_committed} reader stops: the start of the oldest open transaction. */
        LAST_STABLE,
        HIGH_WATERMARK
    }

    /** @param id changes when the topic is deleted and made again */
    record TopicInfo(String name, String id, int partitionCount) {
        public List<Partition> partitions() {
            return IntStream.range(0, partitionCount)
                    .mapToObj(index -> new Partition(name, index))
                    .toList();
        }
    }

    record TopicSettings(boolean compacts, boolean deletes, int batchLimitBytes) {}

    /**
     * @param maxTransactionTimeout empty if this client may not read the broker's configuration
     * @param warnings known faults of this broker's version
     */
    record Facts(Optional<Duration> maxTransactionTimeout, List<String> warnings) {
        /** @throws Refusal if the broker is known to allow less */
        public void requireAllows(Duration transactionTimeout) {
            maxTransactionTimeout
                    .filter(max -> transactionTimeout.compareTo(max) > 0)
                    .ifPresent(max -> {
                        throw new Refusal(
                                "--transaction-timeout is %d ms, but the broker's transaction.max.timeout.ms is %d."
                                        .formatted(transactionTimeout.toMillis(), max.toMillis()));
                    });
        }
    }
}
