package dev.millrace.templates;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.Flow;
import dev.millrace.api.Inputs;
import dev.millrace.api.Keyed;
import dev.millrace.api.Layer;
import dev.millrace.api.Measure;
import dev.millrace.api.Results;
import dev.millrace.api.Row;
import dev.millrace.api.Topic;
import dev.millrace.api.UpsertTopic;
import dev.millrace.api.Windows;
import java.util.List;
import java.util.function.Function;

/**
 * The summary layer, which reads like {@code GROUP BY}: a key, windows, measures, and the row to write. The layer is
 * named after its output topic, and its stateful step is named {@code summary}.
 *
 * @param <I> the fact
 * @param <K> the key
 * @param <O> the summary row
 */
public abstract class Dws<I, K, O> implements Layer {
    private final Function<Inputs, Flow<I>> facts;
    private final UpsertTopic<O> out;

    protected Dws(Topic<I> facts, UpsertTopic<O> out) {
        this(in -> in.read(facts), out);
        requireNonNull(facts);
    }

    Dws(Function<Inputs, Flow<I>> facts, UpsertTopic<O> out) {
        this.facts = facts;
        this.out = requireNonNull(out);
    }

    /** Chooses the key, after any filtering. */
    protected abstract Keyed<K, I> groupBy(Flow<I> facts);

    /** The windows in which each key's facts are added up. */
    protected abstract Windows windows();

    /** The figures of a row. Return the constants that {@link #row} reads. */
    protected abstract List<Measure<? super I, ?>> measures();

    /** The value to write, each time that a key's window fires. */
    protected abstract O row(Row<K> row);

    /** Override to write further topics from the same results. */
    protected void derive(Results<K> results) {}

    @Override
    public String name() {
        return out.name();
    }

    @Override
    public final void define(Inputs in) {
        Results<K> results = groupBy(facts.apply(in)).aggregate("summary", windows(), measures());
        results.writeTo(out, this::row);
        derive(results);
    }
}
