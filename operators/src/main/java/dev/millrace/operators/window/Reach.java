package dev.millrace.operators.window;

import dev.millrace.api.internal.WindowSpec;
import java.util.function.LongUnaryOperator;

/**
 * The bounds of windows that all keys share.
 *
 * @param firstStart of the first window that holds a time
 * @param lastEnd of the last window that ends at or before a time
 * @param firstEnd of the first window that holds a time
 */
public record Reach(LongUnaryOperator firstStart, LongUnaryOperator firstEnd, LongUnaryOperator lastEnd) {
    public static Reach of(WindowSpec.Tumbling spec) {
        Grid grid = Grid.of(spec);
        return new Reach(
                time -> grid.windowOf(time).startMillis(),
                time -> grid.windowOf(time).endMillis(),
                time -> grid.windowOf(time).startMillis());
    }

    public static Reach of(WindowSpec.Sliding spec) {
        Slides slides = new Slides(spec);
        return new Reach(
                time -> slides.firstEnd(time) - spec.sizeMillis(),
                slides::firstEnd,
                time -> slides.firstEnd(time) - spec.slideMillis());
    }
}
