package dev.millrace.operators.window;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/**
 * Boundaries on a zone's clocks. One that the clocks skip falls at the moment of the change. One that they show twice
 * counts twice for windows within a day, so that a repeated hour is a window of its own, and once for whole days.
 */
record ZonedGrid(long sizeMillis, long offsetMillis, ZoneRules rules) implements Grid {
    private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

    @Override
    public Pane windowOf(long time) {
        if (sizeMillis < DAY_MILLIS) {
            return Grid.window(boundaryAtOrBefore(time), boundaryAfter(time));
        }
        long local = local(time) - sinceBoundary(local(time));
        // Clocks that go back across a boundary show the old day again, after the new one has begun.
        while (firstShowing(local + sizeMillis) <= time) {
            local += sizeMillis;
        }
        return Grid.window(firstShowing(local), firstShowing(local + sizeMillis));
    }

    private long boundaryAtOrBefore(long time) {
        long boundary = time - sinceBoundary(local(time));
        ZoneOffsetTransition change = rules.previousTransition(Instant.ofEpochMilli(time + 1));
        if (change == null || millis(change) <= boundary) {
            return boundary;
        }
        return isBoundary(change) ? millis(change) : boundaryAtOrBefore(millis(change) - 1);
    }

    private long boundaryAfter(long time) {
        long boundary = time - sinceBoundary(local(time)) + sizeMillis;
        ZoneOffsetTransition change = rules.nextTransition(Instant.ofEpochMilli(time));
        if (change == null || boundary < millis(change)) {
            return boundary;
        }
        return isBoundary(change) ? millis(change) : boundaryAfter(millis(change));
    }

    /** Whether the clocks land on a boundary, or jump over one. */
    private boolean isBoundary(ZoneOffsetTransition change) {
        return sinceBoundary(local(millis(change)))
                <= Math.max(0, change.getDuration().toMillis());
    }

    private long firstShowing(long localMillis) {
        LocalDateTime local = LocalDateTime.ofInstant(Instant.ofEpochMilli(localMillis), ZoneOffset.UTC);
        ZoneOffsetTransition change = rules.getTransition(local);
        if (change != null && change.isGap()) {
            return millis(change);
        }
        return local.toInstant(rules.getOffset(local)).toEpochMilli();
    }

    private long local(long time) {
        return time + rules.getOffset(Instant.ofEpochMilli(time)).getTotalSeconds() * 1000L;
    }

    private long sinceBoundary(long localMillis) {
        return Math.floorMod(localMillis - offsetMillis, sizeMillis);
    }

    private static long millis(ZoneOffsetTransition change) {
        return change.getInstant().toEpochMilli();
    }
}
