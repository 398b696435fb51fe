package dev.millrace.operators.process;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.ProcessSpec;
import dev.millrace.operators.operator.LateRecords;
import dev.millrace.operators.operator.Operator;
import dev.millrace.operators.operator.OperatorContext;
import dev.millrace.operators.operator.Timed;
import dev.millrace.operators.stage.StepFailure;
import dev.millrace.protocol.Booking;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.StepContext;
import dev.millrace.protocol.agent.Clock;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.keyed.Heir;
import dev.millrace.state.keyed.StateTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * One task of a processing step. Event time passes one millisecond at a time: its broadcast rules, its waiting records, then its timers. Expiry
 * follows behind both.
 */
final class ProcessOperator implements Operator, Call.Scheduler {
    /** What a rejected timer's dead letter holds. */
    private record RejectedTimer(Object key, String timer, long time) {}

    private static final int SNAPSHOT_VERSION = 1;
    private static final int OVERTIME_LIMIT = 8;
    private static final long NONE = StateTable.NO_SLICE;

    private final ProcessSpec.Body body;
    private final IntPredicate direct;
    private final StepContext step;
    private final Clock clock;
    private final List<LateRecords> late = new ArrayList<>();
    private final @Nullable Agenda<Waiting> waiting;
    private final @Nullable Timers timers;
    private final Declared declared;

    /** The last event time known to lie within the input: the highest record or watermark short of the end. */
    private long horizon = EventTime.BEGINNING;

    /** The highest watermark that has been passed on, short of the end. */
    private long reached = EventTime.BEGINNING;

    private boolean ended;

    // The timer whose call is under way.
    private String firingName = "";
    private Timers.@Nullable Timer firing;

    ProcessOperator(ProcessPlan plan, OperatorContext context) {
        body = plan.spec.body();
        direct = plan.direct;
        step = context.step();
        clock = context.clock();
        for (int input = 0; input < body.onEvent().size(); input++) {
            late.add(new LateRecords(context, plan.used, input));
        }
        waiting = plan.waiting == null ? null : new Agenda<>(context.state(), plan.waiting, plan.waitingOrder);
        timers = plan.timers == null ? null : new Timers(context.state(), plan.timers);
        List<List<Parcel>> parcels = new ArrayList<>();
        for (byte[] snapshot : context.restored()) {
            ByteReader in = new ByteReader(snapshot);
            in.requireVersion(SNAPSHOT_VERSION);
            horizon = Math.max(horizon, in.readSigned());
            reached = Math.max(reached, in.readSigned());
            parcels.add(in.readList(() -> Parcel.readFrom(in)));
        }
        declared = new Declared(plan, context, parcels);
        // This task's keys may be behind the task that had come furthest.
        declared.applyRulesUpTo(Math.min(reached, Math.min(firstWaiting(), firstTimer(false)) - 1));
    }

    /** Those in a {@link #snapshot()}. */
    static List<Parcel> parcels(byte[] snapshot) {
        ByteReader in = new ByteReader(snapshot);
        in.requireVersion(SNAPSHOT_VERSION);
        long unusedHorizon = in.readSigned();
        long unusedReached = in.readSigned();
        return in.readList(() -> Parcel.readFrom(in));
    }

    @Override
    public void onRecord(
            int input, Object key, int hash, Object value, long time, long stamp, @Nullable Origin origin) {
        if (input >= late.size()) {
            declared.rules(input - late.size()).add(Timed.of(value, time, origin));
            step.book(Booking.COMBINED, 1);
            return;
        }
        // The closing row of a global window is at the end of time, which no succession of timers should run up to.
        if (time < EventTime.LIMIT - 1) {
            horizon = Math.max(horizon, time);
        }
        if (waiting == null) {
            take(input, call(Call.Cause.RECORD, key, hash, time, stamp), value, origin);
        } else if (time <= stamp) {
            take(input, call(Call.Cause.LATE_RECORD, key, hash, time, stamp), value, origin);
        } else {
            waiting.add(time, key, hash, new Waiting(input, direct.test(input), Timed.of(value, time, origin)));
            step.book(Booking.WAITING, 1);
        }
    }

    @Override
    public long advance(long watermark) {
        ended = watermark >= Call.LATEST_MILLIS;
        if (!ended && watermark < EventTime.LIMIT - 2) {
            horizon = Math.max(horizon, watermark);
        }
        long done = fire(watermark);
        if (ended && done == watermark) {
            return done;
        }
        declared.applyRulesUpTo(done);
        reached = Math.max(reached, done);
        return sweep(false, done) ? done : Math.min(done, watermark - 1);
    }

    @Override
    public long nextClockMillis() {
        if (ended) {
            return NONE;
        }
        long next = firstTimer(true);
        for (KeyedStore<?> store : declared.keyed()) {
            if (store.byClock() && store.firstSweepMillis() != NONE) {
                next = Math.min(next, store.firstSweepMillis() + 1);
            }
        }
        return next;
    }

    @Override
    public void onClock(long nowMillis, long watermark) {
        int budget = STEP_ENTRIES;
        while (budget > 0 && firstTimer(true) <= nowMillis && watermark < Call.LATEST_MILLIS) {
            budget -= fireClockTimers(watermark, budget);
        }
        sweep(true, nowMillis - 1);
    }

    @Override
    public byte[] snapshot() {
        ByteWriter out = new ByteWriter().writeByte(SNAPSHOT_VERSION);
        out.writeSigned(horizon).writeSigned(reached);
        return out.writeList(declared.pack(), parcel -> parcel.writeTo(out)).toByteArray();
    }

    /** As {@link ProcessPlan#adapt}. */
    static byte[] adapt(byte[] snapshot, Map<String, Heir> heirs) {
        ByteReader in = new ByteReader(snapshot);
        in.requireVersion(SNAPSHOT_VERSION);
        ByteWriter out = new ByteWriter().writeByte(SNAPSHOT_VERSION);
        out.writeSigned(in.readSigned()).writeSigned(in.readSigned());
        List<Parcel> kept = in.readList(() -> Parcel.readFrom(in)).stream()
                .flatMap(parcel -> parcel.adapt(heirs).stream())
                .toList();
        return out.writeList(kept, parcel -> parcel.writeTo(out)).toByteArray();
    }

    @Override
    public void close() {
        declared.close();
    }

    @Override
    public void set(Call call, String name, boolean byClock, long atMillis) {
        long earliest = byClock ? call.clockMillis() : call.afterStampMillis();
        int overtime = 0;
        if (firing != null) {
            // Each link in a succession of timers is later than the one before, so no time is busy for ever.
            earliest = !byClock ? call.time + 1 : Math.max(earliest, firing.byClock() ? firing.dueMillis() : 0) + 1;
            if (ended && (byClock || firing.byClock() || Math.max(atMillis, earliest) > horizon)) {
                overtime = firing.overtime() + 1;
                if (name.equals(firingName) || overtime > OVERTIME_LIMIT) {
                    cancel(call, name);
                    return;
                }
            }
        }
        requireNonNull(timers)
                .set(call.key, call.hash, name, byClock, Math.max(atMillis, earliest), call.time, overtime);
    }

    @Override
    public void cancel(Call call, String name) {
        requireNonNull(timers).cancel(call.key, call.hash, name);
    }

    /** Does some of what is due, and returns the time up to which all is done. */
    private long fire(long watermark) {
        int budget = STEP_ENTRIES;
        while (true) {
            long record = firstWaiting();
            long time = Math.min(record, firstTimer(false));
            if (time != NONE && time <= watermark) {
                if (budget <= 0) {
                    return time - 1;
                }
                declared.applyRulesUpTo(time);
                budget -= time == record
                        ? requireNonNull(waiting).fire(budget, this::takeInOrder)
                        : requireNonNull(timers).fire(false, budget, this::fireEventTimer);
            } else if (ended && firstTimer(true) != NONE) {
                // No more time will pass for this run, and what a timer is waiting to flush must not vanish.
                reached = Math.max(reached, horizon);
                if (budget <= 0) {
                    return reached;
                }
                budget -= fireClockTimers(reached, budget);
            } else {
                return watermark;
            }
        }
    }

    private void takeInOrder(long time, Object key, int hash, Waiting record) {
        step.book(Booking.WAITING, -1);
        Call call = call(Call.Cause.RECORD, key, hash, time, time - 1);
        take(record.input(), call, record.timed().value(), record.timed().origin());
    }

    private void take(int input, Call call, Object value, @Nullable Origin origin) {
        try {
            call.run((call.cause == Call.Cause.RECORD ? body.onEvent() : body.onLate()).get(input), value);
        } catch (Exception e) {
            step.rejectOrHalt(e, value, origin);
            return;
        }
        call.deliver(origin);
        if (call.isReportedLate()) {
            late.get(input).add(value, call.time, call.stamp, origin);
        } else {
            step.book(Booking.COMBINED, 1);
        }
    }

    private void fireEventTimer(Object key, int hash, String name, Timers.Timer timer) {
        fireTimer(key, hash, name, timer, timer.dueMillis());
    }

    private int fireClockTimers(long watermark, int budget) {
        return requireNonNull(timers)
                .fire(
                        true,
                        budget,
                        (key, hash, name, timer) ->
                                fireTimer(key, hash, name, timer, Math.max(timer.setAtMillis(), watermark + 1)));
    }

    private void fireTimer(Object key, int hash, String name, Timers.Timer timer, long time) {
        Call call = call(Call.Cause.TIMER, key, hash, time, time - 1);
        firingName = name;
        firing = timer;
        try {
            call.run(body.onTimer(), name);
        } catch (Exception e) {
            step.book(Booking.MADE, 1);
            try {
                step.rejectOrHalt(e, new RejectedTimer(key, name, time), null);
            } catch (StepFailure failure) {
                throw failure.inTimer(name, time);
            }
            return;
        } finally {
            firing = null;
        }
        call.deliver(null);
    }

    /** Removes some of the state whose deadlines are up to this time. Returns whether that was all. */
    private boolean sweep(boolean byClock, long millis) {
        int budget = STEP_ENTRIES;
        for (KeyedStore<?> store : declared.keyed()) {
            while (store.byClock() == byClock && store.firstSweepMillis() <= millis) {
                if (budget <= 0) {
                    return false;
                }
                budget -= store.sweep(millis, budget);
            }
        }
        return true;
    }

    private long firstWaiting() {
        return waiting == null ? NONE : waiting.first();
    }

    private long firstTimer(boolean byClock) {
        return timers == null ? NONE : timers.first(byClock);
    }

    private Call call(Call.Cause cause, Object key, int hash, long time, long stamp) {
        return new Call(declared, this, clock, cause, key, hash, time, stamp);
    }
}
