package dev.millrace.operators.cut;

import dev.millrace.protocol.EventTime;

/** The event times at which a flow may lack a record, because the input was cut. */
@FunctionalInterface
interface Doubt {
    Doubt EVERYWHERE = (from, to) -> true;

    /** Both ends are included. */
    boolean touches(long fromMillis, long toMillis);

    static Doubt upTo(long horizonMillis) {
        return (from, to) -> from <= horizonMillis;
    }

    default Doubt or(Doubt other) {
        return (from, to) -> touches(from, to) || other.touches(from, to);
    }

    /** Of results that depend on the records from {@code least} to {@code most} after their own time. */
    default Doubt around(long leastMillis, long mostMillis) {
        return (from, to) -> touches(from + leastMillis, to + mostMillis);
    }

    /** The last time in doubt, which is {@link EventTime#LIMIT} if the doubt never ends. */
    default long lastMillis() {
        long doubted = -EventTime.LIMIT;
        long clear = EventTime.LIMIT + 1;
        while (clear - doubted > 1) {
            long middle = doubted + (clear - doubted) / 2;
            if (touches(middle, 2 * EventTime.LIMIT)) {
                doubted = middle;
            } else {
                clear = middle;
            }
        }
        return doubted;
    }
}
