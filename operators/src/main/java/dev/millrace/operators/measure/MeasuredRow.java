package dev.millrace.operators.measure;

import dev.millrace.api.Measure;
import dev.millrace.api.Row;
import dev.millrace.api.Window;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The finished measures of one key and window. Immutable. */
public final class MeasuredRow implements Row<Object> {
    private static final Logger LOG = LoggerFactory.getLogger(MeasuredRow.class);

    private final Measures measures;
    private final Object key;
    private final Window window;
    private final @Nullable Object[] results;
    private final @Nullable Gaps gaps;

    MeasuredRow(Measures measures, Object key, Window window, @Nullable Object[] results, @Nullable Gaps gaps) {
        this.measures = measures;
        this.key = key;
        this.window = window;
        this.results = results;
        this.gaps = gaps;
    }

    @Override
    public Object key() {
        return key;
    }

    @Override
    public Window window() {
        return window;
    }

    @Override
    @SuppressWarnings("unchecked") // The measure's factory chose V to fit its calculation.
    public <V> V get(Measure<?, V> measure) {
        int index = measures.indexOf(measure);
        if (Gaps.has(gaps, index) && measures.noteGap(index)) {
            LOG.warn(
                    "The measure '{}' was added after the window from {} to {} ms had records, so its figure is partial"
                            + " there and in other windows that were open. Ask Row.isComplete before publishing it.",
                    measure.name(),
                    window.startMillis(),
                    window.endMillis());
        }
        return (V) results[index];
    }

    @Override
    public boolean isComplete(Measure<?, ?> measure) {
        int index = measures.indexOf(measure);
        boolean partial = Gaps.has(gaps, index);
        if (partial) {
            measures.noteGap(index);
        }
        return !partial;
    }

    /** The same figures, none of which is complete. */
    public MeasuredRow incomplete() {
        return new MeasuredRow(measures, key, window, results, Gaps.of(results.length, index -> true));
    }

    /** For keeping the row in state. */
    public Figures results() {
        return new Figures(results, gaps);
    }
}
