package dev.millrace.runtime.internal.inspect.topics;

import dev.millrace.api.Format;
import dev.millrace.api.Reject;
import dev.millrace.api.Unavailable;
import dev.millrace.api.Undecodable;
import dev.millrace.api.internal.Captured;
import dev.millrace.api.internal.Graph;
import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.Step;
import dev.millrace.api.internal.TopicSpec;
import dev.millrace.formats.KeyValue;
import dev.millrace.operators.plan.TopicFormats;
import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.EventHeader;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Retryable;
import dev.millrace.protocol.bytes.MalformedBytes;
import dev.millrace.protocol.log.Header;
import dev.millrace.protocol.log.InputRecord;
import dev.millrace.runtime.internal.print.Plain;
import dev.millrace.sink.CommitLog;
import dev.millrace.sink.OutputTopics;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decodes the records of one of a chain's topics as the chain would. */
public final class TopicView {
    private final BiConsumer<InputRecord, Consumer<Object>> values;
    private final @Nullable Format<Object> keys;

    private TopicView(BiConsumer<InputRecord, Consumer<Object>> values, @Nullable Format<Object> keys) {
        this.values = values;
        this.keys = keys;
    }

    /**
     * @param topic one that the chain reads or writes, its commits or dead letters, or a replay's shadow of any of those
     * @throws Refusal for any other
     */
    public static TopicView of(Graph graph, String name, String topic) {
        Map<String, TopicView> views = views(graph, name);
        return Optional.ofNullable(views.get(topic))
                .or(() -> Stream.of(CommitLog.topic(name), OutputTopics.deadLetterTopic(name))
                        .filter(own -> topic.startsWith(name + ".") && topic.endsWith(own.substring(name.length())))
                        .findAny()
                        .map(views::get))
                .or(() -> graph.outputs().stream()
                        .map(TopicSpec::name)
                        .filter(live -> topic.startsWith(live + "."))
                        .max(Comparator.comparingInt(String::length))
                        .map(views::get))
                .orElseThrow(() -> new Refusal("Chain '%s' has no topic '%s'. Its topics are: %s."
                        .formatted(name, topic, String.join(", ", views.keySet()))));
    }

    public static List<String> topics(Graph graph, String name) {
        return List.copyOf(views(graph, name).keySet());
    }

    /** @throws Retryable if the format needs a service that does not answer */
    public Shown show(InputRecord record) {
        List<Object> decoded = new ArrayList<>();
        String error = null;
        try {
            values.accept(record, value -> {
                if (!(value instanceof Captured.Passed)) {
                    decoded.add(Payloads.decoded(value));
                }
            });
        } catch (Unavailable e) {
            throw Retryable.outage("Cannot decode %s. %s".formatted(record.describe(), e.getMessage()), e);
        } catch (RuntimeException e) {
            // Also what would halt the chain: the operator may be looking for just that record.
            decoded.clear();
            error = e instanceof Undecodable || e instanceof Reject ? e.getMessage() : e.toString();
        }
        boolean tombstone = record.value() == null;
        EventHeader own = ownHeader(record);
        Map<String, @Nullable Object> headers = new LinkedHashMap<>();
        for (Header header : record.headers()) {
            if (own == null || !header.name().equals(EventHeader.NAME)) {
                headers.put(header.name(), Payloads.raw(header.value()));
            }
        }
        return new Shown(
                record.topic(),
                record.partition(),
                record.offset(),
                record.timestampMillis() < 0 ? null : Plain.time(record.timestampMillis()),
                own == null ? null : Plain.time(own.time()),
                own != null && own.provisional(),
                key(record),
                tombstone,
                decoded,
                tombstone ? null : error,
                error == null ? null : Payloads.raw(record.value()),
                headers);
    }

    private @Nullable Object key(InputRecord record) {
        try {
            return keys == null || record.key() == null
                    ? Payloads.raw(record.key())
                    : Payloads.decoded(KeyValue.key(keys, record));
        } catch (RuntimeException notDecoded) {
            // An upsert topic's key function, for one, cannot be undone.
            return Payloads.raw(record.key());
        }
    }

    private static @Nullable EventHeader ownHeader(InputRecord record) {
        byte[] bytes = record.header(EventHeader.NAME);
        try {
            return bytes == null ? null : EventHeader.decode(bytes);
        } catch (MalformedBytes somebodyElses) {
            return null;
        }
    }

    private static Map<String, TopicView> views(Graph graph, String name) {
        Map<String, TopicView> views = new TreeMap<>();
        for (Step step : graph.steps()) {
            if (step.operation() instanceof Operation.Read read) {
                views.put(read.source().topic(), new TopicView(read.source().format()::decode, null));
            } else if (step.operation() instanceof Operation.Follow follow) {
                views.putIfAbsent(follow.topic().name(), new TopicView(TopicFormats.of(follow.topic())::decode, null));
            } else if (step.operation() instanceof Operation.Write write) {
                views.put(
                        write.topic().name(), new TopicView(TopicFormats.of(write.topic())::decode, write.keyFormat()));
            }
        }
        views.put(CommitLog.topic(name), new TopicView((record, out) -> out.accept(CommitRecord.read(record)), null));
        views.put(
                OutputTopics.deadLetterTopic(name),
                new TopicView(
                        (record, out) -> Optional.ofNullable(Payloads.raw(record.value()))
                                .ifPresent(out),
                        null));
        return views;
    }
}
