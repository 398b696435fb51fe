package dev.millrace.testbench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Writes and reads UTF-8 records for tests and demos. Each call has its own client, so there is nothing to close. */
public final class Records {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration STALL_LIMIT = Duration.ofMinutes(1);

    private final String bootstrapServers;

    /**
     * Contacts no broker yet.
     *
     * @param bootstrapServers brokers that need no TLS or login
     */
    public Records(String bootstrapServers) {
        this.bootstrapServers = bootstrapServers;
    }

    /** Creates a topic with one replica, and returns once its leaders are serving. */
    void createTopic(String name, int partitions, Map<String, String> settings) {
        try (var admin = Admin.create(Map.of("bootstrap.servers", bootstrapServers, "retry.backoff.ms", "10"))) {
            var topic = new NewTopic(name, partitions, (short) 1).configs(settings);
            admin.createTopics(List.of(topic)).all().get();
            // The controller answers before the broker has heard of the topic.
            long startNanos = System.nanoTime();
            while (!admin.listTopics(new ListTopicsOptions().listInternal(true))
                    .names()
                    .get()
                    .contains(name)) {
                if (System.nanoTime() - startNanos > TimeUnit.MINUTES.toNanos(1)) {
                    throw new IllegalStateException("The broker does not show topic %s after a minute".formatted(name));
                }
                Thread.sleep(5);
            }
            // Only a leader answers this request, and the client retries until one does.
            var ends = new HashMap<TopicPartition, OffsetSpec>();
            for (int partition = 0; partition < partitions; partition++) {
                ends.put(new TopicPartition(name, partition), OffsetSpec.latest());
            }
            admin.listOffsets(ends).all().get();
        } catch (ExecutionException e) {
            throw new IllegalStateException("Cannot create topic %s: %s".formatted(name, e.getMessage()), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while creating topic " + name, e);
        }
    }

    boolean exists(String topic) {
        try (var consumer = consumer(new StringDeserializer())) {
            return !consumer.partitionsFor(topic).isEmpty();
        }
    }

    /**
     * Sends values without keys, round robin from partition 0, and returns once the broker has acknowledged them all.
     *
     * @throws IllegalStateException if the topic does not exist or any value was not written
     */
    public void send(String topic, Iterable<String> values) {
        int partitions;
        // A producer would wait a minute for a missing topic to appear.
        try (var consumer = consumer(new StringDeserializer())) {
            partitions = partitionsOf(consumer, topic).size();
        }
        Map<String, Object> settings = Map.of("bootstrap.servers", bootstrapServers, "retry.backoff.ms", "10");
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            var acknowledgements = new ArrayList<Future<RecordMetadata>>();
            for (String value : values) {
                int partition = acknowledgements.size() % partitions;
                acknowledgements.add(producer.send(new ProducerRecord<>(topic, partition, null, value)));
            }
            for (Future<RecordMetadata> acknowledgement : acknowledgements) {
                acknowledgement.get();
            }
        } catch (ExecutionException e) {
            throw new IllegalStateException("Cannot write to topic %s: %s".formatted(topic, e.getMessage()), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while writing to topic " + topic, e);
        }
    }

    /**
     * Returns every committed record below the last stable offsets seen at the call, by partition and then offset.
     *
     * @throws IllegalStateException if the topic does not exist, or the broker delivers nothing for a minute
     */
    public List<ConsumerRecord<String, String>> readCommitted(String topic) {
        return readCommitted(topic, new StringDeserializer());
    }

    <T> List<ConsumerRecord<T, T>> readCommitted(String topic, Deserializer<T> keysAndValues) {
        try (var consumer = consumer(keysAndValues)) {
            List<TopicPartition> partitions = partitionsOf(consumer, topic);
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            var records = new ArrayList<ConsumerRecord<T, T>>();
            long progressNanos = System.nanoTime();
            // Markers and aborted batches take offsets and deliver nothing, so only the position shows the end.
            while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                var polled = consumer.poll(POLL);
                ends.forEach((partition, end) -> polled.records(partition).stream()
                        .filter(record -> record.offset() < end)
                        .forEach(records::add));
                if (!polled.nextOffsets().isEmpty()) {
                    progressNanos = System.nanoTime();
                } else if (System.nanoTime() - progressNanos > STALL_LIMIT.toNanos()) {
                    throw new IllegalStateException(
                            "Reading topic %s stalled before offsets %s. Is the broker at %s running?"
                                    .formatted(topic, ends, bootstrapServers));
                }
            }
            // The sort is stable, so offsets stay in order.
            records.sort(Comparator.comparingInt(ConsumerRecord::partition));
            return records;
        }
    }

    private <T> KafkaConsumer<T, T> consumer(Deserializer<T> keysAndValues) {
        Map<String, Object> settings = Map.of(
                "bootstrap.servers", bootstrapServers,
                "isolation.level", "read_committed",
                "allow.auto.create.topics", "false",
                "max.poll.records", "10000",
                // Closing waits for the fetch in flight.
                "fetch.max.wait.ms", "10");
        return new KafkaConsumer<>(settings, keysAndValues, keysAndValues);
    }

    private List<TopicPartition> partitionsOf(KafkaConsumer<?, ?> consumer, String topic) {
        List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                .map(info -> new TopicPartition(topic, info.partition()))
                .toList();
        if (partitions.isEmpty()) {
            throw new IllegalStateException(
                    "Topic %s does not exist at %s. Create it first.".formatted(topic, bootstrapServers));
        }
        return partitions;
    }
}
