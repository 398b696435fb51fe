package dev.millrace.api;

/**
 * The measures of one key in one window. Immutable. Millrace implements this, and may add methods.
 *
 * @param <K> the type of the key
 */
public interface Row<K> {
    K key();

    Window window();

    /**
     * The measure's figure, which covers all of the row's records unless {@link #isComplete} says otherwise. Only then can it
     * be null, in the one case that is described there.
     *
     * @throws IllegalArgumentException if the measure is not one of this aggregation's
     */
    <V> V get(Measure<?, V> measure);

    /**
     * False if an upgrade added the measure when this key and window already had records. Its figure then covers only
     * the later ones. With none of those it is zero or false, or <b>null</b> if it is of any other type.
     * Also false if an upgrade started the whole step empty, and the window reaches back to what had been read by then.
     *
     * @throws IllegalArgumentException if the measure is not one of this aggregation's
     */
    boolean isComplete(Measure<?, ?> measure);
}
