package dev.millrace.operators.window;

import dev.millrace.api.internal.WindowSpec;

/** The boundaries of tumbling windows. Immutable. */
interface Grid {
    /** The window that holds this time. */
    Pane windowOf(long time);

    static Grid of(WindowSpec.Tumbling spec) {
        if (spec.zone() != null) {
            return new ZonedGrid(
                    spec.sizeMillis(), spec.offsetMillis(), spec.zone().getRules());
        }
        return time -> {
            // With %, a time before 1970 would land in the following window.
            long start = time - Math.floorMod(time - spec.offsetMillis(), spec.sizeMillis());
            return window(start, start + spec.sizeMillis());
        };
    }

    static Pane window(long startMillis, long endMillis) {
        return new Pane(startMillis, endMillis, endMillis - 1);
    }
}
