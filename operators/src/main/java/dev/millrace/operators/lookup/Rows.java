package dev.millrace.operators.lookup;

import dev.millrace.operators.operator.Operator;
import dev.millrace.protocol.EventTime;
import dev.millrace.state.keyed.StateTable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One task's part of a table: the versions of each of its keys. Owned by that task.
 *
 * <p>All keys are in one slice. State cannot be scanned, so to be rid of the rows that a truncation ended, that slice is
 * drained into a new one, which is named by the truncation's time. Meanwhile a key is in either.
 */
final class Rows {
    private static final long FIRST_SLICE = -EventTime.LIMIT - 1;

    private final StateTable<Object, List<Version>> rows;

    /** The keys that will have something to prune, by the end of the span of time in which they changed. */
    private final StateTable<Object, Boolean> stale;

    private final Truncations truncations;
    private final long spanMillis;
    private final boolean keepsHistory;

    /** In ascending order. New keys go to the last, and the others are being drained. */
    private final List<Long> slices = new ArrayList<>();

    private long nextStale;

    Rows(
            StateTable<Object, List<Version>> rows,
            StateTable<Object, Boolean> stale,
            Truncations truncations,
            long spanMillis,
            boolean keepsHistory) {
        this.rows = rows;
        this.stale = stale;
        this.truncations = truncations;
        this.spanMillis = spanMillis;
        this.keepsHistory = keepsHistory;
        nextStale = stale.firstSlice(Long.MIN_VALUE);
        for (long slice = rows.firstSlice(FIRST_SLICE);
                slice != StateTable.NO_SLICE;
                slice = rows.firstSlice(slice + 1)) {
            slices.add(slice);
        }
        if (slices.isEmpty()) {
            slices.add(FIRST_SLICE);
        }
    }

    @Nullable
    Object get(Object key, int hash, long atMillis) {
        for (int i = 0; i < slices.size(); i++) {
            List<Version> versions = rows.get(slices.get(i), key, hash);
            if (versions != null) {
                return Versions.rowAt(versions, atMillis, truncations);
            }
        }
        return null;
    }

    void add(Object key, int hash, Version version, boolean logged) {
        List<Version> versions = null;
        for (int i = 0; i < slices.size() && versions == null; i++) {
            versions = rows.edit(slices.get(i), key, hash);
        }
        if (versions == null) {
            versions = new ArrayList<>(1);
            versions.add(version);
            rows.put(home(), key, hash, versions);
        } else {
            Versions.add(versions, version, logged);
        }
        if (!keepsHistory) {
            Versions.fold(versions, EventTime.END, truncations);
        }
        Version newest = versions.get(versions.size() - 1);
        if (versions.size() > 1 || newest.row() == null) {
            long changed = Math.max(newest.from().millis(), FIRST_SLICE);
            long due = changed - Math.floorMod(changed, spanMillis) + spanMillis - 1;
            stale.put(due, key, hash, true);
            nextStale = Math.min(nextStale, due);
        }
    }

    /** Forgets some of what no lookup at or after the horizon can see. Returns whether there is more. */
    boolean prune(long horizon) {
        long truncated = truncations.expire(horizon);
        if (truncated > home()) {
            slices.add(truncated);
        }
        int budget = Operator.STEP_ENTRIES;
        while (budget > 0 && nextStale <= horizon) {
            budget -= stale.drain(nextStale, budget, (key, hash, unused) -> prune(key, hash, horizon));
            nextStale = stale.firstSlice(nextStale);
        }
        while (budget > 0 && slices.size() > 1) {
            budget -= rows.drain(slices.get(0), budget, (key, hash, versions) -> {
                Versions.prune(versions, horizon, truncations);
                if (!versions.isEmpty()) {
                    rows.put(home(), key, hash, versions);
                }
            });
            if (budget > 0) {
                slices.remove(0);
            }
        }
        return budget == 0;
    }

    private void prune(Object key, int hash, long horizon) {
        for (long slice : slices) {
            List<Version> versions = rows.edit(slice, key, hash);
            if (versions != null) {
                Versions.prune(versions, horizon, truncations);
                if (versions.isEmpty()) {
                    rows.remove(slice, key, hash);
                }
                return;
            }
        }
    }

    private long home() {
        return slices.get(slices.size() - 1);
    }
}
