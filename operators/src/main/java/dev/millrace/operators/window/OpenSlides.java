package dev.millrace.operators.window;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.WindowSpec;
import dev.millrace.operators.measure.Accumulator;
import dev.millrace.operators.measure.Measures;
import dev.millrace.operators.operator.StateView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Works out one key's open sliding windows from its stored panes, for an operator to read. */
final class OpenSlides {
    /** Counts in the windows that end from {@code firstEnd} to {@code lastEnd}. */
    private record Share(long firstEnd, long lastEnd, Accumulator accumulator) {}

    private final WindowSpec.Sliding spec;
    private final Measures measures;
    private final List<Share> shares = new ArrayList<>();

    OpenSlides(WindowSpec.Sliding spec, Measures measures) {
        this.spec = spec;
        this.measures = measures;
    }

    void add(long firstEnd, long lastEnd, Accumulator pane) {
        shares.add(new Share(firstEnd, lastEnd, pane));
    }

    /** @param panes by their last windows */
    void add(long nextEnd, Run run, Map<Long, Accumulator> panes) {
        for (int index = 0; index < run.size(); index++) {
            // A pane on the front stack includes the later ones there, so each counts only once the one before has
            // left.
            boolean included = index > 0 && index < run.front;
            long firstEnd = included ? run.lastEnd(index - 1) + spec.slideMillis() : nextEnd;
            add(firstEnd, run.lastEnd(index), requireNonNull(panes.get(run.lastEnd(index))));
        }
    }

    void show(Object key, StateView view) {
        for (long end = endAfter(Long.MIN_VALUE); end != Agenda.NEVER; end = endAfter(end)) {
            Accumulator total = measures.create();
            for (Share share : shares) {
                if (share.firstEnd <= end && end <= share.lastEnd) {
                    measures.merge(total, share.accumulator);
                }
            }
            Span window = new Span(end - spec.sizeMillis(), end, false);
            view.add("window").window(window.startMillis(), end).measures(measures.row(key, window, total));
        }
    }

    private long endAfter(long end) {
        return shares.stream()
                .filter(share -> share.lastEnd > end)
                .mapToLong(share -> Math.max(share.firstEnd, end + spec.slideMillis()))
                .min()
                .orElse(Agenda.NEVER);
    }
}
