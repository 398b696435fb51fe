package dev.millrace.sink;

import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.agent.Clock;
import dev.millrace.protocol.client.ClientSettings;
import dev.millrace.protocol.client.Clients;
import dev.millrace.protocol.client.ClockWatch;
import dev.millrace.protocol.log.Acl;
import dev.millrace.protocol.log.Header;
import dev.millrace.protocol.log.Kafka;
import dev.millrace.protocol.log.LogWriter;
import dev.millrace.protocol.log.OutputRecord;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** {@link LogWriter} on Kafka's producer, through its public API alone. */
public final class ProducerLogWriter implements LogWriter {
    static final int BUFFER_BYTES = 32 << 20;

    private static final int BATCH_BYTES = 256 << 10;

    /** Long enough to abort an open transaction, which would otherwise hold up readers until it timed out. */
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(2);

    private static final Map<String, Object> DEFAULTS = Map.of(
            "acks",
            "all",
            "enable.idempotence",
            true,
            "compression.type",
            "lz4",
            "linger.ms",
            5,
            "max.request.size",
            1 << 20,
            "buffer.memory",
            BUFFER_BYTES,
            "send.buffer.bytes",
            -1,
            // The default of 100 ms, met at the start of many transactions, is a whole checkpoint interval.
            "retry.backoff.ms",
            10);

    private final KafkaProducer<byte[], byte[]> producer;
    private final ClockWatch watch;
    private final Duration transactionTimeout;
    private final Acl transactionAcl;

    public ProducerLogWriter(
            ClientSettings settings,
            String transactionalId,
            Duration transactionTimeout,
            int batchLimitBytes,
            Clock clock) {
        this.transactionTimeout = transactionTimeout;
        transactionAcl = Acl.Operation.WRITE.onTransactionalId(transactionalId);
        Map<String, Object> config = config(settings, transactionTimeout, batchLimitBytes);
        config.put("transactional.id", transactionalId);
        producer = Clients.open(
                config, all -> new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer()));
        watch = new ClockWatch(clock, () -> producer.close(Duration.ZERO));
    }

    /** A producer's settings, less its transactional id. */
    public static Map<String, Object> config(
            ClientSettings settings, Duration transactionTimeout, int batchLimitBytes) {
        Map<String, Object> defaults = new HashMap<>(DEFAULTS);
        defaults.put("transaction.timeout.ms", (int) Math.min(transactionTimeout.toMillis(), Integer.MAX_VALUE));
        defaults.put("batch.size", BATCH_BYTES);
        Map<String, Object> config = settings.forClient("producer", defaults);
        // The producer fills a batch by an estimate of its compression, so it must aim well below the topics' limit.
        config.put("batch.size", Math.min(number(config, "batch.size"), batchLimitBytes / 2));
        return config;
    }

    public static ProducerRecord<byte[], byte[]> toKafka(OutputRecord record) {
        Integer partition = record.partition() == OutputRecord.ANY_PARTITION ? null : record.partition();
        ProducerRecord<byte[], byte[]> converted =
                new ProducerRecord<>(record.topic(), partition, record.key(), record.value());
        List<Header> headers = record.headers();
        for (int i = 0; i < headers.size(); i++) {
            converted.headers().add(headers.get(i).name(), headers.get(i).value());
        }
        return converted;
    }

    /** See {@link Kafka#requestLimitBytes()}. */
    public static int requestLimitBytes(ClientSettings settings) {
        Map<String, Object> config = settings.forClient("producer", DEFAULTS);
        return Math.min(number(config, "max.request.size"), number(config, "buffer.memory"));
    }

    private static int number(Map<String, Object> config, String name) {
        try {
            return (int)
                    Math.min(Long.parseLong(String.valueOf(config.get(name)).strip()), Integer.MAX_VALUE);
        } catch (NumberFormatException e) {
            throw new Refusal("The Kafka property '%s' must be a number of bytes.".formatted(name), e);
        }
    }

    @Override
    public void fence() {
        try {
            producer.initTransactions();
        } catch (KafkaException | IllegalStateException e) {
            // The producer keeps only the text of INVALID_TRANSACTION_TIMEOUT.
            if (String.valueOf(e.getMessage()).contains("transaction.max.timeout.ms")) {
                throw new Refusal(
                        "--transaction-timeout is %d ms, which is above the broker's transaction.max.timeout.ms."
                                .formatted(transactionTimeout.toMillis()),
                        e);
            }
            throw translate("start the transactional producer", e);
        }
    }

    @Override
    public void begin() {
        call("begin a transaction", producer::beginTransaction);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The receipt carries the result.
    public void send(OutputRecord record, Receipt receipt) {
        String topic = record.topic();
        Callback callback = (written, failure) -> {
            if (failure == null) {
                receipt.written(written.partition(), written.offset());
            } else {
                receipt.failed(translate("write to topic " + topic, failure));
            }
        };
        try {
            producer.send(toKafka(record), callback);
        } catch (KafkaException | IllegalStateException e) {
            throw translate("write to topic " + topic, e);
        }
    }

    @Override
    public void flush() {
        call("flush the output", producer::flush);
    }

    @Override
    public void commit() {
        call("commit", producer::commitTransaction);
    }

    @Override
    public void close() {
        watch.close();
        // Whatever its timeout, it waits for a connection that is being made, and times that by the time of day.
        Thread closing = new Thread(() -> producer.close(CLOSE_TIMEOUT), "millrace-closing");
        closing.setDaemon(true);
        closing.start();
        try {
            closing.join(CLOSE_TIMEOUT.plusSeconds(1).toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private RuntimeException translate(String action, Exception thrown) {
        return watch.explain(Clients.translate(action, thrown, Acl.Operation.WRITE, transactionAcl));
    }

    private void call(String action, Runnable call) {
        try {
            call.run();
        } catch (KafkaException | IllegalStateException e) {
            throw translate(action, e);
        }
    }
}
