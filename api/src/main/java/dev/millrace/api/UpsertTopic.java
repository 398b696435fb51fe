package dev.millrace.api;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.Checks;
import dev.millrace.api.internal.Declarations;
import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.RowKey;
import dev.millrace.api.internal.TopicSpec;
import java.lang.invoke.MethodType;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A compacted topic of window results, in which a later row replaces an earlier one. The Kafka key is {@code
 * START/END/KEY}: the window's bounds in epoch milliseconds, then the group's key as {@link Topic#key} writes it, unless
 * given a {@link #keyFormat}. Values are JSON unless given a format. Immutable.
 *
 * <p>Only its final rows can be read as a {@link Flow}, since updates of one row would be counted twice: see {@link
 * Inputs#finals}.
 *
 * @param <T> the type of the values
 */
public final class UpsertTopic<T> {
    static {
        Declarations.grantUpsertTopics(UpsertTopic::spec);
    }

    private final TopicSpec spec;
    private final @Nullable RowKeyFormat<?, ?> keys;

    private UpsertTopic(TopicSpec spec, @Nullable RowKeyFormat<?, ?> keys) {
        this.spec = spec;
        this.keys = keys;
    }

    /** A topic of JSON values. If it is missing, the chain creates it as a compacted topic. */
    public static <T> UpsertTopic<T> of(String name, Class<T> type) {
        return new UpsertTopic<>(
                new TopicSpec(Checks.topicName(name), requireNonNull(type), null, 0, true, null), null);
    }

    /** Writes and reads the values in this format, in place of JSON. */
    public UpsertTopic<T> format(Format<T> format) {
        return new UpsertTopic<>(
                new TopicSpec(name(), spec.type(), Erased.format(format), spec.partitions(), true, spec.writer()),
                keys);
    }

    /**
     * Makes the Kafka key from the window's bounds and the group's key, and writes it with a format. Rows whose keys are
     * equal replace each other. A chain stops once a key would be written as other bytes than before, since it would have
     * two live rows.
     *
     * @param group the class of the aggregation's key; for a {@link Ranking} it is {@code String}, and the key is empty
     */
    public <G, K> UpsertTopic<T> keyFormat(
            Format<K> format, Class<G> group, BiFunction<? super Window, ? super G, ? extends K> key) {
        return new UpsertTopic<>(
                spec, new RowKeyFormat<G, K>(boxed(group), requireNonNull(key), requireNonNull(format)));
    }

    /**
     * The number of partitions if the chain has to create the topic. The default is that of the chain's widest input.
     * A chain refuses to resume once the number has changed, since a key would have a live row in two partitions.
     */
    public UpsertTopic<T> partitions(int count) {
        Checks.positive("partition count", count);
        return new UpsertTopic<>(new TopicSpec(name(), spec.type(), spec.format(), count, true, spec.writer()), keys);
    }

    /** As {@link Topic#writtenBy}. */
    public UpsertTopic<T> writtenBy(String chain) {
        return new UpsertTopic<>(spec.writtenBy(Checks.chainName(chain)), keys);
    }

    public String name() {
        return spec.name();
    }

    TopicSpec spec() {
        return spec;
    }

    Operation.Write write(Function<?, ?> value, Function<?, RowKey> key, Class<?> groupType) {
        if (keys != null && !keys.group().isAssignableFrom(boxed(groupType))) {
            throw new IllegalArgumentException(
                    "The key function of topic '%s' takes %s, but the rows are grouped by %s."
                            .formatted(name(), keys.group().getSimpleName(), groupType.getSimpleName()));
        }
        return new Operation.Write(
                spec,
                Erased.function(value),
                Erased.function(key),
                keys == null ? null : Erased.format(keys),
                groupType);
    }

    @SuppressWarnings("unchecked") // The class of a primitive is declared with its box.
    private static <G> Class<G> boxed(Class<G> type) {
        return (Class<G>) MethodType.methodType(type).wrap().returnType();
    }
}
