package dev.millrace.api;

import java.util.List;
import java.util.function.Consumer;

/**
 * Computes results from everything that two flows have in one key's window. Threads and {@link Reject} are as for
 * {@link WindowFunction}.
 *
 * <p>You implement this. Any method added later will have a default.
 *
 * @param <K> the type of the key
 * @param <L> the type of the left records
 * @param <R> the type of the right records
 * @param <O> the type of the results
 */
@FunctionalInterface
public interface CoGroupFunction<K, L, R, O> {
    /** Either list may be empty. Each is ordered as for {@link WindowFunction}. */
    void apply(K key, Window window, List<L> left, List<R> right, Consumer<O> out);
}
