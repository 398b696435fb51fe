package dev.millrace.state.rocks;

/**
 * Finds out whether caching does a table any good. It does none if its entries are written out anyway and few are ever
 * looked at again, as when deduplicating. Keeping them then only makes the garbage collector copy them.
 */
final class Reuse {
    /** A read from the disk costs about as much as keeping this many entries. */
    private static final int ENTRIES_PER_READ = 8;

    private final int period;
    private int added;
    private int evicted;
    private long reused;
    private boolean rare;

    /** @param period how many new entries a verdict rests on */
    Reuse(int period) {
        this.period = period;
    }

    boolean isRare() {
        return rare;
    }

    /** An entry was wanted again, whether the cache or the disk had it. */
    void reused() {
        reused++;
    }

    void evicted() {
        evicted++;
    }

    /** Returns whether reuse has just become rare. */
    boolean added() {
        if (++added < period) {
            return false;
        }
        boolean was = rare;
        rare = evicted >= period / 2 && reused < period / ENTRIES_PER_READ;
        added = 0;
        evicted = 0;
        reused = 0;
        return rare && !was;
    }
}
