package dev.millrace.operators.window;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.MeasureSpec;
import dev.millrace.operators.measure.Accumulator;
import dev.millrace.operators.measure.Measures;
import dev.millrace.state.keyed.StateTable;
import java.util.List;

/**
 * Keeps the panes of every {@link Run}, in the slices of their last windows, and combines them. An upgrade of the measures
 * can change the method, so every method works off a front stack that it finds. Owned by one task.
 */
final class RunTotals {
    enum Method {
        /** The run's total is that of all its panes, and a pane that leaves is subtracted. */
        DEDUCTING,

        /**
         * A pane on the front stack includes all later ones on that stack, and the run's total is that of the other
         * panes. A row takes a constant number of merges on average.
         */
        STACKING,

        /** Each row merges all panes. For accumulators that grow, of which a stack would hold many copies. */
        MERGING;

        static Method of(Measures measures, List<MeasureSpec> specs) {
            if (measures.canDeduct()) {
                return DEDUCTING;
            }
            return specs.stream().map(MeasureSpec::calculation).allMatch(Method::staysSmall) ? STACKING : MERGING;
        }

        private static boolean staysSmall(MeasureSpec.Calculation calculation) {
            return calculation instanceof MeasureSpec.Count
                    || calculation instanceof MeasureSpec.OfLongs
                    || calculation instanceof MeasureSpec.OfDoubles
                    || calculation instanceof MeasureSpec.SumDecimal
                    || calculation instanceof MeasureSpec.Pick;
        }
    }

    private final Measures measures;
    private final Method method;
    private final StateTable<Object, Accumulator> panes;
    private long droppedBefore = Long.MIN_VALUE;
    private int merges;

    RunTotals(Measures measures, Method method, StateTable<Object, Accumulator> panes) {
        this.measures = measures;
        this.method = method;
        this.panes = panes;
    }

    /** Takes the accumulator over. */
    void enter(Object key, int hash, Run run, long lastEnd, Accumulator pane) {
        run.stale |= method == Method.DEDUCTING && !pane.isComplete();
        int found = run.search(lastEnd);
        int index = found >= 0 ? found : ~found;
        if (index < run.front) {
            for (int older = 0; older < index; older++) {
                merge(edit(key, hash, run, older), pane);
            }
            if (found < 0) {
                merge(pane, get(key, hash, run, index));
                run.front++;
            }
        } else if (method != Method.MERGING && !run.stale) {
            merge(run.total, pane);
        }
        if (found >= 0) {
            merge(edit(key, hash, run, index), pane);
        } else {
            run.insert(index, lastEnd);
            panes.put(lastEnd, key, hash, pane);
        }
    }

    /** All of the run's panes in one, which the caller must not change. */
    Accumulator total(Object key, int hash, Run run) {
        if (method == Method.MERGING) {
            Accumulator total = measures.create();
            if (run.front > 0) {
                merge(total, get(key, hash, run, 0));
            }
            return mergeBack(key, hash, run, total);
        }
        if (run.stale) {
            run.total = mergeBack(key, hash, run, measures.create());
            // A gap cannot be deducted, so this goes on until the last pane with one has left.
            run.stale = method == Method.DEDUCTING && !run.total.isComplete();
        }
        if (run.front == 0) {
            if (method == Method.DEDUCTING) {
                return run.total;
            }
            for (int index = run.size() - 2; index >= 0; index--) {
                merge(edit(key, hash, run, index), get(key, hash, run, index + 1));
            }
            run.front = run.size();
            run.total = measures.create();
        }
        Accumulator total = measures.create();
        merge(total, get(key, hash, run, 0));
        merge(total, run.total);
        return total;
    }

    /** Merges the panes that are not on the front stack. */
    private Accumulator mergeBack(Object key, int hash, Run run, Accumulator into) {
        for (int index = run.front; index < run.size(); index++) {
            merge(into, get(key, hash, run, index));
        }
        return into;
    }

    /** Takes the oldest pane out of a run whose {@link #total} has just been asked for. */
    void leave(Object key, int hash, Run run) {
        if (run.front > 0) {
            run.front--;
        } else if (method == Method.DEDUCTING) {
            measures.deduct(run.total, get(key, hash, run, 0));
        }
        run.removeOldest();
    }

    /** @param end no run is at an earlier window */
    void dropPanesBefore(long end) {
        if (end != droppedBefore) {
            droppedBefore = end;
            for (long slice = panes.firstSlice(Long.MIN_VALUE); slice < end; slice = panes.firstSlice(slice + 1)) {
                panes.drop(slice);
            }
        }
    }

    /** How many merges there have been since the last call. */
    int takeMerges() {
        int count = merges;
        merges = 0;
        return count;
    }

    private void merge(Accumulator into, Accumulator from) {
        measures.merge(into, from);
        merges++;
    }

    private Accumulator get(Object key, int hash, Run run, int index) {
        return requireNonNull(panes.get(run.lastEnd(index), key, hash));
    }

    private Accumulator edit(Object key, int hash, Run run, int index) {
        return requireNonNull(panes.edit(run.lastEnd(index), key, hash));
    }
}
