package dev.millrace.state.rocks;

import static java.util.Objects.requireNonNull;

import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.checkpoint.SectionWriter;
import dev.millrace.state.keyed.StateTable;
import dev.millrace.state.keyed.TableSpec;
import dev.millrace.state.table.SliceIndex;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A {@link StateTable} whose entries are in the cache, on disk, or both; the cache has the newer. Whatever is written to
 * the disk has been written to the log first. An entry or slice that comes and goes in the cache never reaches the disk,
 * and one that does so between two barriers is never encoded.
 */
final class CachedTable<K, V> implements StateTable<K, V> {
    private static final int SLICE_BYTES = 192;
    private static final int EMPTY_SLICES_KEPT = 128;

    /** A filter is built by scanning its slice, a few rows for each lookup that it would have saved. */
    private static final int MISSES_PER_SCAN = 64;

    private static final int ROWS_PER_SCAN = 1024;

    final DiskTable disk;
    final SectionWriter log;
    final Reuse reuse;

    private final TableSpec<K, V> spec;
    private final ObjectCache cache;
    private final SliceIndex<CachedSlice<K, V>> slices = new SliceIndex<>();

    /** Slices that were kept when their last cached entry went, least recently first. */
    private final Set<CachedSlice<K, V>> kept = new LinkedHashSet<>();

    private final ByteWriter keyBytes = new ByteWriter();
    private final ByteWriter valueBytes = new ByteWriter();

    /** A moving average, which stands for the weight of an entry that has not been encoded yet. */
    private int usualWeightBytes = ObjectCache.weightOf(0);

    CachedTable(TableSpec<K, V> spec, DiskTable disk, SectionWriter log, ObjectCache cache) {
        this.spec = spec;
        this.disk = disk;
        this.log = log;
        this.cache = cache;
        reuse = cache.newReuse();
    }

    @Override
    public @Nullable V get(long id, K key, int hash) {
        CachedEntry<K, V> entry = lookUp(id, key, hash);
        return entry == null ? null : entry.value;
    }

    @Override
    public @Nullable V edit(long id, K key, int hash) {
        CachedEntry<K, V> entry = lookUp(id, key, hash);
        if (entry == null) {
            return null;
        }
        cache.markChanged(entry);
        return entry.value;
    }

    @Override
    public void put(long id, K key, int hash, V value) {
        CachedSlice<K, V> slice = findOrAdd(id);
        CachedEntry<K, V> entry = slice.find(key, hash);
        if (entry == null) {
            entry = admit(new CachedEntry<>(slice, key, hash, value, slice.mayHaveOnDisk(key, hash)), usualWeightBytes);
            if (reuse.added()) {
                cache.requeue();
            }
        } else {
            reuse.reused();
            entry.value = value;
            entry.used = true;
        }
        cache.markChanged(entry);
    }

    @Override
    public void remove(long id, K key, int hash) {
        CachedSlice<K, V> slice = slices.find(id);
        CachedEntry<K, V> entry = slice == null ? null : slice.find(key, hash);
        if (entry != null) {
            remove(entry);
        } else if (slice == null ? disk.slices.contains(id) : slice.mayHaveOnDisk(key, hash)) {
            log.remove(id, hash, encode(key));
            disk.delete(id, keyBytes, hash);
        }
    }

    @Override
    public void prefetch(int[] hashes, int count) {
        slices.prefetch(hashes, count);
    }

    @Override
    public long firstSlice(long from) {
        for (long next = from; ; ) {
            CachedSlice<K, V> cached = slices.ceiling(next);
            long stored = disk.slices.ceiling(next);
            if (cached != null && cached.id <= stored && !cached.isEmpty()) {
                return cached.id;
            }
            if (stored == NO_SLICE || occupied(stored) != null) {
                return stored;
            }
            next = stored + 1;
        }
    }

    @Override
    public int drain(long id, int limit, Visitor<K, V> visitor) {
        int count = 0;
        for (CachedSlice<K, V> slice; count < limit && (slice = occupied(id)) != null; count++) {
            CachedEntry<K, V> entry = slice.any();
            V value = requireNonNull(entry.value);
            remove(entry);
            visitor.visit(entry.key, entry.hash, value);
        }
        return count;
    }

    @Override
    public void drop(long id) {
        CachedSlice<K, V> slice = slices.find(id);
        boolean onDisk = slice == null ? disk.slices.contains(id) : slice.onDisk;
        if (onDisk || (slice != null && slice.inLog)) {
            log.drop(id);
        }
        if (slice != null) {
            slice.forEach(cache::release);
            slice.clear();
            forget(slice);
        }
        if (onDisk) {
            disk.deleteSlice(id);
        }
    }

    /** Brings the log up to date with the entry, and the disk too if asked. */
    void save(CachedEntry<K, V> entry, boolean toDisk) {
        boolean write = toDisk && entry.dirty;
        if (!entry.changed && !write) {
            return;
        }
        CachedSlice<K, V> slice = entry.slice;
        weigh(entry);
        if (entry.changed) {
            log.put(slice.id, entry.hash, keyBytes, valueBytes);
            entry.changed = false;
            entry.inLog = true;
            slice.inLog = true;
        }
        if (write) {
            if (!slice.onDisk) {
                disk.include(slice.id);
                slice.onDisk = true;
            }
            slice.written(entry);
            disk.put(slice.id, keyBytes, entry.hash, valueBytes);
            entry.dirty = false;
            entry.onDisk = true;
        }
    }

    void evict(CachedEntry<K, V> entry) {
        reuse.evicted();
        if (entry.dirty) {
            save(entry, true);
        } else {
            encode(entry.key);
        }
        entry.slice.evicted(disk.rowKey(entry.slice.id, keyBytes));
        release(entry);
    }

    /** Encodes the entry into the two buffers, corrects its weight and returns that. */
    int weigh(CachedEntry<K, V> entry) {
        encode(entry.key);
        spec.values().write(requireNonNull(entry.value), valueBytes.clear());
        int weightBytes = ObjectCache.weightOf((long) keyBytes.size() + valueBytes.size());
        usualWeightBytes += (weightBytes - usualWeightBytes) / 4;
        cache.reweigh(entry, weightBytes);
        return weightBytes;
    }

    private @Nullable CachedEntry<K, V> lookUp(long id, K key, int hash) {
        CachedSlice<K, V> slice = slices.find(id);
        if (slice == null) {
            return disk.slices.contains(id) ? read(findOrAdd(id), key, hash) : null;
        }
        CachedEntry<K, V> entry = slice.find(key, hash);
        if (entry != null) {
            reuse.reused();
            entry.used = true;
            return entry;
        }
        return slice.mayHaveOnDisk(key, hash) ? read(slice, key, hash) : null;
    }

    private @Nullable CachedEntry<K, V> read(CachedSlice<K, V> slice, K key, int hash) {
        byte[] stored = disk.get(slice.id, encode(key), hash);
        if (stored != null) {
            reuse.reused();
            return admit(slice, key, keyBytes.size(), stored);
        }
        slice.missed = key;
        if (++slice.misses >= MISSES_PER_SCAN) {
            slice.misses = 1;
            buildFilter(slice);
        }
        settleIfEmpty(slice);
        return null;
    }

    private void buildFilter(CachedSlice<K, V> slice) {
        KeyFilter filter = slice.filter != null ? slice.filter : new KeyFilter(cache, disk.start(slice.id));
        slice.filter = filter;
        if (filter.unread == null) {
            return;
        }
        try (Database.Scan scan = disk.scan(filter.unread, slice.id)) {
            for (int rows = 0; scan.next(); rows++) {
                if (rows == ROWS_PER_SCAN) {
                    filter.unread = scan.key();
                    return;
                }
                if (!slice.addToFilter(scan.hash())) {
                    return;
                }
            }
            filter.unread = null;
        }
    }

    /** The slice with at least one entry in the cache, or null if it has none anywhere. */
    private @Nullable CachedSlice<K, V> occupied(long id) {
        CachedSlice<K, V> slice = slices.find(id);
        if (slice == null ? disk.slices.contains(id) : slice.isEmpty()) {
            load(id, slice == null || slice.resumeAt == null ? disk.start(id) : slice.resumeAt);
            return slices.find(id);
        }
        return slice;
    }

    /**
     * Caches the rows that come next. It reads on into later slices, so that many small ones share a seek, and notes the
     * gaps between them, so that no tombstone is crossed twice.
     */
    private void load(long firstId, byte[] from) {
        long lastId = disk.slices.endOfRun(firstId);
        long current = firstId;
        long roomBytes = cache.readAheadBytes();
        try (Database.Scan scan = disk.scan(from, lastId)) {
            while (scan.next()) {
                byte[] rowKey = scan.key();
                long id = DiskTable.sliceOf(rowKey);
                if (id != current) {
                    passed(current, id - 1);
                    current = id;
                }
                if (roomBytes < 0) {
                    CachedSlice<K, V> unfinished = slices.find(id);
                    if (unfinished != null) {
                        unfinished.resumeAt = rowKey;
                    }
                    return;
                }
                CachedSlice<K, V> slice = findOrAdd(id);
                ByteReader encodedKey = DiskTable.keyOf(rowKey);
                int keyLength = encodedKey.remaining();
                K key = spec.keys().read(encodedKey);
                byte[] stored = scan.value();
                if (slice.find(key, new ByteReader(stored).readInt()) == null) {
                    admit(slice, key, keyLength, stored);
                }
                roomBytes -= ObjectCache.weightOf((long) keyLength + stored.length);
            }
        }
        passed(current, lastId);
    }

    /** A scan has cached the last rows of the first slice, and found none in the others. */
    private void passed(long firstId, long lastId) {
        CachedSlice<K, V> slice = slices.ceiling(firstId);
        if (slice == null || slice.id != firstId) {
            disk.slices.remove(firstId, lastId);
        } else if (firstId < lastId) {
            disk.slices.remove(firstId + 1, lastId);
        }
        while (slice != null && slice.id <= lastId) {
            slice.onDisk &= slice.id == firstId;
            slice.complete = true;
            slice.releaseFilter();
            settleIfEmpty(slice);
            slice = slice.id == lastId ? null : slices.ceiling(slice.id + 1);
        }
    }

    private CachedEntry<K, V> admit(CachedSlice<K, V> slice, K key, int keyLength, byte[] stored) {
        ByteReader in = new ByteReader(stored);
        int hash = in.readInt();
        int weightBytes = ObjectCache.weightOf((long) keyLength + in.remaining());
        return admit(new CachedEntry<>(slice, key, hash, spec.values().read(in), true), weightBytes);
    }

    private CachedEntry<K, V> admit(CachedEntry<K, V> entry, int weightBytes) {
        entry.slice.add(entry);
        cache.admit(entry, weightBytes);
        return entry;
    }

    private void remove(CachedEntry<K, V> entry) {
        reuse.reused();
        CachedSlice<K, V> slice = entry.slice;
        if (entry.inLog) {
            log.remove(slice.id, entry.hash, encode(entry.key));
            if (entry.onDisk) {
                disk.delete(slice.id, keyBytes, entry.hash);
                slice.deletes++;
            }
        }
        release(entry);
    }

    private void release(CachedEntry<K, V> entry) {
        entry.slice.unlink(entry);
        cache.release(entry);
        settleIfEmpty(entry.slice);
    }

    private void settleIfEmpty(CachedSlice<K, V> slice) {
        if (!slice.isEmpty()) {
            return;
        }
        if (!slice.complete && slice.isWorthKeeping()) {
            keep(slice);
            return;
        }
        forget(slice);
        if (slice.complete && slice.deletes > DiskTable.FEW_ROWS) {
            // Its rows are deleted already, but this frees their files.
            // A base under way could lose their tombstones with those files, and keep older rows. The log must say so
            // too.
            log.drop(slice.id);
            disk.deleteLargeSlice(slice.id);
        } else if (slice.complete && slice.onDisk) {
            disk.slices.remove(slice.id, slice.id);
        }
    }

    private void keep(CachedSlice<K, V> slice) {
        kept.remove(slice);
        kept.add(slice);
        if (kept.size() > EMPTY_SLICES_KEPT) {
            CachedSlice<K, V> oldest = kept.iterator().next();
            kept.remove(oldest);
            if (oldest.isEmpty()) {
                forget(oldest);
            }
        }
    }

    private CachedSlice<K, V> findOrAdd(long id) {
        CachedSlice<K, V> slice = slices.find(id);
        if (slice == null) {
            slice = new CachedSlice<>(this, id, disk.slices.contains(id));
            slices.add(slice);
            cache.charge(SLICE_BYTES);
        }
        return slice;
    }

    private void forget(CachedSlice<K, V> slice) {
        slices.remove(slice);
        if (!kept.isEmpty()) {
            kept.remove(slice);
        }
        slice.releaseFilter();
        cache.charge(-SLICE_BYTES);
    }

    private ByteWriter encode(K key) {
        spec.keys().write(key, keyBytes.clear());
        return keyBytes;
    }
}
