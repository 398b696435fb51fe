package dev.millrace.operators.match;

import dev.millrace.operators.operator.Operator;
import dev.millrace.state.keyed.StateTable;
import java.util.function.BinaryOperator;

/** A value for each key and millisecond, which falls due when the watermark reaches that time. Owned by one task. */
final class Agenda<V> {
    interface Action<V> {
        void run(long due, Object key, int hash, V value);
    }

    private final StateTable<Object, V> table;
    private final BinaryOperator<V> merge;
    private final Action<V> action;
    private long next;

    /** @param merge combines two values of one key and time */
    Agenda(StateTable<Object, V> table, BinaryOperator<V> merge, Action<V> action) {
        this.table = table;
        this.merge = merge;
        this.action = action;
        next = table.firstSlice(Long.MIN_VALUE);
    }

    /** Returns false if the value was merged with one that was there. */
    boolean add(long due, Object key, int hash, V value) {
        V known = due < next ? null : table.get(due, key, hash);
        table.put(due, key, hash, known == null ? value : merge.apply(known, value));
        next = Math.min(next, due);
        return known == null;
    }

    /** Runs the action on some of what is due, and returns as {@link Operator#advance} does. */
    long advance(long watermark) {
        int budget = Operator.STEP_ENTRIES;
        while (next != StateTable.NO_SLICE && next <= watermark) {
            long due = next;
            if (budget == 0) {
                return due - 1;
            }
            budget -= table.drain(due, budget, (key, hash, value) -> action.run(due, key, hash, value));
            next = table.firstSlice(due);
        }
        return watermark;
    }
}
