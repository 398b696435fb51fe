package dev.millrace.operators.stage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.api.Format;
import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.RowKey;
import dev.millrace.formats.Json;
import dev.millrace.protocol.Booking;
import dev.millrace.protocol.DeadLetterReason;
import dev.millrace.protocol.EventHeader;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.Receiver;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Skips;
import dev.millrace.protocol.StepContext;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.protocol.log.Header;
import dev.millrace.protocol.log.OutputRecord;
import dev.millrace.sink.OutputTopic;
import org.jspecify.annotations.Nullable;

/** Encodes a record for its topic, on the worker's thread. Only a record that the topic will take goes on to later layers. */
final class TopicWriter implements Receiver {
    private final Operation.Write write;
    private final Format<Object> format;
    private final OutputTopic topic;
    private final Exits exits;
    private final StepContext step;
    private final Receiver next;
    private final UpsertKeys upsertKeys;
    private final RecordEncoder encoder;
    private final ByteWriter headerBytes = new ByteWriter();
    private boolean sampled;

    TopicWriter(
            Operation.Write write,
            Format<Object> format,
            OutputTopic topic,
            UpsertKeys upsertKeys,
            Exits exits,
            StepContext step,
            Receiver next) {
        this.write = write;
        this.format = format;
        this.topic = topic;
        this.upsertKeys = upsertKeys;
        encoder = new RecordEncoder(write);
        this.exits = exits;
        this.step = step;
        this.next = next;
        exits.addTopic(topic.name());
    }

    @Override
    public void accept(Object input, long time, long stamp, @Nullable Origin origin) {
        Object value;
        Object key;
        byte[] keyBytes;
        byte[] valueBytes;
        boolean provisional;
        try {
            value = requireNonNull(write.value().apply(input), "The function returned null.");
            key = write.key() == null ? null : write.key().apply(input);
            provisional = key instanceof RowKey row && !row.window().isFinal();
            keyBytes = encoder.key(key);
            valueBytes = encoder.value(format, value);
        } catch (Exception e) {
            step.rejectOrHalt(e, input, origin);
            return;
        }
        if (topic.refusesKey(keyBytes)) {
            if (step.skips(origin)) {
                step.deadLetter(
                        DeadLetterReason.SKIPPED, "no key for the compacted topic " + topic.name(), input, origin);
                return;
            }
            throw new Refusal(("Topic '%s' is compacted and will never take a record without a key%s. Give it a key, or"
                            + " set the topic's cleanup.policy to delete.%s")
                    .formatted(
                            topic.name(),
                            origin == null ? "" : ", such as the one from " + origin.describe(),
                            Skips.advice(origin)));
        }
        Header header = new Header(EventHeader.NAME, EventHeader.encode(time, stamp, origin, provisional, headerBytes));
        OutputRecord record = topic.record(keyBytes, valueBytes, encoder.headers(header));
        int bytes = record.payloadBytes();
        if (bytes > topic.payloadLimitBytes()) {
            String error = "%d bytes is over the limit of %d for topic %s"
                    .formatted(bytes, topic.payloadLimitBytes(), topic.name());
            step.deadLetter(DeadLetterReason.OVERSIZE, error, value, origin);
            return;
        }
        if (!sampled && key instanceof RowKey row) {
            upsertKeys.written(write, topic.info().id(), row, requireNonNull(keyBytes));
            sampled = true;
        }
        exits.write(record, bytes);
        step.book(Booking.WRITTEN, 1);
        if (!provisional) {
            next.accept(value, time, stamp, origin);
        }
    }

    static String keyText(Object key) {
        if (key instanceof RowKey row) {
            return row.window().startMillis() + "/" + row.window().endMillis() + "/" + keyText(row.key());
        }
        if (key instanceof Record) {
            return new String(Json.write(key), UTF_8);
        }
        return key instanceof Enum<?> constant ? constant.name() : key.toString();
    }
}
