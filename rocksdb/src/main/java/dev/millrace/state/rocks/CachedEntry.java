package dev.millrace.state.rocks;

import dev.millrace.state.table.EntryMap;
import org.jspecify.annotations.Nullable;

/** An entry that is on the heap. A removed one leaves the cache at once; its tombstones are written there and then. */
final class CachedEntry<K, V> extends EntryMap.Node<K, CachedEntry<K, V>> {
    final CachedSlice<K, V> slice;

    /** Null once it has left the cache. */
    @Nullable
    V value;

    /** What the cache has been charged for it. */
    int weightBytes;

    /** Newer than the checkpoints' log. */
    boolean changed;

    /** Newer than RocksDB. */
    boolean dirty;

    /** The log, or RocksDB, may hold the key, so that removing it needs a tombstone there. */
    boolean inLog;

    boolean onDisk;

    /** Looked up since eviction last came by. */
    boolean used;

    CachedEntry(CachedSlice<K, V> slice, K key, int hash, V value, boolean stored) {
        super(key, hash);
        this.slice = slice;
        this.value = value;
        inLog = stored;
        onDisk = stored;
    }

    @Override
    protected @Nullable Object value() {
        return value;
    }

    boolean isGone() {
        return value == null;
    }

    void save(boolean toDisk) {
        slice.table.save(this, toDisk);
    }

    void evict() {
        slice.table.evict(this);
    }

    int weigh() {
        return slice.table.weigh(this);
    }
}
