package dev.millrace.operators.match;

import dev.millrace.api.internal.IntervalJoin;
import dev.millrace.api.internal.Step;
import dev.millrace.operators.match.Bucket.Held;
import dev.millrace.operators.operator.LateRecords;
import dev.millrace.operators.operator.Operator;
import dev.millrace.operators.operator.OperatorContext;
import dev.millrace.operators.operator.OperatorPlan;
import dev.millrace.operators.operator.StateView;
import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.protocol.Booking;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.Receiver;
import dev.millrace.protocol.StepContext;
import dev.millrace.state.codec.Codecs;
import dev.millrace.state.keyed.TableSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Looks each record up in the other side's buffer, and stores it in its own until its deadline: the last time that a
 * partner could have, or its own time if that is later. A partner that is on time is above the watermark, so it finds
 * the record whichever of the two arrives first.
 */
final class IntervalJoiner implements OperatorPlan {
    private static final int LEFT = 0;
    private static final int RIGHT = 1;

    /** Dropping a slice has a fixed cost on disk, so narrow bounds must not make narrow slices. */
    private static final long SLICE_UNIT_MILLIS = 1000;

    /**
     * One input. Its partners are from {@code minMillis} to {@code maxMillis} after it.
     *
     * @param tracked whether its unmatched records are wanted
     * @param keepsOrigin whether any result can carry the origin of one of its records
     */
    private record Side(long minMillis, long maxMillis, boolean tracked, boolean keepsOrigin, JoinBuffer.Spec buffer) {
        long keepMillis() {
            return Math.max(maxMillis, 0);
        }
    }

    private final Set<Integer> used;
    private final Side[] sides;

    /** For a key and deadline, a bit for each input that had an unmatched record with it. */
    private final TableSpec<Object, Integer> deadlineTable;

    IntervalJoiner(Step step, IntervalJoin join, Set<Integer> used) {
        this.used = used;
        long min = join.minMillis();
        long max = join.maxMillis();
        sides = new Side[] {side(step, LEFT, min, max, min < 0), side(step, RIGHT, -max, -min, max >= 0)};
        deadlineTable =
                new TableSpec<>("deadlines", StepCodecs.keys(step.inputs().get(LEFT)), Codecs.forValue(Integer.class));
    }

    @Override
    public String signature() {
        return "an interval join from %d to %d ms, in slices of %d and %d ms%s%s"
                .formatted(
                        sides[LEFT].minMillis(),
                        sides[LEFT].maxMillis(),
                        sides[LEFT].buffer().sliceMillis(),
                        sides[RIGHT].buffer().sliceMillis(),
                        sides[LEFT].tracked() ? ", with unmatchedLeft" : "",
                        sides[RIGHT].tracked() ? ", with unmatchedRight" : "");
    }

    @Override
    public List<TableSpec<?, ?>> tables() {
        JoinBuffer.Spec left = sides[LEFT].buffer();
        JoinBuffer.Spec right = sides[RIGHT].buffer();
        return List.of(left.roots(), left.branches(), right.roots(), right.branches(), deadlineTable);
    }

    @Override
    public void showKey(Object key, StateView view) {
        sides[LEFT].buffer.show("left record", sides[LEFT].tracked, view);
        sides[RIGHT].buffer.show("right record", sides[RIGHT].tracked, view);
    }

    @Override
    public Operator create(OperatorContext context) {
        return new Instance(context);
    }

    private Side side(Step step, int input, long minMillis, long maxMillis, boolean canBeLater) {
        boolean tracked = used.contains(unmatchedPort(input));
        String name = input == LEFT ? "left" : "right";
        long sliceMillis = sliceMillis(maxMillis - minMillis + 1, Math.max(maxMillis, 0));
        return new Side(
                minMillis,
                maxMillis,
                tracked,
                tracked || canBeLater,
                JoinBuffer.Spec.of(name, step.inputs().get(input), sliceMillis));
    }

    /**
     * Slices as wide as the interval need two lookups for a search. A side that is kept for less than that gets narrower
     * ones, since few of them are in use at once, and a side that is kept for far longer gets wider ones.
     */
    private static long sliceMillis(long spanMillis, long keepMillis) {
        long width = Math.max(Math.min(keepMillis, spanMillis), Math.max(spanMillis / 4, keepMillis / 8));
        return Math.max(1, (width + SLICE_UNIT_MILLIS - 1) / SLICE_UNIT_MILLIS) * SLICE_UNIT_MILLIS;
    }

    private static int unmatchedPort(int input) {
        return input == LEFT ? IntervalJoin.UNMATCHED_LEFT : IntervalJoin.UNMATCHED_RIGHT;
    }

    private final class Instance implements Operator {
        private final JoinBuffer[] buffers = new JoinBuffer[2];
        private final LateRecords[] late = new LateRecords[2];
        private final Receiver[] unmatched = new Receiver[2];
        private final Receiver matched;
        private final StepContext step;
        private final Agenda<Integer> deadlines;
        private final List<Held> found = new ArrayList<>();

        Instance(OperatorContext context) {
            for (int input = LEFT; input <= RIGHT; input++) {
                buffers[input] = new JoinBuffer(context.state(), sides[input].buffer());
                late[input] = new LateRecords(context, used, input);
                unmatched[input] = context.output(unmatchedPort(input));
            }
            matched = context.output(IntervalJoin.MATCHED);
            step = context.step();
            deadlines = new Agenda<>(context.state().table(deadlineTable), (a, b) -> a | b, this::emitUnmatched);
        }

        @Override
        public void onRecord(
                int input, Object key, int hash, Object value, long time, long stamp, @Nullable Origin origin) {
            if (time <= stamp) {
                late[input].add(value, time, stamp, origin);
                return;
            }
            Side side = sides[input];
            // Even a result that goes out at once has only the place, or its dead letter would depend on arrival order.
            Origin.Place place = origin == null || !side.keepsOrigin() ? null : origin.place();
            Held record = new Held(value, time, place);
            buffers[1 - input].match(key, hash, time + side.minMillis(), time + side.maxMillis(), found);
            if (side.tracked() && found.isEmpty()) {
                record.awaitsMatch = true;
                deadlines.add(time + side.keepMillis(), key, hash, 1 << input);
            }
            buffers[input].add(key, hash, record);
            step.book(Booking.COMBINED, 1);
            for (int i = 0; i < found.size(); i++) {
                Held left = input == LEFT ? record : found.get(i);
                Held right = input == LEFT ? found.get(i) : record;
                Held later = left.time > right.time ? left : right;
                matched.accept(
                        new IntervalJoin.Pair(left.value, right.value), later.time, later.time - 1, later.origin);
            }
            found.clear();
        }

        @Override
        public long advance(long watermark) {
            long done = deadlines.advance(watermark);
            // Not by the watermark: a record whose deadline is still to be handled must stay.
            boolean expired = buffers[LEFT].expire(done, sides[LEFT].keepMillis())
                    && buffers[RIGHT].expire(done, sides[RIGHT].keepMillis());
            return expired ? done : Math.min(done, watermark - 1);
        }

        private void emitUnmatched(long deadline, Object key, int hash, int inputs) {
            for (int input = LEFT; input <= RIGHT; input++) {
                if ((inputs & (1 << input)) != 0) {
                    buffers[input].findUnmatched(key, hash, deadline - sides[input].keepMillis(), found);
                    for (Held record : found) {
                        unmatched[input].accept(record.value, deadline, deadline - 1, record.origin);
                    }
                    found.clear();
                }
            }
        }
    }
}
