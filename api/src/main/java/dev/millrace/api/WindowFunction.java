package dev.millrace.api;

import java.util.List;
import java.util.function.Consumer;

/**
 * Computes results from everything in one key's window, at each firing. The results are emitted once it has returned,
 * so a {@link Reject} gives none of them, and one dead letter that names the key and window. One instance serves every
 * thread.
 *
 * <p>You implement this. Any method added later will have a default.
 *
 * @param <K> the type of the key
 * @param <T> the type of the records
 * @param <O> the type of the results
 */
@FunctionalInterface
public interface WindowFunction<K, T, O> {
    /** The values are in event-time order, with ties broken by topic, partition and offset. They must not be changed. */
    void apply(K key, Window window, List<T> values, Consumer<O> out);
}
