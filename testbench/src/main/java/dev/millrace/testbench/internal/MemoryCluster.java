package dev.millrace.testbench.internal;

import dev.millrace.protocol.Retryable;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.InputRecord;
import dev.millrace.protocol.log.Partition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Topics in memory. */
public final class MemoryCluster implements Cluster {
    static final int BATCH_LIMIT_BYTES = 1 << 20;

    private record Topic(String id, boolean compacts, List<MemoryLog> logs) {}

    private final Map<String, Topic> topics = new LinkedHashMap<>();
    private final Map<String, MemoryTransaction> transactions = new HashMap<>();
    private final Map<String, Map<Partition, Long>> groups = new HashMap<>();
    private int created;

    public void addPartition(String topic) {
        List<MemoryLog> logs = topic(topic).logs();
        logs.add(new MemoryLog(new Partition(topic, logs.size())));
    }

    @Override
    public void delete(String topic) {
        topics.remove(topic);
    }

    /** Does what retention would. */
    public void deleteBefore(Partition partition, long offset) {
        log(partition).earliest = offset;
        log(partition).records.headMap(offset).clear();
    }

    /** Does what an unclean leader election would. */
    public void loseFrom(Partition partition, long offset) {
        log(partition).highWatermark = offset;
        log(partition).records.tailMap(offset).clear();
    }

    /** Does what the log cleaner would. */
    public void compact(String topic) {
        topic(topic).logs().forEach(MemoryLog::compact);
    }

    /** What a {@code read_committed} consumer sees, partition after partition. */
    public List<InputRecord> read(String topic) {
        return topic(topic).logs().stream()
                .flatMap(log -> log.records.headMap(log.lastStable()).values().stream())
                .toList();
    }

    /** In the order of their creation. */
    List<String> names() {
        return List.copyOf(topics.keySet());
    }

    MemoryLog log(Partition partition) {
        return topic(partition.topic()).logs().get(partition.index());
    }

    MemoryTransaction transaction(String transactionalId) {
        return transactions.computeIfAbsent(transactionalId, id -> new MemoryTransaction());
    }

    private Topic topic(String name) {
        Topic topic = topics.get(name);
        if (topic == null) {
            throw Retryable.outage("There is no topic '" + name + "'.", null);
        }
        return topic;
    }

    @Override
    public void awaitReachable(Duration timeout) {}

    @Override
    public Facts facts() {
        return new Facts(Optional.empty(), List.of());
    }

    @Override
    public Map<String, TopicInfo> describe(Collection<String> names) {
        return names.stream().filter(topics::containsKey).collect(Collectors.toMap(name -> name, name -> {
            Topic topic = topic(name);
            return new TopicInfo(name, topic.id(), topic.logs().size());
        }));
    }

    @Override
    public Map<String, TopicSettings> settings(Collection<String> names) {
        return names.stream().collect(Collectors.toMap(name -> name, name -> {
            boolean compacts = topic(name).compacts();
            return new TopicSettings(compacts, !compacts, BATCH_LIMIT_BYTES);
        }));
    }

    @Override
    public void create(String topic, int partitions, Map<String, String> settings) {
        if (!topics.containsKey(topic)) {
            boolean compacts = "compact".equals(settings.get("cleanup.policy"));
            topics.put(topic, new Topic("id-" + ++created, compacts, new ArrayList<>()));
            IntStream.range(0, partitions).forEach(index -> addPartition(topic));
        }
    }

    @Override
    public Map<Partition, Long> offsets(Collection<Partition> partitions, Bound bound) {
        return partitions.stream().map(this::log).collect(Collectors.toMap(log -> log.partition, log -> switch (bound) {
            case EARLIEST -> log.earliest;
            case LAST_STABLE -> log.lastStable();
            case HIGH_WATERMARK -> log.highWatermark;
        }));
    }

    @Override
    public Map<Partition, Long> offsetsAt(Collection<Partition> partitions, long epochMillis) {
        Map<Partition, Long> offsets = new HashMap<>();
        for (Partition partition : partitions) {
            log(partition).records.values().stream()
                    .filter(record -> record.timestampMillis() >= epochMillis)
                    .findFirst()
                    .ifPresent(record -> offsets.put(partition, record.offset()));
        }
        return offsets;
    }

    @Override
    public List<Partition> openTransactions(String transactionalId, Collection<Partition> partitions) {
        return partitions.stream()
                .filter(partition -> transaction(transactionalId).isOpenOn(log(partition)))
                .toList();
    }

    @Override
    public void setGroupOffsets(String group, Map<Partition, Long> offsets) {
        groups.computeIfAbsent(group, none -> new HashMap<>()).putAll(offsets);
    }

    @Override
    public Map<Partition, Long> groupOffsets(String group) {
        return Map.copyOf(groups.getOrDefault(group, Map.of()));
    }

    @Override
    public void deleteGroup(String group) {}

    @Override
    public void close() {}
}
