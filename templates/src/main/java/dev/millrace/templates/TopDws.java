package dev.millrace.templates;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.Flow;
import dev.millrace.api.Inputs;
import dev.millrace.api.Keyed;
import dev.millrace.api.Layer;
import dev.millrace.api.Measure;
import dev.millrace.api.Row;
import dev.millrace.api.Topic;
import dev.millrace.api.UpsertTopic;
import dev.millrace.api.Window;
import dev.millrace.api.Windows;
import java.util.ArrayList;
import java.util.List;

/**
 * One record for each window, with its highest keys. The layer is named after its output topic, and its stateful steps
 * are named {@code summary} and {@code top}. To rank rows that a {@link Dws} already computes, use its {@link Dws#derive}.
 *
 * @param <I> the fact
 * @param <K> the key
 * @param <O> the ranking
 */
public abstract class TopDws<I, K, O> implements Layer {
    private final Topic<I> facts;
    private final UpsertTopic<O> out;
    private final int size;

    /** @param size how many keys a ranking holds, at most 10,000 */
    protected TopDws(Topic<I> facts, UpsertTopic<O> out, int size) {
        this.facts = requireNonNull(facts);
        this.out = requireNonNull(out);
        this.size = size;
    }

    /** Chooses the key, after any filtering. */
    protected abstract Keyed<K, I> groupBy(Flow<I> facts);

    /** Tumbling, sliding or assigned windows of event time. */
    protected abstract Windows windows();

    /** What keys are ranked by. Return the constant that {@link #ranking} reads. */
    protected abstract Measure<? super I, ? extends Comparable<?>> rankBy();

    /**
     * The value to write for one window.
     *
     * @param rows highest first; of equal rows, the lower key comes first
     */
    protected abstract O ranking(Window window, List<Row<K>> rows);

    /** Override to show further figures beside the one that ranks. */
    protected List<Measure<? super I, ?>> otherMeasures() {
        return List.of();
    }

    @Override
    public String name() {
        return out.name();
    }

    @Override
    @SuppressWarnings("unchecked") // A measure's values are of one class, which compares with itself.
    public final void define(Inputs in) {
        var rankBy = (Measure<? super I, Comparable<Object>>) rankBy();
        List<Measure<? super I, ?>> measures = new ArrayList<>(otherMeasures());
        measures.add(0, rankBy);
        groupBy(in.read(facts))
                .aggregate("summary", windows(), measures)
                .top("top", size, rankBy)
                .writeTo(out, this::ranking);
    }
}
