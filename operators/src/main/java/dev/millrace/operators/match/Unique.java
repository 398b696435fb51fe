package dev.millrace.operators.match;

import dev.millrace.api.internal.Deduplicate;
import dev.millrace.api.internal.Step;
import dev.millrace.operators.operator.LateRecords;
import dev.millrace.operators.operator.Operator;
import dev.millrace.operators.operator.OperatorContext;
import dev.millrace.operators.operator.Timed;
import dev.millrace.protocol.Booking;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.Receiver;
import dev.millrace.protocol.StepContext;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Passes the first record of each id to arrive.
 *
 * <p>Identical copies differ in their stamps, and a later step judges by the stamp. A copy that was sent again to
 * another partition may be far behind its stamp and, in a backlog, be read before the original. If it went out, a
 * window would reject what a live run had counted. So a first record that is behind its stamp waits until the watermark
 * reaches that stamp, after which no copy with a lower one can come, and gives way to any that does come.
 */
final class Unique extends ExactDeduplication {
    Unique(Step step, Deduplicate.FirstSeen operation, Set<Integer> used) {
        super(step, operation.withinMillis(), used);
    }

    @Override
    public String signature() {
        return "uniqueBy within " + withinMillis + " ms";
    }

    @Override
    public Operator create(OperatorContext context) {
        return new Instance(context);
    }

    private final class Instance implements Operator {
        private final Sightings seen;

        /** By stamp. A key's pending records of one stamp are within one span, so they are all of one time. */
        private final Agenda<Timed> waiting;

        private final Receiver out;
        private final StepContext step;
        private final LateRecords late;
        private long reached = EventTime.BEGINNING;

        Instance(OperatorContext context) {
            seen = new Sightings(context.state().table(seenTable), withinMillis);
            waiting = new Agenda<>(context.state().table(waitingTable), precedence, this::endWait);
            out = context.output(0);
            step = context.step();
            late = new LateRecords(context, used, 0);
        }

        @Override
        public void onRecord(
                int input, Object key, int hash, Object value, long time, long stamp, @Nullable Origin origin) {
            if (time + withinMillis <= stamp) {
                late.add(value, time, stamp, origin);
                return;
            }
            if (seen.status(key, hash, time) == Sightings.Status.SEEN) {
                step.book(Booking.FILTERED, 1);
                return;
            }
            if (time > stamp) {
                seen.add(key, hash, time, false);
                out.accept(value, time, stamp, origin);
                return;
            }
            seen.add(key, hash, time, true);
            Timed record = Timed.of(value, time, origin);
            if (stamp <= reached) {
                release(stamp, key, hash, record);
            } else {
                step.book(waiting.add(stamp, key, hash, record) ? Booking.WAITING : Booking.FILTERED, 1);
            }
        }

        @Override
        public long advance(long watermark) {
            reached = waiting.advance(watermark);
            seen.expire(reached, withinMillis);
            return reached;
        }

        private void endWait(long stamp, Object key, int hash, Timed record) {
            step.book(Booking.WAITING, -1);
            release(stamp, key, hash, record);
        }

        private void release(long stamp, Object key, int hash, Timed record) {
            if (seen.status(key, hash, record.time()) == Sightings.Status.PENDING) {
                seen.add(key, hash, record.time(), false);
                out.accept(record.value(), record.time(), stamp, record.origin());
            } else {
                step.book(Booking.FILTERED, 1);
            }
        }
    }
}
