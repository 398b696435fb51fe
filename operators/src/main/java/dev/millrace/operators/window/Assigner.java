package dev.millrace.operators.window;

import dev.millrace.api.Reject;
import dev.millrace.api.internal.Bounds;
import dev.millrace.api.internal.WindowSpec;
import dev.millrace.protocol.EventTime;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;

/** Finds a record's windows; for sessions, the one that it would have alone. Immutable. */
interface Assigner {
    Bounds ALL_TIME = new Bounds(Long.MIN_VALUE, Long.MAX_VALUE);

    /** Adds at least one window, or throws {@link Reject}. */
    void assign(Object value, long time, Collection<Bounds> windows);

    static Assigner of(WindowSpec.Assignment assignment) {
        if (assignment instanceof WindowSpec.Tumbling tumbling) {
            Grid grid = Grid.of(tumbling);
            return (value, time, windows) -> {
                Pane window = grid.windowOf(time);
                windows.add(new Bounds(window.startMillis(), window.endMillis()));
            };
        } else if (assignment instanceof WindowSpec.Sliding sliding) {
            Slides slides = new Slides(sliding);
            return (value, time, windows) -> {
                long lastEnd = slides.lastEnd(time);
                for (long end = slides.firstEnd(time); end <= lastEnd; end += sliding.slideMillis()) {
                    windows.add(new Bounds(end - sliding.sizeMillis(), end));
                }
            };
        } else if (assignment instanceof WindowSpec.Sessions sessions) {
            return (value, time, windows) -> windows.add(new Bounds(time, time + sessions.gapMillis()));
        } else if (assignment instanceof WindowSpec.VariableSessions sessions) {
            return (value, time, windows) ->
                    windows.add(new Bounds(time, time + sessions.gapMillis().applyAsLong(value)));
        } else if (assignment instanceof WindowSpec.Custom custom) {
            return (value, time, windows) -> windows.addAll(ask(custom, value, time));
        }
        return (value, time, windows) -> windows.add(ALL_TIME);
    }

    private static Set<Bounds> ask(WindowSpec.Custom custom, Object value, long time) {
        Set<Bounds> windows = new LinkedHashSet<>();
        custom.assigner().assign(value, time, (start, end) -> {
            if (start >= end || start < -2 * EventTime.LIMIT || end > 2 * EventTime.LIMIT) {
                throw new IllegalArgumentException(
                        ("The assigner '%s' gave the window [%d, %d). A window must end after it"
                                        + " starts, and lie within two million years of 1970.")
                                .formatted(custom.name(), start, end));
            }
            windows.add(new Bounds(start, end));
        });
        if (windows.isEmpty()) {
            throw new Reject("the assigner '%s' gave the record no window".formatted(custom.name()));
        }
        return windows;
    }
}
