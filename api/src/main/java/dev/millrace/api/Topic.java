package dev.millrace.api;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.ChangeType;
import dev.millrace.api.internal.Checks;
import dev.millrace.api.internal.Declarations;
import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.TopicSpec;
import dev.millrace.api.internal.shape.Shapes;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An append-only topic that one layer writes and any layer may read. Values are JSON unless given a format. Immutable.
 *
 * @param <T> the type of the values
 */
public final class Topic<T> {
    static {
        Declarations.grantTopics(Topic::write);
    }

    private final TopicSpec spec;
    private final @Nullable Key key;

    /** @param format null for text */
    private record Key(
            Function<Object, Object> function, @Nullable Format<Object> format) {}

    private Topic(TopicSpec spec, @Nullable Key key) {
        this.spec = spec;
        this.key = key;
    }

    /** A topic of JSON values with no Kafka key. The chain creates it if it is missing. */
    public static <T> Topic<T> of(String name, Class<T> type) {
        return new Topic<>(new TopicSpec(Checks.topicName(name), requireNonNull(type), null, 0, false, null), null);
    }

    /** A topic of changes to one table. Its Kafka key is {@link Change#key()}, so that a row's changes stay in order. */
    public static <T> Topic<Change<T>> ofChanges(String name, Class<T> row) {
        TopicSpec spec =
                new TopicSpec(Checks.topicName(name), new ChangeType(requireNonNull(row)), null, 0, false, null);
        return new Topic<Change<T>>(spec, null)
                .key(String.class, change -> change.key().orElse(null));
    }

    /** Writes and reads the values in this format, in place of JSON. */
    public Topic<T> format(Format<T> format) {
        return new Topic<>(
                new TopicSpec(name(), spec.type(), Erased.format(format), spec.partitions(), false, spec.writer()),
                key);
    }

    /**
     * The number of partitions if the chain has to create the topic. The default is that of the chain's widest input.
     */
    public Topic<T> partitions(int count) {
        Checks.positive("partition count", count);
        return new Topic<>(new TopicSpec(name(), spec.type(), spec.format(), count, false, spec.writer()), key);
    }

    /**
     * Gives records a Kafka key, and so a partition, chosen as Kafka's own producer would. The key is written as UTF-8
     * text: a number as its digits, a record as JSON. A null result means no key.
     *
     * @param inferred leave out; it tells Millrace the key's type
     */
    @SafeVarargs
    public final <K> Topic<T> key(Function<? super T, @Nullable K> key, K... inferred) {
        return key(Erased.keyType(inferred), key);
    }

    /** As the other {@code key}, for generic code, in which the compiler cannot tell the key's class. */
    public <K> Topic<T> key(Class<K> type, Function<? super T, @Nullable K> key) {
        Shapes.requireKey(type);
        return new Topic<>(spec, new Key(Erased.function(key), null));
    }

    /**
     * As {@link #key}, with the key written by a format. Equal keys must give equal bytes, or they lose their order by
     * going to different partitions.
     */
    public <K> Topic<T> keyFormat(Format<K> format, Function<? super T, ? extends @Nullable K> key) {
        return new Topic<>(spec, new Key(Erased.function(key), Erased.format(format)));
    }

    /**
     * Lets a chain read this topic although none of its layers writes it. Event time and watermarks then come from the
     * named chain, as they would from a layer. The chain that writes the topic may use the same declaration,
     * and then reads its backlogs in step, which bounds its readers' state.
     *
     * @param chain that chain's {@code --name}; {@code --upstream} overrides it
     */
    public Topic<T> writtenBy(String chain) {
        return new Topic<>(spec.writtenBy(Checks.chainName(chain)), key);
    }

    public String name() {
        return spec.name();
    }

    Operation.Write write() {
        return key == null
                ? new Operation.Write(spec, Function.identity(), null, null, null)
                : new Operation.Write(spec, Function.identity(), key.function(), key.format(), null);
    }

    TopicSpec spec() {
        return spec;
    }
}
