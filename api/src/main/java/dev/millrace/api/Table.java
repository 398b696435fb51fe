package dev.millrace.api;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.ChangeType;
import dev.millrace.api.internal.Checks;
import dev.millrace.api.internal.Routing;
import dev.millrace.api.internal.Step;
import dev.millrace.api.internal.TableLookup;
import dev.millrace.api.internal.shape.Shapes;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Declares a dimension table, which {@link Flow#lookup} and {@link Flow#lookupLatest} read. Each step that looks it up
 * keeps a copy in its checkpointed state. Immutable.
 *
 * <p>A change takes effect at its event time or, if that is at or behind its stamp, just after the stamp. The rows of the
 * {@linkplain Source#ofChanges first snapshot} hold from the beginning of time. A component that is {@linkplain
 * Change#unknown() unknown} keeps its stored value.
 *
 * @param <K> the type of the keys
 * @param <V> the type of the rows
 */
public final class Table<K, V> {
    /**
     * One record of a {@linkplain Source#ofCompacted compacted topic}. Immutable.
     *
     * @param <K> the type of the key
     * @param <V> the type of the value
     */
    public static final class Entry<K, V> {
        private final K key;
        private final @Nullable V value;

        Entry(K key, @Nullable V value) {
            this.key = key;
            this.value = value;
        }

        public K key() {
            return key;
        }

        /** Empty for a tombstone. */
        public Optional<V> value() {
            return Optional.ofNullable(value);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Entry<?, ?> that && key.equals(that.key) && Objects.equals(value, that.value);
        }

        @Override
        public int hashCode() {
            return Objects.hash(key, value);
        }

        @Override
        public String toString() {
            return key + " -> " + value;
        }
    }

    private record Feed(Flow<TableLookup.Edit> edits, Flow<?> truncations) {}

    private final Class<K> keyType;
    private final Class<V> rowType;
    private final long historyMillis;
    private final Function<Inputs, Feed> feed;

    private Table(Class<K> keyType, Class<V> rowType, Duration history, Function<Inputs, Feed> feed) {
        Shapes.requireKey(keyType);
        Shapes.requireValue(rowType);
        this.keyType = keyType;
        this.rowType = rowType;
        this.historyMillis = Checks.millis("history", history);
        this.feed = feed;
    }

    /**
     * The table whose changes a layer of the chain writes.
     *
     * @param key unique among the rows, and best the primary key; a row for which it is null is not in the table
     * @param history how far behind its stamp a fact may be and still be looked up; old versions are kept that long
     * @param inferred leave out; it tells Millrace the key's type
     * @throws IllegalArgumentException if the key's or the rows' type cannot be encoded
     */
    @SafeVarargs
    public static <K, V> Table<K, V> of(
            Topic<Change<V>> changes, Function<? super V, @Nullable K> key, Duration history, K... inferred) {
        return of(changes, Erased.keyType(inferred), key, history);
    }

    /** As the form without a class, for generic code, in which the compiler cannot tell it. */
    public static <K, V> Table<K, V> of(
            Topic<Change<V>> changes, Class<K> keyType, Function<? super V, @Nullable K> key, Duration history) {
        return ofChanges(
                in -> in.read(changes), rowType(changes.name(), changes.spec().type()), keyType, key, history);
    }

    /** As for a {@link Topic}, with changes that somebody else writes. */
    @SafeVarargs
    public static <K, V> Table<K, V> of(
            Source<Change<V>> changes, Function<? super V, @Nullable K> key, Duration history, K... inferred) {
        return of(changes, Erased.keyType(inferred), key, history);
    }

    /** As the form without a class, for generic code, in which the compiler cannot tell it. */
    public static <K, V> Table<K, V> of(
            Source<Change<V>> changes, Class<K> keyType, Function<? super V, @Nullable K> key, Duration history) {
        return ofChanges(in -> in.read(changes), rowType(changes.topic(), changes.type()), keyType, key, history);
    }

    /** The table in a {@linkplain Source#ofCompacted compacted topic}: a record replaces its key's row or deletes it. */
    @SuppressWarnings("unchecked") // Source.ofCompacted was given formats of these types.
    public static <K, V> Table<K, V> ofCompacted(Source<Entry<K, V>> entries, Duration history) {
        Format<?> declared = entries.spec().format();
        if (!(declared instanceof CompactedFormat<?, ?> format)) {
            throw new IllegalArgumentException(
                    "Topic '%s' has no format for its keys. Declare it with Source.ofCompacted."
                            .formatted(entries.topic()));
        }
        return new Table<>(
                (Class<K>) format.keys().type(), (Class<V>) format.values().type(), history, in -> {
                    Flow<Entry<K, V>> all = in.read(entries);
                    return new Feed(
                            all.map(entry -> new TableLookup.Edit(entry.key, entry.value, List.of(), false, true)),
                            all.filter(entry -> false));
                });
    }

    Class<K> keyType() {
        return keyType;
    }

    /** Adds the step, and before it those that read the table's topic into this layer. */
    Step.Port lookup(LayerBuilder layer, String name, Step.Input facts, boolean latest, TableLookup.Join join) {
        Feed flows = feed.apply(new Inputs(layer));
        Routing byKey = new Routing.ByKey(keyType, edit -> ((TableLookup.Edit) edit).key(), TableLookup.Edit.class);
        Routing toAll = new Routing.Broadcast(new ChangeType(rowType));
        return layer.stateful(
                name,
                List.of(facts, flows.edits().input(byKey), flows.truncations().input(toAll)),
                new TableLookup(rowType, historyMillis, latest, join));
    }

    private static <K, V> Table<K, V> ofChanges(
            Function<Inputs, Flow<Change<V>>> read,
            Class<V> rowType,
            Class<K> keyType,
            Function<? super V, @Nullable K> key,
            Duration history) {
        Edits<V> edits = new Edits<>(requireNonNull(key));
        return new Table<>(keyType, rowType, history, in -> {
            Flow<Change<V>> changes = read.apply(in);
            return new Feed(
                    changes.flatMap(edits::of), changes.filter(change -> change.kind() == Change.Kind.TRUNCATE));
        });
    }

    @SuppressWarnings("unchecked") // ofChanges was given this class.
    private static <V> Class<V> rowType(String topic, Type type) {
        if (type instanceof ChangeType changes) {
            return (Class<V>) changes.row();
        }
        throw new IllegalArgumentException(
                "The class of the rows in topic '%s' is not known. Declare it with ofChanges.".formatted(topic));
    }
}
