package dev.millrace.protocol.client;

import static dev.millrace.protocol.log.Acl.Operation.CREATE;
import static dev.millrace.protocol.log.Acl.Operation.DELETE;
import static dev.millrace.protocol.log.Acl.Operation.DESCRIBE;
import static dev.millrace.protocol.log.Acl.Operation.DESCRIBE_CONFIGS;
import static dev.millrace.protocol.log.Acl.Operation.READ;

import dev.millrace.protocol.Retryable;
import dev.millrace.protocol.agent.Clock;
import dev.millrace.protocol.log.Acl;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.Partition;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.AlterConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.AlterConsumerGroupOffsetsResult;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.DescribeProducersResult;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** {@link Cluster} on Kafka's admin client. */
public final class AdminCluster implements Cluster {
    /** Group offsets are only for lag tools, and must not hold up the end of a run. */
    private static final int MIRROR_TIMEOUT_MILLIS = 8_000;

    private static final int CONFIRMATIONS = 100;
    private static final long CONFIRMATION_PAUSE_MILLIS = 150;

    private final RenewedAdmin admin;
    private final String bootstrapServers;

    public AdminCluster(ClientSettings settings, Clock clock) {
        bootstrapServers = settings.bootstrapServers();
        admin = new RenewedAdmin(settings, clock);
    }

    @Override
    public void awaitReachable(Duration timeout) {
        DescribeClusterOptions options =
                new DescribeClusterOptions().timeoutMs((int) Math.min(timeout.toMillis(), Integer.MAX_VALUE));
        if (admin.answerUnless(
                        TimeoutException.class,
                        "connect to " + bootstrapServers,
                        admin.get().describeCluster(options).nodes())
                .isEmpty()) {
            throw Retryable.outage(
                    "No Kafka broker answered at %s within %d ms. Check the address and the security settings."
                            .formatted(bootstrapServers, timeout.toMillis()),
                    null);
        }
    }

    @Override
    public Facts facts() {
        return BrokerFacts.ask(admin);
    }

    @Override
    public List<Acl> denied(Collection<Acl> wanted) {
        return Denials.probe(admin, wanted);
    }

    @Override
    public Map<String, TopicInfo> describe(Collection<String> topics) {
        return describeSoon(topics).get();
    }

    @Override
    public Supplier<Map<String, TopicInfo>> describeSoon(Collection<String> topics) {
        var answers = admin.get().describeTopics(topics).topicNameValues();
        return () -> {
            Map<String, TopicInfo> found = new HashMap<>();
            answers.forEach((name, future) -> admin.answerUnless(
                            UnknownTopicOrPartitionException.class,
                            "describe topic " + name,
                            future,
                            DESCRIBE.onTopic(name))
                    .ifPresent(description -> found.put(name, info(description))));
            return found;
        };
    }

    private static TopicInfo info(TopicDescription topic) {
        return new TopicInfo(
                topic.name(), topic.topicId().toString(), topic.partitions().size());
    }

    @Override
    public Map<String, TopicSettings> settings(Collection<String> topics) {
        Map<String, TopicSettings> settings = new HashMap<>();
        admin.get()
                .describeConfigs(topics.stream()
                        .map(name -> new ConfigResource(ConfigResource.Type.TOPIC, name))
                        .toList())
                .values()
                .forEach((topic, future) -> {
                    Config config = admin.answer(
                            "read the settings of topic " + topic.name(),
                            future,
                            DESCRIBE_CONFIGS.onTopic(topic.name()));
                    String policy = config.get("cleanup.policy").value();
                    int limit = Integer.parseInt(config.get("max.message.bytes").value());
                    settings.put(
                            topic.name(),
                            new TopicSettings(policy.contains("compact"), policy.contains("delete"), limit));
                });
        return settings;
    }

    @Override
    public void create(String topic, int partitions, Map<String, String> settings) {
        NewTopic request = new NewTopic(topic, Optional.of(partitions), Optional.empty()).configs(settings);
        admin.answerUnless(
                TopicExistsException.class,
                "create topic " + topic,
                admin.get().createTopics(List.of(request)).all(),
                CREATE.onTopic(topic));
    }

    @Override
    public void delete(String topic) {
        admin.answerUnless(
                UnknownTopicOrPartitionException.class,
                "delete topic " + topic,
                admin.get().deleteTopics(List.of(topic)).all(),
                DELETE.onTopic(topic));
    }

    @Override
    public Map<Partition, Long> offsets(Collection<Partition> partitions, Bound bound) {
        return list(
                partitions,
                bound == Bound.EARLIEST ? OffsetSpec.earliest() : OffsetSpec.latest(),
                bound == Bound.LAST_STABLE ? IsolationLevel.READ_COMMITTED : IsolationLevel.READ_UNCOMMITTED);
    }

    @Override
    public Map<Partition, Long> confirmedEnds(Collection<Partition> partitions, Map<Partition, Long> reached) {
        return confirmed(
                () -> offsets(partitions, Bound.HIGH_WATERMARK),
                ends -> ends.entrySet().stream()
                        .anyMatch(end -> end.getValue() < reached.getOrDefault(end.getKey(), 0L)));
    }

    @Override
    public Map<Partition, Long> offsetsAt(Collection<Partition> partitions, long epochMillis) {
        // Kafka reads negative timestamps as commands, such as "latest".
        return list(partitions, OffsetSpec.forTimestamp(Math.max(0, epochMillis)), IsolationLevel.READ_COMMITTED);
    }

    private Map<Partition, Long> list(Collection<Partition> partitions, OffsetSpec spec, IsolationLevel isolation) {
        Map<TopicPartition, OffsetSpec> query =
                partitions.stream().collect(Collectors.toMap(Clients::toKafka, partition -> spec));
        Map<Partition, Long> offsets = new HashMap<>();
        ListOffsetsResult found = admin.get().listOffsets(query, new ListOffsetsOptions(isolation));
        for (TopicPartition partition : query.keySet()) {
            long offset = admin.answer(
                            "list offsets", found.partitionResult(partition), DESCRIBE.onTopic(partition.topic()))
                    .offset();
            if (offset >= 0) {
                offsets.put(Clients.fromKafka(partition), offset);
            }
        }
        return offsets;
    }

    @Override
    public List<Partition> openTransactions(String transactionalId, Collection<Partition> partitions) {
        return confirmed(() -> openNow(transactionalId, partitions), open -> !open.isEmpty());
    }

    /** A replica that has been paused answers from the past until it has caught up, and may think it still leads. */
    private <T> T confirmed(Supplier<T> question, Predicate<T> isBad) {
        T answer = question.get();
        if (!isBad.test(answer) || admin.brokers().size() == 1) {
            return answer;
        }
        for (int tries = 0; tries < CONFIRMATIONS && isBad.test(answer); tries++) {
            try {
                Thread.sleep(CONFIRMATION_PAUSE_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw Clients.translate("confirm a broker's answer", e);
            }
            answer = question.get();
        }
        return answer;
    }

    private List<Partition> openNow(String transactionalId, Collection<Partition> partitions) {
        long producerId = admin.answer(
                        "describe transactional id " + transactionalId,
                        admin.get()
                                .describeTransactions(List.of(transactionalId))
                                .description(transactionalId),
                        DESCRIBE.onTransactionalId(transactionalId))
                .producerId();
        List<TopicPartition> asked = partitions.stream().map(Clients::toKafka).toList();
        DescribeProducersResult found = admin.get().describeProducers(asked);
        return asked.stream()
                .distinct()
                .filter(partition -> admin
                        .answer(
                                "describe the output topics' producers",
                                found.partitionResult(partition),
                                READ.onTopic(partition.topic()))
                        .activeProducers()
                        .stream()
                        .anyMatch(producer -> producer.producerId() == producerId
                                && producer.currentTransactionStartOffset().isPresent()))
                .map(Clients::fromKafka)
                .sorted()
                .toList();
    }

    @Override
    public Map<Partition, Long> groupOffsets(String group) {
        Map<Partition, Long> offsets = new HashMap<>();
        admin.answer(
                        "read the offsets of consumer group " + group,
                        admin.get().listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata(),
                        READ.onGroup(group))
                .forEach((partition, committed) -> {
                    if (committed != null) {
                        offsets.put(Clients.fromKafka(partition), committed.offset());
                    }
                });
        return offsets;
    }

    @Override
    public void setGroupOffsets(String group, Map<Partition, Long> offsets) {
        Map<TopicPartition, OffsetAndMetadata> request = new HashMap<>();
        offsets.forEach((partition, offset) -> request.put(Clients.toKafka(partition), new OffsetAndMetadata(offset)));
        AlterConsumerGroupOffsetsResult result = admin.get()
                .alterConsumerGroupOffsets(
                        group, request, new AlterConsumerGroupOffsetsOptions().timeoutMs(MIRROR_TIMEOUT_MILLIS));
        for (TopicPartition partition : request.keySet()) {
            admin.answer(
                    "set the offsets of consumer group " + group,
                    result.partitionResult(partition),
                    READ.onGroup(group),
                    READ.onTopic(partition.topic()));
        }
    }

    @Override
    public void deleteGroup(String group) {
        admin.answerUnless(
                GroupIdNotFoundException.class,
                "delete consumer group " + group,
                admin.get().deleteConsumerGroups(List.of(group)).all(),
                DELETE.onGroup(group));
    }

    @Override
    public void close() {
        admin.close();
    }
}
