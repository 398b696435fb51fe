package dev.millrace.operators.window;

import dev.millrace.api.internal.WindowSpec;

/** The arithmetic of sliding windows, which are named by their ends. */
record Slides(long sizeMillis, long slideMillis, long offsetMillis) {
    Slides(WindowSpec.Sliding spec) {
        this(spec.sizeMillis(), spec.slideMillis(), spec.offsetMillis());
    }

    /** The first window that holds this time. */
    long firstEnd(long time) {
        return time - Math.floorMod(time - offsetMillis - sizeMillis, slideMillis) + slideMillis;
    }

    /** The last window that holds this time. */
    long lastEnd(long time) {
        return time - Math.floorMod(time - offsetMillis, slideMillis) + sizeMillis;
    }

    /** Panes are cut wherever a window starts or ends, so a slide has at most two, whatever the size. */
    Pane paneOf(long time) {
        long nextEnd = firstEnd(time);
        long lastStart = lastEnd(time) - sizeMillis;
        return new Pane(
                Math.max(lastStart, nextEnd - slideMillis), Math.min(lastStart + slideMillis, nextEnd), nextEnd - 1);
    }
}
