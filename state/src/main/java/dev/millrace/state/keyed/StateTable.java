package dev.millrace.state.keyed;

import org.jspecify.annotations.Nullable;

/**
 * A map from slice and key to value. A slice is usually a span or instant of time: slices are ordered, and one can be
 * drained or dropped whole, which is how windows fire and state expires. There is no other scan. Owned by one task.
 *
 * <p>Keys must be equal exactly when their encodings are. {@code hash} must be the same for equal keys, and its key group
 * must be one of the task's. Values are live objects. One that is returned or put may be used until the operator returns
 * to its task; after that a backend may evict it.
 */
public interface StateTable<K, V> {
    long NO_SLICE = Long.MAX_VALUE;

    /** The value, which the caller must not change. */
    @Nullable
    V get(long slice, K key, int hash);

    /** The value, marked as changed so that the caller may change it in place. */
    @Nullable
    V edit(long slice, K key, int hash);

    /** The caller may go on changing the value in place, as after {@link #edit}. */
    void put(long slice, K key, int hash, V value);

    void remove(long slice, K key, int hash);

    /** The lowest slice at or after {@code from} that has an entry, or {@link #NO_SLICE}. */
    long firstSlice(long from);

    /**
     * Removes up to {@code limit} entries of the slice, in no defined order, and gives them away. The visitor may use any
     * table, but for this slice of this one. Returns how many; fewer than the limit means that the slice is now empty.
     */
    int drain(long slice, int limit, Visitor<K, V> visitor);

    /** Removes every entry of the slice without reading them. */
    void drop(long slice);

    /** A hint that the keys of the first {@code count} hashes are about to be looked up. It changes nothing. */
    default void prefetch(int[] hashes, int count) {}

    interface Visitor<K, V> {
        void visit(K key, int hash, V value);
    }
}
