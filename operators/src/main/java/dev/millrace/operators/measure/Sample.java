package dev.millrace.operators.measure;

import org.jspecify.annotations.Nullable;

/** What the measures took from one record. Reused from record to record by one thread. */
public final class Sample {
    final long[] cells;
    final @Nullable Object[] inputs;

    Sample(int cells, int inputs) {
        this.cells = new long[cells];
        this.inputs = new Object[inputs];
    }
}
