package dev.millrace.testbench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.api.Format;
import dev.millrace.api.RawRecord;
import dev.millrace.api.internal.Graph;
import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.TopicSpec;
import dev.millrace.operators.plan.TopicFormats;
import dev.millrace.protocol.EventHeader;
import dev.millrace.sink.OutputTopics;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Decodes what a chain has committed, on whichever Kafka. */
final class Outputs {
    /** An upsert topic's row, by which it is sorted. */
    private record Row(long startMillis, long endMillis, RawRecord record) {
        static final Comparator<Row> ORDER = Comparator.comparingLong(Row::startMillis)
                .thenComparingLong(Row::endMillis)
                .thenComparing(row -> key(row.record()), Arrays::compareUnsigned);

        /** The key is {@code START/END/KEY}. */
        static Row byKey(RawRecord record) {
            String[] parts = new String(key(record), UTF_8).split("/", 3);
            return new Row(Long.parseLong(parts[0]), Long.parseLong(parts[1]), record);
        }

        /** A key in the user's own format says nothing of the window, but the row's event time does. */
        static Row byTime(RawRecord record) {
            long time = EventHeader.decode(requireNonNull(record.header(EventHeader.NAME)))
                    .time();
            return new Row(time, time, record);
        }
    }

    private final Graph graph;
    private final String name;
    private final Function<String, List<? extends RawRecord>> committed;

    /** @param name the name under which the chain runs */
    Outputs(Graph graph, String name, Function<String, List<? extends RawRecord>> committed) {
        this.graph = graph;
        this.name = name;
        this.committed = committed;
    }

    <T> List<T> read(TopicSpec topic) {
        requireWritten(topic);
        return decode(topic, committed.apply(topic.name()));
    }

    <T> List<T> latest(TopicSpec topic) {
        requireWritten(topic);
        Map<ByteBuffer, RawRecord> latest = new HashMap<>();
        committed.apply(topic.name()).forEach(record -> latest.put(ByteBuffer.wrap(key(record)), record));
        Function<RawRecord, Row> row = hasKeyFormat(topic) ? Row::byTime : Row::byKey;
        return decode(
                topic,
                latest.values().stream()
                        .map(row)
                        .sorted(Row.ORDER)
                        .map(Row::record)
                        .toList());
    }

    List<DeadLetter> deadLetters() {
        return committed.apply(OutputTopics.deadLetterTopic(name)).stream()
                .map(DeadLetter::new)
                .toList();
    }

    @SuppressWarnings("unchecked") // The caller's declaration gave both the format and T.
    private static <T> List<T> decode(TopicSpec topic, Iterable<? extends RawRecord> records) {
        Format<Object> format = TopicFormats.of(topic);
        List<T> values = new ArrayList<>();
        for (RawRecord record : records) {
            if (record.value() != null) {
                format.decode(record, value -> values.add((T) value));
            }
        }
        return List.copyOf(values);
    }

    private static byte[] key(RawRecord row) {
        return requireNonNull(row.key());
    }

    private boolean hasKeyFormat(TopicSpec topic) {
        return graph.steps().stream()
                .anyMatch(step -> step.operation() instanceof Operation.Write write
                        && write.topic().name().equals(topic.name())
                        && write.keyFormat() != null);
    }

    /** An empty list would let a test of the wrong topic pass. */
    private void requireWritten(TopicSpec topic) {
        List<String> written = graph.outputs().stream().map(TopicSpec::name).toList();
        if (!written.contains(topic.name())) {
            throw new IllegalArgumentException("No layer under test writes topic '%s'. They write: %s."
                    .formatted(topic.name(), String.join(", ", written)));
        }
    }
}
