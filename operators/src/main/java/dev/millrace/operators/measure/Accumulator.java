package dev.millrace.operators.measure;

import org.jspecify.annotations.Nullable;

/** The state of all measures for one key and window. Mutable; {@link Measures} knows what is where. */
public final class Accumulator {
    final long[] cells;
    final Object[] objects;

    /** Null unless it holds records from before one of the measures was added. */
    @Nullable
    Gaps gaps;

    Accumulator(long[] cells, Object[] objects) {
        this.cells = cells;
        this.objects = objects;
    }

    /** Whether every measure has seen all of its records. */
    public boolean isComplete() {
        return gaps == null;
    }
}
