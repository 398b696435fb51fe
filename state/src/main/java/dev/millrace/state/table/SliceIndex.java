package dev.millrace.state.table;

import dev.millrace.state.keyed.StateTable;
import java.util.Collection;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A table's slices, in order. */
public final class SliceIndex<S extends EntryMap<?, ?>> {
    private static final int RECENT_BITS = 9;

    /** A smaller slice stays in the processor's cache by itself. */
    private static final int LARGE_ENTRIES = 1 << 13;

    private final NavigableMap<Long, S> slices = new TreeMap<>();

    /** Spares most lookups the tree, and a boxed key. */
    @SuppressWarnings("unchecked")
    private final @Nullable S[] recent = (S[]) new EntryMap<?, ?>[1 << RECENT_BITS];

    private @Nullable S large;

    @SuppressWarnings("UnusedVariable") // See EntryMap.prefetch.
    private int prefetched;

    public @Nullable S find(long id) {
        int index = recentIndex(id);
        S slice = recent[index];
        if (slice == null || slice.id != id) {
            slice = slices.get(id);
            if (slice != null) {
                recent[index] = slice;
            }
        }
        if (slice != null && slice.size() >= LARGE_ENTRIES && large != slice) {
            large = slice;
        }
        return slice;
    }

    /** As {@link StateTable#prefetch}, in the large slice that was last looked up. */
    public void prefetch(int[] hashes, int count) {
        if (large != null) {
            prefetched += large.prefetch(hashes, count);
        }
    }

    /** The lowest slice at or after {@code from}. */
    public @Nullable S ceiling(long from) {
        Map.Entry<Long, S> first = slices.ceilingEntry(from);
        return first == null ? null : first.getValue();
    }

    public void add(S slice) {
        slices.put(slice.id, slice);
    }

    public void remove(S slice) {
        slices.remove(slice.id);
        recent[recentIndex(slice.id)] = null;
        if (large == slice) {
            large = null;
        }
    }

    public Collection<S> all() {
        return slices.values();
    }

    private static int recentIndex(long id) {
        return (int) ((id * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - RECENT_BITS));
    }
}
