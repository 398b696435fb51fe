package dev.millrace.state.heap;

import static java.util.Objects.requireNonNull;

import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.checkpoint.Section;
import dev.millrace.state.checkpoint.SectionWriter;
import dev.millrace.state.codec.KeyGroups;
import dev.millrace.state.heap.Slice.Entry;
import dev.millrace.state.keyed.StateTable;
import dev.millrace.state.keyed.TableSpec;
import dev.millrace.state.table.SliceIndex;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A {@link StateTable} on the heap. An entry or slice that comes and goes between two barriers is never encoded. */
final class HeapTable<K, V> implements StateTable<K, V> {
    private final TableSpec<K, V> spec;
    private final SectionWriter sections;
    private final SliceIndex<Slice<K, V>> slices = new SliceIndex<>();
    private final List<Slice<K, V>> changedSlices = new ArrayList<>();
    private final Map<String, Section.Changes> restorers = new HashMap<>();
    private final ByteWriter keyBytes = new ByteWriter();
    private final ByteWriter valueBytes = new ByteWriter();
    private long entries;

    HeapTable(TableSpec<K, V> spec, SectionWriter sections) {
        this.spec = spec;
        this.sections = sections;
    }

    @Override
    public @Nullable V get(long id, K key, int hash) {
        Slice<K, V> slice = slices.find(id);
        Entry<K, V> entry = slice == null ? null : slice.find(key, hash);
        return entry == null ? null : entry.value;
    }

    @Override
    public @Nullable V edit(long id, K key, int hash) {
        Slice<K, V> slice = slices.find(id);
        Entry<K, V> entry = slice == null ? null : slice.find(key, hash);
        if (slice == null || entry == null) {
            return null;
        }
        markChanged(slice, entry);
        return entry.value;
    }

    @Override
    public void put(long id, K key, int hash, V value) {
        Slice<K, V> slice = findOrAdd(id);
        Entry<K, V> entry = findOrAdd(slice, key, hash);
        entry.value = value;
        markChanged(slice, entry);
    }

    @Override
    public void remove(long id, K key, int hash) {
        Slice<K, V> slice = slices.find(id);
        Entry<K, V> entry = slice == null ? null : slice.find(key, hash);
        if (slice != null && entry != null) {
            remove(slice, entry);
        }
    }

    @Override
    public void prefetch(int[] hashes, int count) {
        slices.prefetch(hashes, count);
    }

    @Override
    public long firstSlice(long from) {
        Slice<K, V> first = slices.ceiling(from);
        return first == null ? NO_SLICE : first.id;
    }

    @Override
    public int drain(long id, int limit, Visitor<K, V> visitor) {
        Slice<K, V> slice = slices.find(id);
        int count = 0;
        for (; slice != null && !slice.dropped && count < limit; count++) {
            Entry<K, V> entry = slice.any();
            V value = requireNonNull(entry.value);
            remove(slice, entry);
            visitor.visit(entry.key, entry.hash, value);
        }
        return count;
    }

    @Override
    public void drop(long id) {
        Slice<K, V> slice = slices.find(id);
        if (slice != null) {
            forget(slice);
            if (slice.stored) {
                // Written now, so it precedes the entries of a new slice of this id, which wait for the barrier.
                sections.drop(id);
            }
        }
    }

    long entries() {
        return entries;
    }

    List<Section> snapshot(boolean base) {
        if (base) {
            sections.take();
            slices.all().forEach(slice -> slice.forEach(entry -> write(slice, entry)));
        }
        for (Slice<K, V> slice : changedSlices) {
            for (Entry<K, V> entry : slice.changed) {
                entry.changed = false;
                if (!base) {
                    write(slice, entry);
                }
            }
            slice.changed = new ArrayList<>();
        }
        changedSlices.clear();
        return sections.take();
    }

    Section.Changes restorer(String storedSchema) {
        return restorers.computeIfAbsent(
                storedSchema, schema -> new Restorer(spec.values().readerFor(schema)));
    }

    private void write(Slice<K, V> slice, Entry<K, V> entry) {
        V value = entry.value;
        if (value == null && !entry.stored) {
            return;
        }
        spec.keys().write(entry.key, keyBytes.clear());
        if (value == null) {
            sections.remove(slice.id, entry.hash, keyBytes);
        } else {
            spec.values().write(value, valueBytes.clear());
            sections.put(slice.id, entry.hash, keyBytes, valueBytes);
            entry.stored = true;
            slice.stored = true;
        }
    }

    private void remove(Slice<K, V> slice, Entry<K, V> entry) {
        unlink(slice, entry);
        entry.value = null;
        if (slice.isEmpty()) {
            drop(slice.id);
        } else if (entry.stored) {
            markChanged(slice, entry);
        }
    }

    private void markChanged(Slice<K, V> slice, Entry<K, V> entry) {
        if (!entry.changed) {
            entry.changed = true;
            if (slice.changed.isEmpty()) {
                changedSlices.add(slice);
            }
            slice.changed.add(entry);
        }
    }

    private Slice<K, V> findOrAdd(long id) {
        Slice<K, V> slice = slices.find(id);
        if (slice == null) {
            slice = new Slice<>(id);
            slices.add(slice);
        }
        return slice;
    }

    /** The caller gives a new entry its value. */
    private Entry<K, V> findOrAdd(Slice<K, V> slice, K key, int hash) {
        Entry<K, V> entry = slice.findOrAdd(key, hash);
        if (entry.value == null) {
            entries++;
        }
        return entry;
    }

    private void unlink(Slice<K, V> slice, Entry<K, V> entry) {
        slice.unlink(entry);
        entries--;
    }

    private void forget(Slice<K, V> slice) {
        entries -= slice.size();
        slices.remove(slice);
        slice.discard();
    }

    /** Applies stored changes without marking them as new. */
    private final class Restorer implements Section.Changes {
        private final Function<ByteReader, V> readValue;

        Restorer(Function<ByteReader, V> readValue) {
            this.readValue = readValue;
        }

        @Override
        public void put(long id, int hash, ByteReader key, ByteReader value) {
            Slice<K, V> slice = findOrAdd(id);
            Entry<K, V> entry = findOrAdd(slice, spec.keys().read(key), hash);
            entry.value = readValue.apply(value);
            entry.stored = true;
            slice.stored = true;
        }

        @Override
        public void remove(long id, int hash, ByteReader key) {
            Slice<K, V> slice = slices.find(id);
            Entry<K, V> entry = slice == null ? null : slice.find(spec.keys().read(key), hash);
            if (slice != null && entry != null) {
                unlink(slice, entry);
                forgetIfEmpty(slice);
            }
        }

        @Override
        public void drop(long id, int firstGroup, int endGroup) {
            Slice<K, V> slice = slices.find(id);
            if (slice != null) {
                List<Entry<K, V>> dropped = new ArrayList<>();
                slice.forEach(entry -> {
                    if (KeyGroups.of(entry.hash) >= firstGroup && KeyGroups.of(entry.hash) < endGroup) {
                        dropped.add(entry);
                    }
                });
                dropped.forEach(entry -> unlink(slice, entry));
                forgetIfEmpty(slice);
            }
        }

        private void forgetIfEmpty(Slice<K, V> slice) {
            if (slice.isEmpty()) {
                forget(slice);
            }
        }
    }
}
