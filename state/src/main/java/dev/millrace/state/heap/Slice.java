package dev.millrace.state.heap;

import dev.millrace.state.table.EntryMap;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The entries of one slice, and which of them have changed since the last barrier. */
final class Slice<K, V> extends EntryMap<K, Slice.Entry<K, V>> {
    static final class Entry<K, V> extends EntryMap.Node<K, Entry<K, V>> {
        /** Null once removed. */
        @Nullable
        V value;

        /** Whether it is in its slice's {@link Slice#changed} list. */
        boolean changed;

        /** Whether a checkpoint holds it, so that removing it needs a tombstone. */
        boolean stored;

        Entry(K key, int hash) {
            super(key, hash);
        }

        @Override
        protected @Nullable Object value() {
            return value;
        }
    }

    /** In the order of their first change, so a removed entry comes before a new one of the same key. */
    List<Entry<K, V>> changed = new ArrayList<>();

    /** Whether a checkpoint holds any of it. */
    boolean stored;

    boolean dropped;

    Slice(long id) {
        super(id);
    }

    /** Frees the entries at once, although the table's list of changed slices may hold the slice until the barrier. */
    void discard() {
        dropped = true;
        changed = List.of();
        clear();
    }

    Entry<K, V> findOrAdd(K key, int hash) {
        Entry<K, V> entry = find(key, hash);
        if (entry == null) {
            entry = new Entry<>(key, hash);
            add(entry);
        }
        return entry;
    }
}
