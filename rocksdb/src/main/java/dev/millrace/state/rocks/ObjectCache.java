package dev.millrace.state.rocks;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the cached entries and the filters of one task's tables within a number of bytes. The oldest entry goes first,
 * unless it has been used since its last turn. Entries of a table whose {@link Reuse} is rare stay only briefly. Sizes
 * on the heap are estimated from encoded sizes. Owned by the task.
 */
final class ObjectCache {
    /** An entry, its places in the tables and lists, and the headers of a key and a value. */
    private static final int ENTRY_BYTES = 128;

    private static final int HEAP_BYTES_PER_ENCODED_BYTE = 4;

    /** The most that one eviction frees, which bounds its pause. */
    private static final long EVICTION_BYTES = 2 << 20;

    private final long limitBytes;

    private final int briefLimit;

    /** All three may hold entries that have gone. */
    private final ArrayDeque<CachedEntry<?, ?>> byAge = new ArrayDeque<>();

    private final ArrayDeque<CachedEntry<?, ?>> brief = new ArrayDeque<>();
    private final List<CachedEntry<?, ?>> changed = new ArrayList<>();
    private long usedBytes;
    private long filterBytes;
    private int entries;
    private int changesUntilSample;
    private @Nullable CachedEntry<?, ?> sample;

    ObjectCache(long limitBytes) {
        this.limitBytes = limitBytes;
        briefLimit = (int) Math.max(1, Math.min(limitBytes / ENTRY_BYTES / 32, 4096));
    }

    Reuse newReuse() {
        return new Reuse(16 * briefLimit);
    }

    static int weightOf(long encodedBytes) {
        return (int) Math.min(ENTRY_BYTES + HEAP_BYTES_PER_ENCODED_BYTE * encodedBytes, Integer.MAX_VALUE);
    }

    /** How much a scan may bring in beyond its first entry. */
    long readAheadBytes() {
        return Math.min(limitBytes / 16, 128 << 10);
    }

    void admit(CachedEntry<?, ?> entry, int weightBytes) {
        if (byAge.size() + brief.size() + changed.size() > 3L * entries + 1024) {
            byAge.removeIf(CachedEntry::isGone);
            brief.removeIf(CachedEntry::isGone);
            changed.removeIf(CachedEntry::isGone);
        }
        enqueue(entry);
        entries++;
        reweigh(entry, weightBytes);
    }

    /** Sorts the entries anew, once a table's reuse has become rare. */
    void requeue() {
        for (int left = byAge.size(); left > 0; left--) {
            enqueue(byAge.remove());
        }
    }

    void release(CachedEntry<?, ?> entry) {
        entry.value = null;
        entries--;
        usedBytes -= entry.weightBytes;
    }

    void reweigh(CachedEntry<?, ?> entry, int weightBytes) {
        usedBytes += (long) weightBytes - entry.weightBytes;
        entry.weightBytes = weightBytes;
    }

    void markChanged(CachedEntry<?, ?> entry) {
        if (!entry.changed) {
            entry.changed = true;
            entry.dirty = true;
            changed.add(entry);
        }
        if (--changesUntilSample < 0) {
            sample = entry;
        }
    }

    void charge(long bytes) {
        usedBytes += bytes;
    }

    long filterRoomBytes() {
        return limitBytes / 2 - filterBytes;
    }

    void chargeFilter(long bytes) {
        filterBytes += bytes;
        usedBytes += bytes;
    }

    void trim() {
        if (sample != null) {
            // Values grow in place between barriers. The larger the sample, the longer until the next.
            changesUntilSample = sample.isGone() ? 0 : 64 + sample.weigh() / 16;
            sample = null;
        }
        // A few at a time, so that a full cache empties without a pause.
        for (int turns = 0; turns < 4 && brief.size() > briefLimit; turns++) {
            takeTurn(brief.remove());
        }
        if (usedBytes > limitBytes) {
            evictDownTo(limitBytes - Math.min(limitBytes / 8, EVICTION_BYTES));
        }
    }

    /** Writes every change to the log, and for a base to RocksDB as well. */
    void save(boolean base) {
        if (base) {
            save(byAge, true);
            save(brief, true);
        } else {
            save(changed, false);
        }
        changed.clear();
    }

    private static void save(Collection<CachedEntry<?, ?>> entries, boolean toDisk) {
        for (CachedEntry<?, ?> entry : entries) {
            if (!entry.isGone()) {
                entry.save(toDisk);
            }
        }
    }

    private void evictDownTo(long targetBytes) {
        while (usedBytes > targetBytes && entries > 1) {
            takeTurn(byAge.isEmpty() || brief.size() > briefLimit ? brief.remove() : byAge.remove());
        }
    }

    private void takeTurn(CachedEntry<?, ?> entry) {
        if (entry.isGone()) {
            return;
        }
        if (entry.used) {
            entry.used = false;
            enqueue(entry);
        } else {
            entry.evict();
        }
    }

    private void enqueue(CachedEntry<?, ?> entry) {
        (entry.slice.table.reuse.isRare() ? brief : byAge).add(entry);
    }
}
