package dev.millrace.state.rocks;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A Bloom filter of the hashes that one slice has on disk. It answers a lookup of a new key, which is nearly every lookup
 * when deduplicating, without a native call. The slice's size is not known ahead, so the filter grows by adding larger
 * stages; all the bits of a hash lie in one word of a stage. Once it may grow no more, it errs ever more often.
 */
final class KeyFilter {
    private static final int FIRST_WORDS = 512;
    private static final int MOST_WORDS = 1 << 27;

    /** With this many, a stage passes about one absent hash in 200. */
    private static final int HASHES_PER_WORD = 4;

    /** With this many, it passes about half. */
    private static final int USELESS_HASHES_PER_WORD = 32;

    /** The key of the first row that has not been added yet, or null once all have. */
    byte @Nullable [] unread;

    private final ObjectCache budget;
    private long[][] stages = {};
    private long[] newest = {};
    private long inNewest;
    private long count;

    KeyFilter(ObjectCache budget, byte[] firstRow) {
        this.budget = budget;
        unread = firstRow;
    }

    /** Returns false if the filter is too full to be of use. It must then be released. */
    boolean add(int hash) {
        if (inNewest >= (long) newest.length * HASHES_PER_WORD) {
            grow();
            if (inNewest >= (long) newest.length * USELESS_HASHES_PER_WORD) {
                return false;
            }
        }
        long mixed = mix(hash);
        newest[index(mixed, newest)] |= bits(mixed);
        inNewest++;
        count++;
        return true;
    }

    /** Whether the slice certainly has no row with this hash. */
    boolean excludes(int hash) {
        return unread == null && !contains(hash);
    }

    boolean contains(int hash) {
        long mixed = mix(hash);
        long bits = bits(mixed);
        boolean found = false;
        // No early exit, so that the stages' cache misses overlap.
        for (long[] stage : stages) {
            found |= (stage[index(mixed, stage)] & bits) == bits;
        }
        return found;
    }

    long count() {
        return count;
    }

    void release() {
        for (long[] stage : stages) {
            budget.chargeFilter(-(long) stage.length * Long.BYTES);
        }
    }

    private void grow() {
        long wanted = Math.max(FIRST_WORDS, (long) newest.length * (stages.length < 4 ? 8 : 4));
        int words = (int) Math.min(Math.min(wanted, MOST_WORDS), budget.filterRoomBytes() / Long.BYTES);
        if (words > newest.length / 2) {
            budget.chargeFilter((long) words * Long.BYTES);
            newest = new long[words];
            inNewest = 0;
            stages = Arrays.copyOf(stages, stages.length + 1);
            stages[stages.length - 1] = newest;
        }
    }

    private static long mix(int hash) {
        long mixed = hash * 0x9E3779B97F4A7C15L;
        mixed = (mixed ^ (mixed >>> 32)) * 0xD6E8FEB86659FD93L;
        return mixed ^ (mixed >>> 32);
    }

    private static int index(long mixed, long[] stage) {
        return (int) (((mixed >>> 32) * stage.length) >>> 32);
    }

    private static long bits(long mixed) {
        return 1L << mixed | 1L << (mixed >>> 6) | 1L << (mixed >>> 12) | 1L << (mixed >>> 18);
    }
}
