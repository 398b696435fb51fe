package dev.millrace.operators.window;

import dev.millrace.protocol.EventTime;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.codec.Codecs;
import dev.millrace.state.keyed.StateTable;
import dev.millrace.state.keyed.TableSpec;
import org.jspecify.annotations.Nullable;

/**
 * A table whose slices are the times at which their entries fall due. It remembers a time before which nothing is, so
 * that asking what is due seldom reaches the table. Owned by one task.
 */
final class Agenda<K, V> {
    static final long NEVER = StateTable.NO_SLICE;

    private final StateTable<K, V> table;
    private long earliest;

    Agenda(StateTable<K, V> table) {
        this.table = table;
        earliest = table.firstSlice(Long.MIN_VALUE);
    }

    /** A table of timers, which have no value. */
    static <K> TableSpec<K, Boolean> timers(String name, Codec<K> keys) {
        return new TableSpec<>(name, keys, Codecs.forValue(Boolean.class));
    }

    @Nullable
    V edit(long time, K key, int hash) {
        return table.edit(time, key, hash);
    }

    void put(long time, K key, int hash, V value) {
        table.put(time, key, hash, value);
        earliest = Math.min(earliest, time);
    }

    void remove(long time, K key, int hash) {
        table.remove(time, key, hash);
    }

    /** Nothing is due before this. */
    long earliest() {
        return earliest;
    }

    /** The first time with an entry, if it is at most {@code limit}; otherwise {@link #NEVER}. */
    long firstUpTo(long limit) {
        if (earliest <= limit && earliest != NEVER) {
            earliest = table.firstSlice(earliest);
        }
        return earliest <= limit ? earliest : NEVER;
    }

    /** As {@link #firstUpTo}, where times are the ends of windows, which are due once their last millisecond is. */
    long firstEndDueAt(long watermark) {
        return firstUpTo(watermark == EventTime.END ? watermark : watermark + 1);
    }

    /** As {@link StateTable#drain}. */
    int drain(long time, int limit, StateTable.Visitor<K, V> visitor) {
        return table.drain(time, limit, visitor);
    }
}
