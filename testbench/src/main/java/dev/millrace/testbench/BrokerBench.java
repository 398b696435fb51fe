package dev.millrace.testbench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.Chain;
import dev.millrace.api.Source;
import dev.millrace.api.Table;
import dev.millrace.api.Topic;
import dev.millrace.api.UpsertTopic;
import dev.millrace.api.internal.Declarations;
import dev.millrace.api.internal.Graph;
import dev.millrace.api.internal.SourceSpec;
import dev.millrace.protocol.Until;
import dev.millrace.protocol.log.Header;
import dev.millrace.protocol.log.InputRecord;
import dev.millrace.protocol.log.OutputRecord;
import dev.millrace.protocol.log.Partition;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Tests a chain on a real broker, with real threads, the real clock and checkpoints in a temporary directory. Send input,
 * run, and read. The chain's topics stay on the broker, so a chain name can be tested there only once. Not safe for
 * several threads.
 */
public final class BrokerBench implements AutoCloseable {
    private final Graph graph;
    private final String bootstrapServers;
    private final Records records;
    private final Outputs outputs;
    private final Path directory;
    private final KafkaProducer<byte @Nullable [], byte @Nullable []> producer;

    private BrokerBench(Graph graph, String bootstrapServers) throws IOException {
        this.graph = graph;
        this.bootstrapServers = bootstrapServers;
        records = new Records(bootstrapServers);
        outputs = new Outputs(graph, graph.name(), this::committed);
        for (SourceSpec source : graph.sources()) {
            if (!records.exists(source.topic())) {
                records.createTopic(source.topic(), 1, Map.of());
            }
        }
        directory = Files.createTempDirectory("millrace-bench-");
        Map<String, Object> settings =
                Map.of("bootstrap.servers", bootstrapServers, "retry.backoff.ms", "10", "linger.ms", "0");
        producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** Creates the source topics that are missing, with one partition each. */
    public static BrokerBench of(Chain chain, String bootstrapServers) {
        try {
            return new BrokerBench(Graph.of(chain), bootstrapServers);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot make a temporary directory for checkpoints", e);
        }
    }

    /** Encodes the value in the source's format, and returns once the broker has it. */
    public <T> void send(Source<T> source, T value) {
        produce(Messages.of(source, value), null);
    }

    /**
     * Sends a record of a {@linkplain Source#ofCompacted compacted topic}.
     *
     * @param value null to delete the key
     * @param at its Kafka timestamp, and so its event time
     */
    public <K, V> void send(Source<Table.Entry<K, V>> source, K key, @Nullable V value, Instant at) {
        produce(Messages.entry(source, key, value), at.toEpochMilli());
    }

    /** Sends this text in UTF-8, without a key. */
    public void sendRaw(Source<?> source, String payload) {
        sendRaw(source, null, payload.getBytes(UTF_8));
    }

    /**
     * Sends these bytes as they are.
     *
     * @param value null for a tombstone
     */
    public void sendRaw(Source<?> source, byte @Nullable [] key, byte @Nullable [] value) {
        produce(Messages.raw(source, key, value), null);
    }

    /**
     * Runs the chain over all that has been sent, as {@code --until caught-up} does. Open windows wait for the next run.
     *
     * @throws IllegalStateException if the chain halts; the cause is the exception from your code
     */
    public void catchUp() {
        InProcessRun.run(graph, bootstrapServers, directory, Until.CAUGHT_UP);
    }

    /** As {@link #catchUp}, but closes every window, as {@code --until end} does. Later input is not read. */
    public void endInput() {
        InProcessRun.run(graph, bootstrapServers, directory, Until.END);
    }

    /** Everything committed to the topic, in order within each partition. */
    public <T> List<T> read(Topic<T> topic) {
        return outputs.read(Declarations.of(topic).topic());
    }

    /** Each Kafka key's last row, ordered by window and then by key. */
    public <T> List<T> latest(UpsertTopic<T> topic) {
        return outputs.latest(Declarations.of(topic));
    }

    /** Every dead letter committed so far. */
    public List<DeadLetter> deadLetters() {
        return outputs.deadLetters();
    }

    /** Deletes the checkpoints. */
    @Override
    public void close() {
        producer.close();
        try {
            Utils.delete(directory.toFile());
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot delete the checkpoints in " + directory, e);
        }
    }

    private void produce(OutputRecord record, @Nullable Long timestampMillis) {
        String topic = Messages.reader(graph, record.topic()).topic();
        ProducerRecord<byte @Nullable [], byte @Nullable []> message =
                new ProducerRecord<>(topic, null, timestampMillis, record.key(), record.value());
        record.headers().forEach(header -> message.headers().add(header.name(), header.value()));
        try {
            producer.send(message).get();
        } catch (ExecutionException e) {
            throw new IllegalStateException("Cannot write to topic %s: %s".formatted(topic, e.getMessage()), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while writing to topic " + topic, e);
        }
    }

    private List<InputRecord> committed(String topic) {
        // The chain creates its topics when it first runs.
        if (!records.exists(topic)) {
            return List.of();
        }
        return records.readCommitted(topic, new ByteArrayDeserializer()).stream()
                .map(record -> new InputRecord(
                        new Partition(topic, record.partition()),
                        record.offset(),
                        0,
                        record.timestamp(),
                        record.key(),
                        record.value(),
                        Arrays.stream(record.headers().toArray())
                                .map(header -> new Header(header.key(), header.value()))
                                .toList()))
                .toList();
    }
}
