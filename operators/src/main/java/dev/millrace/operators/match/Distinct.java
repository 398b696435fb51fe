package dev.millrace.operators.match;

import dev.millrace.api.internal.Deduplicate;
import dev.millrace.api.internal.Step;
import dev.millrace.operators.operator.LateRecords;
import dev.millrace.operators.operator.Operator;
import dev.millrace.operators.operator.OperatorContext;
import dev.millrace.operators.operator.Timed;
import dev.millrace.protocol.Booking;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.Receiver;
import dev.millrace.protocol.StepContext;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Holds each record until the watermark reaches it, and so decides on a key's records in order of event time. */
final class Distinct extends ExactDeduplication {
    Distinct(Step step, Deduplicate.Earliest operation, Set<Integer> used) {
        super(step, operation.withinMillis(), used);
    }

    @Override
    public String signature() {
        return "distinct within " + withinMillis + " ms";
    }

    @Override
    public Operator create(OperatorContext context) {
        return new Instance(context);
    }

    private final class Instance implements Operator {
        private final Sightings seen;
        private final Agenda<Timed> waiting;
        private final Receiver out;
        private final StepContext step;
        private final LateRecords late;

        Instance(OperatorContext context) {
            seen = new Sightings(context.state().table(seenTable), withinMillis);
            waiting = new Agenda<>(context.state().table(waitingTable), precedence, this::decide);
            out = context.output(0);
            step = context.step();
            late = new LateRecords(context, used, 0);
        }

        @Override
        public void onRecord(
                int input, Object key, int hash, Object value, long time, long stamp, @Nullable Origin origin) {
            if (time <= stamp) {
                late.add(value, time, stamp, origin);
            } else {
                boolean first = waiting.add(time, key, hash, Timed.of(value, time, origin));
                step.book(first ? Booking.WAITING : Booking.FILTERED, 1);
            }
        }

        @Override
        public long advance(long watermark) {
            long done = waiting.advance(watermark);
            seen.expire(done, 0);
            return done;
        }

        private void decide(long time, Object key, int hash, Timed record) {
            step.book(Booking.WAITING, -1);
            if (seen.status(key, hash, time) == Sightings.Status.FRESH) {
                seen.add(key, hash, time, false);
                out.accept(record.value(), time, time - 1, record.origin());
            } else {
                step.book(Booking.FILTERED, 1);
            }
        }
    }
}
