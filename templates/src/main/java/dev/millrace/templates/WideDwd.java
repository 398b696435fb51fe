package dev.millrace.templates;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.Flow;
import dev.millrace.api.Inputs;
import dev.millrace.api.Table;
import dev.millrace.api.Topic;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Widens each fact by a dimension's row. Fill in {@link #key} and {@link #widen}. Its stateful step is a {@link
 * Flow#lookup} named {@code dimension}. For several dimensions with no topic in between, chain lookups in a {@link Dwd}.
 *
 * @param <I> the fact
 * @param <K> the dimension's key
 * @param <V> the dimension's row
 * @param <O> the wide fact
 */
public abstract class WideDwd<I, K, V, O> extends Dwd<O> {
    private final Topic<I> facts;
    private final Table<K, V> dimension;

    protected WideDwd(Topic<I> facts, Table<K, V> dimension, Topic<O> out) {
        super(out);
        this.facts = requireNonNull(facts);
        this.dimension = requireNonNull(dimension);
    }

    /** The key of the fact's row, or null if it refers to none. */
    protected abstract @Nullable K key(I fact);

    /**
     * The wide fact.
     *
     * @param row empty if the table has none for the key
     */
    protected abstract O widen(I fact, Optional<V> row);

    @Override
    protected final Flow<O> facts(Inputs in) {
        return in.read(facts).lookup("dimension", dimension, this::key, this::widen);
    }
}
