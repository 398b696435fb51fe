package dev.millrace.flink.internal.state;

import dev.millrace.state.codec.KeyGroups;
import dev.millrace.state.keyed.StateTable;
import dev.millrace.state.table.EntryMap;
import dev.millrace.state.table.SliceIndex;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.flink.util.Visitor;
import org.jspecify.annotations.Nullable;

/**
 * Live objects in front of a {@link StoredTable}. Changes are written back at a checkpoint or when the cache is emptied,
 * and removals at once, so an entry that comes and goes in between never reaches Flink.
 */
final class CachedTable<K, V> implements StateTable<K, V> {
    private static final class Entry<K, V> extends EntryMap.Node<K, Entry<K, V>> {
        final Slice<K, V> slice;
        V value;
        boolean changed;
        boolean mayBeStored;

        Entry(Slice<K, V> slice, K key, int hash, V value) {
            super(key, hash);
            this.slice = slice;
            this.value = value;
        }

        @Override
        protected @Nullable Object value() {
            return value;
        }
    }

    /** It exists while it has entries in the cache or groups in Flink. */
    private static final class Slice<K, V> extends EntryMap<K, Entry<K, V>> {
        final BitSet storedGroups = new BitSet();

        /** Those of the stored groups that a removal may have emptied. */
        final BitSet doubtfulGroups = new BitSet(0);

        boolean listed;
        boolean gone;

        Slice(long id) {
            super(id);
        }
    }

    private final StoredTable<K, V> stored;
    private final Runnable onGrowth;
    private final SliceIndex<Slice<K, V>> slices = new SliceIndex<>();
    private final List<Entry<K, V>> changed = new ArrayList<>();
    private final List<Slice<K, V>> cached = new ArrayList<>();
    private final List<Slice<K, V>> doubtful = new ArrayList<>();

    /** @param onGrowth is told of each entry that enters the cache */
    CachedTable(StoredTable<K, V> stored, int firstGroup, int endGroup, Runnable onGrowth) {
        this.stored = stored;
        this.onGrowth = onGrowth;
        for (int group = firstGroup; group < endGroup; group++) {
            for (long id : stored.slices(group)) {
                findOrAdd(id).storedGroups.set(group);
            }
        }
    }

    @Override
    public @Nullable V get(long id, K key, int hash) {
        Entry<K, V> entry = load(id, key, hash);
        return entry == null ? null : entry.value;
    }

    @Override
    public @Nullable V edit(long id, K key, int hash) {
        Entry<K, V> entry = load(id, key, hash);
        if (entry == null) {
            return null;
        }
        markChanged(entry);
        return entry.value;
    }

    @Override
    public void put(long id, K key, int hash, V value) {
        Slice<K, V> slice = findOrAdd(id);
        Entry<K, V> entry = slice.find(key, hash);
        if (entry == null) {
            entry = cache(slice, key, hash, value);
        }
        entry.value = value;
        markChanged(entry);
    }

    @Override
    public void remove(long id, K key, int hash) {
        Slice<K, V> slice = slices.find(id);
        if (slice == null) {
            return;
        }
        Entry<K, V> entry = slice.find(key, hash);
        if (entry != null) {
            remove(entry);
        } else {
            removeStored(slice, key, hash);
        }
        forgetIfEmpty(slice);
    }

    @Override
    public long firstSlice(long from) {
        for (Slice<K, V> slice; (slice = slices.ceiling(from)) != null; ) {
            if (slice.isEmpty()) {
                settle(slice);
            }
            if (!slice.gone) {
                return slice.id;
            }
        }
        return NO_SLICE;
    }

    @Override
    public int drain(long id, int limit, Visitor<K, V> visitor) {
        Slice<K, V> slice = slices.find(id);
        if (slice == null) {
            return 0;
        }
        int count = 0;
        for (; count < limit && !slice.isEmpty(); count++) {
            Entry<K, V> entry = slice.any();
            remove(entry);
            forgetIfEmpty(slice);
            visitor.visit(entry.key, entry.hash, entry.value);
        }
        while (count < limit && !slice.storedGroups.isEmpty()) {
            int group = slice.storedGroups.nextSetBit(0);
            List<StoredTable.Entry<K, V>> taken = stored.take(id, group, limit - count);
            count += taken.size();
            if (count < limit) {
                removeGroup(slice, group);
                forgetIfEmpty(slice);
            } else {
                doubt(slice, group);
            }
            taken.forEach(entry -> visitor.visit(entry.key(), entry.hash(), entry.value()));
        }
        return count;
    }

    @Override
    public void drop(long id) {
        Slice<K, V> slice = slices.find(id);
        if (slice != null) {
            slice.clear();
            for (int group : slice.storedGroups.stream().toArray()) {
                removeGroup(slice, group);
            }
            forgetIfEmpty(slice);
        }
    }

    void writeBack() {
        for (Entry<K, V> entry : changed) {
            Slice<K, V> slice = entry.slice;
            if (entry.changed && !slice.gone) {
                int group = KeyGroups.of(entry.hash);
                if (!slice.storedGroups.get(group)) {
                    stored.addSlice(slice.id, group);
                    slice.storedGroups.set(group);
                }
                stored.put(slice.id, entry.key, entry.hash, entry.value);
                slice.doubtfulGroups.clear(group);
                entry.changed = false;
                entry.mayBeStored = true;
            }
        }
        changed.clear();
        doubtful.forEach(this::settle);
        doubtful.clear();
    }

    /** Lets go of the entries and slices that have left the cache. Returns how many entries are in it. */
    int sweep() {
        changed.removeIf(entry -> !entry.changed || entry.slice.gone);
        cached.forEach(slice -> slice.listed = !slice.isEmpty());
        cached.removeIf(slice -> !slice.listed);
        return cached.stream().mapToInt(Slice::size).sum();
    }

    void empty() {
        writeBack();
        for (Slice<K, V> slice : cached) {
            slice.clear();
            slice.listed = false;
        }
        cached.clear();
    }

    private @Nullable Entry<K, V> load(long id, K key, int hash) {
        Slice<K, V> slice = slices.find(id);
        if (slice == null) {
            return null;
        }
        Entry<K, V> entry = slice.find(key, hash);
        if (entry != null || !slice.storedGroups.get(KeyGroups.of(hash))) {
            return entry;
        }
        V value = stored.get(id, key, hash);
        return value == null ? null : cache(slice, key, hash, value);
    }

    private Entry<K, V> cache(Slice<K, V> slice, K key, int hash, V value) {
        Entry<K, V> entry = new Entry<>(slice, key, hash, value);
        entry.mayBeStored = slice.storedGroups.get(KeyGroups.of(hash));
        slice.add(entry);
        if (!slice.listed) {
            slice.listed = true;
            cached.add(slice);
        }
        onGrowth.run();
        return entry;
    }

    private void markChanged(Entry<K, V> entry) {
        if (!entry.changed) {
            entry.changed = true;
            changed.add(entry);
        }
    }

    private void remove(Entry<K, V> entry) {
        entry.slice.unlink(entry);
        entry.changed = false;
        if (entry.mayBeStored) {
            removeStored(entry.slice, entry.key, entry.hash);
        }
    }

    private void removeStored(Slice<K, V> slice, K key, int hash) {
        if (slice.storedGroups.get(KeyGroups.of(hash))) {
            stored.remove(slice.id, key, hash);
            doubt(slice, KeyGroups.of(hash));
        }
    }

    private void doubt(Slice<K, V> slice, int group) {
        if (slice.doubtfulGroups.isEmpty()) {
            doubtful.add(slice);
        }
        slice.doubtfulGroups.set(group);
    }

    /** Asks Flink about the doubtful groups. */
    private void settle(Slice<K, V> slice) {
        for (int group : slice.doubtfulGroups.stream().toArray()) {
            if (stored.isEmpty(slice.id, group)) {
                removeGroup(slice, group);
            }
        }
        slice.doubtfulGroups.clear();
        forgetIfEmpty(slice);
    }

    private void removeGroup(Slice<K, V> slice, int group) {
        stored.removeSlice(slice.id, group);
        slice.storedGroups.clear(group);
        slice.doubtfulGroups.clear(group);
    }

    private Slice<K, V> findOrAdd(long id) {
        Slice<K, V> slice = slices.find(id);
        if (slice == null) {
            slice = new Slice<>(id);
            slices.add(slice);
        }
        return slice;
    }

    private void forgetIfEmpty(Slice<K, V> slice) {
        if (!slice.gone && slice.isEmpty() && slice.storedGroups.isEmpty()) {
            slice.gone = true;
            slices.remove(slice);
        }
    }
}
