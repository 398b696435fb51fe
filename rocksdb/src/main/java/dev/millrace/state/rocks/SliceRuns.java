package dev.millrace.state.rocks;

import static java.util.Objects.requireNonNull;

import dev.millrace.state.keyed.StateTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Runs of slice ids, outside which a table has nothing on disk. There can be more slices than memory could list, so
 * when the runs grow too many the nearest are joined: the set may hold an id wrongly, but never lacks one.
 */
final class SliceRuns {
    private static final int LIMIT = 1024;

    /** From each run's first id to its last. */
    private final NavigableMap<Long, Long> runs = new TreeMap<>();

    boolean contains(long id) {
        Map.Entry<Long, Long> run = runs.floorEntry(id);
        return run != null && id <= run.getValue();
    }

    /** The lowest id at or after {@code from}, or {@link StateTable#NO_SLICE}. */
    long ceiling(long from) {
        if (contains(from)) {
            return from;
        }
        Long first = runs.higherKey(from);
        return first == null ? StateTable.NO_SLICE : first;
    }

    /** The last id of the run that contains this one. */
    long endOfRun(long id) {
        return requireNonNull(runs.floorEntry(id)).getValue();
    }

    /** Both ends are included. */
    void add(long first, long last) {
        cut(first, last);
        long start = first > Long.MIN_VALUE && contains(first - 1) ? requireNonNull(runs.floorKey(first)) : first;
        Long following = last < Long.MAX_VALUE ? runs.remove(last + 1) : null;
        runs.put(start, following == null ? last : following);
        joinIfMany();
    }

    /** Both ends are included. */
    void remove(long first, long last) {
        cut(first, last);
        joinIfMany();
    }

    private void cut(long first, long last) {
        for (Map.Entry<Long, Long> run = runs.floorEntry(last);
                run != null && run.getValue() >= first;
                run = runs.floorEntry(last)) {
            long start = run.getKey();
            long end = run.getValue();
            runs.remove(start);
            if (end > last) {
                runs.put(last + 1, end);
            }
            if (start < first) {
                runs.put(start, first - 1);
            }
        }
    }

    /** Closes the narrower half of the gaps. */
    private void joinIfMany() {
        if (runs.size() <= LIMIT) {
            return;
        }
        record Gap(long after, long before) {}
        List<Gap> gaps = new ArrayList<>();
        Long end = null;
        for (Map.Entry<Long, Long> run : runs.entrySet()) {
            if (end != null) {
                gaps.add(new Gap(end, run.getKey()));
            }
            end = run.getValue();
        }
        gaps.sort((a, b) -> Long.compareUnsigned(a.before - a.after, b.before - b.after));
        for (Gap gap : gaps.subList(0, LIMIT / 2)) {
            runs.put(requireNonNull(runs.floorKey(gap.after)), requireNonNull(runs.remove(gap.before)));
        }
    }
}
