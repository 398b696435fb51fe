package dev.millrace.runtime.internal.task;

import dev.millrace.api.internal.Operation;
import dev.millrace.operators.operator.Operator;
import dev.millrace.operators.operator.OperatorPlan;
import dev.millrace.protocol.Booking;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.StepContext;
import dev.millrace.protocol.agent.Agent;
import dev.millrace.protocol.agent.Channel;
import dev.millrace.runtime.internal.monitor.Activity;
import dev.millrace.state.keyed.StateBackend;
import dev.millrace.state.keyed.StateSize;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs one instance of a stateful step: feeds it records, merges its inputs' watermarks, and snapshots it at barriers. */
final class KeyedTask implements Task {
    /** One queue into the task. */
    private static final class Upstream {
        final int input;
        final boolean timesStep;
        long watermark = EventTime.BEGINNING;

        Upstream(int input, boolean timesStep) {
            this.input = input;
            this.timesStep = timesStep;
        }
    }

    private final OperatorPlan plan;
    private final TaskContext context;
    private final StepContext step;
    private final StateBackend state;
    private final Outbox outbox;
    private final Control control;
    private final Pacing pacing;
    private final AlignedInputs<Message> inputs = new AlignedInputs<>();
    private final List<Upstream> upstreams = new ArrayList<>();
    private @Nullable Operator created;
    private long watermark;
    private long passed;
    private boolean due = true;

    /** Whether the last call to advance left work undone. */
    private boolean bursting;

    KeyedTask(OperatorPlan plan, TaskContext context, Outbox outbox, Control control, Pacing pacing) {
        this.plan = plan;
        this.context = context;
        this.control = control;
        this.pacing = pacing;
        step = context.step();
        state = context.state();
        this.outbox = outbox;
        passed = control.requested().number();
        watermark = context.restoredWatermark();
    }

    void addInput(Channel<Message> channel, int input) {
        inputs.add(channel);
        upstreams.add(new Upstream(input, ((Operation.Stateful) context.head().operation()).isTimedBy(input)));
    }

    @Override
    public long step() {
        try {
            if (created == null) {
                created = plan.create(context);
            }
            long waitNanos = Agent.IDLE;
            if (outbox.hasRoom()) {
                waitNanos = work(created) ? Agent.BUSY : Agent.IDLE;
                waitNanos = Math.min(waitNanos, watchClock(created));
            }
            pacing.set(created.demand());
            outbox.endStep(waitNanos == Agent.BUSY);
            return waitNanos;
        } catch (Exception e) {
            throw step.failure(e, null);
        }
    }

    @Override
    public Outbox outbox() {
        return outbox;
    }

    @Override
    public Activity awaited() {
        return switch (created == null ? Operator.Demand.ALL : created.demand()) {
            case NOTHING -> Activity.AWAITING_ANSWERS;
            case LOAD -> Activity.AWAITING_TABLE;
            case ALL -> state.needsBarrier() ? Activity.BLOCKED_BY_OUTPUT : Activity.IDLE;
        };
    }

    @Override
    public StateSize stateSize() {
        return state.size();
    }

    /** Due work goes before input, so that state cannot pile up behind it, unless a barrier is waiting in that input. */
    private boolean work(Operator operator) {
        boolean barrierWaits = control.requested().number() != passed;
        if (!barrierWaits && state.needsBarrier()) {
            control.needBarrier();
            return false;
        }
        due |= operator.hasWork();
        Message message = due && !barrierWaits ? null : inputs.poll();
        if (message instanceof Batch batch) {
            process(operator, batch);
        }
        // A share of a burst after each small batch would keep the barrier behind them waiting for most of it.
        if (due && !(bursting && barrierWaits && message != null)) {
            long done = operator.advance(watermark);
            state.trim();
            bursting = done < watermark || operator.hasWork();
            due = bursting;
            outbox.advance(Math.min(done, operator.watermarkLimit()));
            control.markChanged();
        } else if (message == null) {
            return false;
        }
        if (message instanceof Barrier barrier && inputs.arrive()) {
            passed = barrier.number();
            if (pacing.completesLoad()) {
                operator.onLoaded();
                due = true;
            }
            outbox.pass(barrier, () -> snapshot(operator, barrier));
        }
        return true;
    }

    private long watchClock(Operator operator) {
        long nextMillis = operator.nextClockMillis();
        if (nextMillis == Long.MAX_VALUE) {
            return Agent.IDLE;
        }
        long nowMillis = context.clock().epochMillis();
        if (nextMillis > nowMillis) {
            // The time of day can jump, so a long sleep could be far too long.
            return TimeUnit.MILLISECONDS.toNanos(Math.min(nextMillis - nowMillis, 1000));
        }
        operator.onClock(nowMillis, watermark);
        state.trim();
        control.markChanged();
        due = true;
        return Agent.BUSY;
    }

    private void process(Operator operator, Batch batch) {
        Upstream from = upstreams.get(inputs.current());
        step.book(Booking.RECEIVED, batch.size);
        state.prefetch(batch.hashes, batch.size);
        for (int i = 0; i < batch.size; i++) {
            try {
                // The watermark is above a stamp only after idleness.
                long stamp = from.timesStep ? Math.max(batch.stamps[i], watermark) : batch.stamps[i];
                operator.onRecord(
                        from.input,
                        batch.keys[i],
                        batch.hashes[i],
                        batch.values[i],
                        batch.times[i],
                        stamp,
                        batch.origins[i]);
            } catch (Exception e) {
                step.rejectOrHalt(e, batch.values[i], batch.origins[i]);
            }
            state.trim();
        }
        from.watermark = batch.watermark;
        long lowest = EventTime.END;
        long lowestOfInput = EventTime.END;
        for (Upstream upstream : upstreams) {
            if (upstream.timesStep) {
                lowest = Math.min(lowest, upstream.watermark);
            }
            if (upstream.input == from.input) {
                lowestOfInput = Math.min(lowestOfInput, upstream.watermark);
            }
        }
        operator.onWatermark(from.input, lowestOfInput);
        watermark = Math.max(watermark, lowest);
        due = true;
    }

    private SinkMessage.KeyedState snapshot(Operator operator, Barrier barrier) {
        context.gate().onBarrier();
        long waiting = outbox.meter().headAccount().get(Booking.WAITING);
        byte[] whole = new TaskSnapshot(watermark, operator.snapshot(), waiting).encode();
        boolean settled = !due && !operator.isWaiting();
        return new SinkMessage.KeyedState(
                context.head().label(), context.task(), whole, state.snapshot(barrier.base()), settled);
    }

    @Override
    public void close() {
        if (created != null) {
            created.close();
        }
    }
}
