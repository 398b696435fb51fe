package dev.millrace.state.rocks;

import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.table.EntryMap;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The cached entries of a slice, and what is known of its other ones. */
final class CachedSlice<K, V> extends EntryMap<K, CachedEntry<K, V>> {
    final CachedTable<K, V> table;

    /** Whether it has no other entries. A complete slice is never empty, and any other is in the table's runs. */
    boolean complete;

    /** Whether the log, or RocksDB, may hold any of it. */
    boolean inLog;

    boolean onDisk;

    /** Every row before this key is cached, so a scan starts here, past the tombstones of rows already drained. */
    byte @Nullable [] resumeAt;

    /** How many tombstones have been written to RocksDB. */
    long deletes;

    /** Native lookups that found nothing, since the filter last grew. Negative while a filter is not worth trying. */
    long misses;

    @Nullable
    KeyFilter filter;

    /** A key that is known not to be on disk, which spares it a tombstone if it is put and soon removed. */
    @Nullable
    K missed;

    CachedSlice(CachedTable<K, V> table, long id, boolean onDisk) {
        super(id);
        this.table = table;
        this.onDisk = onDisk;
        inLog = onDisk;
        complete = !onDisk;
    }

    /** For a key that is not cached. */
    boolean mayHaveOnDisk(K key, int hash) {
        return !complete && (filter == null || !filter.excludes(hash)) && !key.equals(missed);
    }

    /** Notes a row that is about to be written. */
    void written(CachedEntry<K, V> entry) {
        missed = null;
        if (filter != null && !filter.contains(entry.hash)) {
            addToFilter(entry.hash);
        }
    }

    /** Notes a row that is no longer cached. */
    void evicted(ByteWriter rowKey) {
        if (complete
                || (resumeAt != null
                        && Arrays.compareUnsigned(rowKey.array(), 0, rowKey.size(), resumeAt, 0, resumeAt.length)
                                < 0)) {
            resumeAt = rowKey.toByteArray();
        }
        complete = false;
    }

    /** Returns whether the slice still has a filter. */
    boolean addToFilter(int hash) {
        if (filter != null && !filter.add(hash)) {
            // Many of its keys may have been removed since, so a new one may fit, but it must earn its cost first.
            long patience = Math.max(4 * filter.count(), 1 << 16);
            releaseFilter();
            misses = -patience;
        }
        return filter != null;
    }

    void releaseFilter() {
        if (filter != null) {
            filter.release();
            filter = null;
        }
    }

    /** Whether it saves enough work to be kept while none of its entries is cached. */
    boolean isWorthKeeping() {
        return filter != null || misses != 0 || deletes > 0;
    }
}
