package dev.millrace.templates;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.Flow;
import dev.millrace.api.Inputs;
import dev.millrace.api.Layer;
import dev.millrace.api.Reject;
import dev.millrace.api.Source;
import dev.millrace.api.Topic;
import java.util.ArrayList;
import java.util.List;

/**
 * Splits one log into typed topics. Fill in {@link #split}.
 *
 * @param <I> the raw record
 */
public abstract class SplitOds<I> implements Layer {
    /** Takes the parts of one record. Valid until {@link #split} returns. */
    public static final class Parts {
        private final List<Topic<?>> topics;
        private final List<Part> sent = new ArrayList<>();

        private Parts(List<Topic<?>> topics) {
            this.topics = topics;
        }

        /**
         * Sends one value to one topic.
         *
         * @throws IllegalArgumentException unless the topic was given to the constructor
         */
        public <T> void send(Topic<T> topic, T value) {
            int index = topics.indexOf(topic);
            if (index < 0) {
                throw new IllegalArgumentException(
                        "Topic '%s' is not one of this layer's. Pass the same object to its constructor."
                                .formatted(topic.name()));
            }
            sent.add(new Part(index, requireNonNull(value, "The value is null.")));
        }
    }

    private record Part(int topic, Object value) {}

    private final String name;
    private final Source<I> source;
    private final List<Topic<?>> topics;

    /** @param topics all that {@link #split} may send to */
    protected SplitOds(String name, Source<I> source, Topic<?>... topics) {
        this.name = requireNonNull(name);
        this.source = requireNonNull(source);
        this.topics = List.of(topics);
    }

    /**
     * Sends any number of values, which take the record's event time. A record with none is dropped. Throw {@link Reject}
     * to make it a dead letter; nothing that it has sent is then written.
     */
    protected abstract void split(I raw, Parts parts);

    @Override
    public String name() {
        return name;
    }

    @Override
    public final void define(Inputs in) {
        Flow<Part> parts = in.read(source).flatMap(raw -> {
            Parts ofRecord = new Parts(topics);
            split(raw, ofRecord);
            return ofRecord.sent;
        });
        topics.stream().distinct().forEach(topic -> write(parts, topic));
    }

    @SuppressWarnings("unchecked") // Parts.send took a T for this topic.
    private <T> void write(Flow<Part> parts, Topic<T> topic) {
        int index = topics.indexOf(topic);
        parts.filter(part -> part.topic() == index)
                .map(part -> (T) part.value())
                .writeTo(topic);
    }
}
