package dev.millrace.operators.process;

import dev.millrace.state.keyed.StateTable;
import java.util.ArrayList;
import java.util.List;

/** A table whose slices are times at which something is due. It remembers the first, since asking a disk is slow. */
final class Slices<V> {
    record Entry<V>(Object key, int hash, V value) {}

    /** Few enough that little is put back when an operator's budget runs out. */
    private static final int TAKE_ENTRIES = 256;

    final StateTable<Object, V> table;
    private long first;

    Slices(StateTable<Object, V> table) {
        this.table = table;
        first = table.firstSlice(Long.MIN_VALUE);
    }

    /** No later than the first slice, which may have been emptied since; {@link StateTable#NO_SLICE} if there is none. */
    long first() {
        return first;
    }

    void put(long slice, Object key, int hash, V value) {
        table.put(slice, key, hash, value);
        first = Math.min(first, slice);
    }

    /** Removes some entries of the slice {@link #first()}. The caller may put any of them back. */
    List<Entry<V>> take() {
        List<Entry<V>> taken = new ArrayList<>();
        if (table.drain(first, TAKE_ENTRIES, (key, hash, value) -> taken.add(new Entry<>(key, hash, value)))
                < TAKE_ENTRIES) {
            first = table.firstSlice(first + 1);
        }
        return taken;
    }
}
