package dev.millrace.operators.match;

import static java.util.Objects.requireNonNull;

import dev.millrace.state.keyed.StateTable;
import org.jspecify.annotations.Nullable;

/**
 * A table whose slices are equal spans of event time, so that it expires by dropping them. It knows the range of slices
 * that are in use, and does not ask the table about others. Owned by one task.
 */
final class TimeSlices<K, V> {
    private static final int DROPS_PER_STEP = 16;

    private final StateTable<K, V> table;
    private final long widthMillis;
    private long first;
    private long last;

    TimeSlices(StateTable<K, V> table, long widthMillis) {
        this.table = table;
        this.widthMillis = widthMillis;
        first = table.firstSlice(Long.MIN_VALUE);
        // Finding the true last would walk every slice, and a disk backend reads ahead at each.
        last = first == StateTable.NO_SLICE ? Long.MIN_VALUE : Long.MAX_VALUE;
    }

    long sliceOf(long time) {
        return Math.floorDiv(time, widthMillis);
    }

    long startOf(long slice) {
        return slice * widthMillis;
    }

    @Nullable
    V get(long slice, K key, int hash) {
        return slice < first || slice > last ? null : table.get(slice, key, hash);
    }

    /** For an entry that is known to exist. */
    V edit(long slice, K key, int hash) {
        return requireNonNull(table.edit(slice, key, hash));
    }

    void put(long slice, K key, int hash, V value) {
        table.put(slice, key, hash, value);
        first = Math.min(first, slice);
        last = Math.max(last, slice);
    }

    /** Drops some slices whose every time is {@code keepMillis} or more behind the watermark. Returns whether that was all. */
    boolean expire(long watermark, long keepMillis) {
        for (int drops = 0; first != StateTable.NO_SLICE && startOf(first + 1) - 1 + keepMillis <= watermark; drops++) {
            if (drops == DROPS_PER_STEP) {
                return false;
            }
            table.drop(first);
            first = table.firstSlice(first + 1);
        }
        return true;
    }
}
