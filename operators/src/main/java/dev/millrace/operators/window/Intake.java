package dev.millrace.operators.window;

import dev.millrace.api.Reject;
import dev.millrace.operators.measure.Accumulator;
import dev.millrace.operators.measure.Measures;
import dev.millrace.operators.measure.Sample;
import dev.millrace.protocol.Booking;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.StepContext;
import org.jspecify.annotations.Nullable;

/** What an operator is about to add to its accumulators: one record, or a {@link Partial}. Owned by one task. */
final class Intake {
    private final Measures measures;
    private final Sample sample;
    private @Nullable Partial partial;

    Intake(Measures measures) {
        this.measures = measures;
        sample = measures.newSample();
    }

    /** Returns whether the value was only a pre-aggregator's question, which is now answered. */
    static boolean answers(Object value, long stamp) {
        if (value instanceof PreAggregator.Probe probe) {
            probe.answer(stamp);
            return true;
        }
        return false;
    }

    /** The highest event time that the value stands for. */
    static long lastTime(Object value, long time) {
        return value instanceof Partial many ? many.lastTime : time;
    }

    /** For a value that one of its windows refuses. */
    static void requireRecord(Object value) {
        if (value instanceof Partial) {
            throw new IllegalStateException("A watermark overtook pre-aggregated records");
        }
    }

    /** For a value that has been taken. A partial's records were booked as they were added to it. */
    static void book(Object value, StepContext step) {
        if (!(value instanceof Partial)) {
            step.book(Booking.COMBINED, 1);
        }
    }

    /** May throw {@link Reject}, so call it before any state has changed. */
    void take(Object value, long time, @Nullable Origin origin) {
        if (value instanceof Partial many) {
            partial = many;
        } else {
            partial = null;
            measures.sample(value, time, origin, sample);
        }
    }

    void addTo(Accumulator accumulator) {
        if (partial == null) {
            measures.add(accumulator, sample);
        } else {
            measures.merge(accumulator, partial.accumulator);
        }
    }

    /** An accumulator of just what was taken, which must then be added to no other. */
    Accumulator alone() {
        if (partial != null) {
            return partial.accumulator;
        }
        Accumulator accumulator = measures.create();
        measures.add(accumulator, sample);
        return accumulator;
    }
}
