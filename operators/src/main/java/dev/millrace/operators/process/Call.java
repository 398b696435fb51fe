package dev.millrace.operators.process;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.Broadcast;
import dev.millrace.api.Context;
import dev.millrace.api.Reject;
import dev.millrace.api.Resource;
import dev.millrace.api.SideOutput;
import dev.millrace.api.State;
import dev.millrace.api.Value;
import dev.millrace.api.internal.ProcessSpec;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.Receiver;
import dev.millrace.protocol.agent.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One call of the user's function. What it emits is held until it has returned, so that no later step runs, or fails,
 * within reach of its {@code catch}.
 */
@SuppressWarnings("unchecked") // A handle's type argument is that of what was declared with it.
final class Call implements Context<Object, Object, Object> {
    enum Cause {
        RECORD,
        LATE_RECORD,
        TIMER
    }

    /** Where a call's timers go. */
    interface Scheduler {
        void set(Call call, String name, boolean byClock, long atMillis);

        void cancel(Call call, String name);
    }

    private record Opened(Store store, Store.View view) {}

    private record Emitted(Receiver output, Object value) {}

    /** Above every real event time, and far enough from overflow for a stamp of {@link EventTime#END}. */
    static final long LATEST_MILLIS = 4 * EventTime.LIMIT;

    final Cause cause;
    final Object key;
    final int hash;
    final long time;
    final long stamp;

    private final Declared declared;
    private final Scheduler scheduler;
    private final Clock clock;
    private final List<Opened> opened = new ArrayList<>();
    private final List<Emitted> emitted = new ArrayList<>();
    private long clockMillis = Long.MIN_VALUE;
    private boolean changed;
    private boolean reportedLate;
    private boolean closed;

    Call(
            Declared declared,
            Scheduler scheduler,
            Clock clock,
            Cause cause,
            Object key,
            int hash,
            long time,
            long stamp) {
        this.declared = declared;
        this.scheduler = scheduler;
        this.clock = clock;
        this.cause = cause;
        this.key = key;
        this.hash = hash;
        this.time = time;
        this.stamp = stamp;
    }

    /** Calls the function, and saves its changes in place. A {@link Reject} gets out only if nothing has changed. */
    <T> void run(ProcessSpec.Callback<T> function, T argument) {
        try {
            function.call(argument, this);
            for (Opened one : opened) {
                one.view.settle();
            }
        } catch (Reject reject) {
            if (changed || opened.stream().anyMatch(one -> one.view.isChangedInPlace())) {
                throw new IllegalStateException(
                        "The function threw Reject after it had changed state, set a timer or emitted, which cannot be"
                                + " undone. Make its checks first.",
                        reject);
            }
            throw reject;
        } finally {
            closed = true;
        }
    }

    void deliver(@Nullable Origin origin) {
        for (Emitted one : emitted) {
            one.output.accept(one.value, time, stamp, origin);
        }
    }

    boolean isReportedLate() {
        return reportedLate;
    }

    /** The first event time that the step's watermark cannot have passed. */
    long afterStampMillis() {
        return Math.min(stamp, LATEST_MILLIS) + 1;
    }

    /** The event time by which state expires. No sweep has got this far. */
    long expiryMillis() {
        return Math.max(time, afterStampMillis());
    }

    void requireOpen() {
        if (closed) {
            throw new IllegalStateException("A context, and the state that it gives, are valid only during their call."
                    + " To keep or emit a list or map, copy it first.");
        }
    }

    /** Comes before anything that a {@link Reject} could not undo. */
    void change() {
        requireOpen();
        changed = true;
    }

    @Override
    public Object key() {
        return key;
    }

    @Override
    public long timeMillis() {
        return time;
    }

    @Override
    public long stampMillis() {
        return stamp;
    }

    @Override
    public long clockMillis() {
        if (clockMillis == Long.MIN_VALUE) {
            clockMillis = clock.epochMillis();
        }
        return clockMillis;
    }

    @Override
    public void emit(Object value) {
        hold(declared.output(), value);
    }

    @Override
    public <V> void emit(SideOutput<V> output, V value) {
        hold(declared.output(output), value);
    }

    @Override
    public <V> V get(State<V> state) {
        return (V) view(declared.store(state));
    }

    @Override
    public <I, R> Map<I, R> get(Broadcast<I, R> rules) {
        requireOpen();
        return (Map<I, R>) declared.rules(rules).view();
    }

    @Override
    public <R> R get(Resource<R> resource) {
        requireOpen();
        return (R) declared.resource(resource);
    }

    @Override
    public Optional<Object> state() {
        return unnamed().get();
    }

    @Override
    public void setState(Object state) {
        unnamed().set(state);
    }

    @Override
    public void clearState() {
        unnamed().clear();
    }

    @Override
    public void setTimer(String name, long atMillis) {
        set(name, false, atMillis);
    }

    @Override
    public void setClockTimer(String name, long atMillis) {
        set(name, true, atMillis);
    }

    @Override
    public void cancelTimer(String name) {
        requireNonNull(name, "A timer needs a name.");
        requireInTime();
        change();
        scheduler.cancel(this, name);
    }

    @Override
    public void reportLate() {
        if (cause == Cause.TIMER) {
            throw new IllegalStateException("A timer has no record to report as late.");
        }
        change();
        reportedLate = true;
    }

    private void set(String name, boolean byClock, long atMillis) {
        requireNonNull(name, "A timer needs a name.");
        requireInTime();
        if (atMillis > EventTime.LIMIT && time < EventTime.LIMIT - 1) {
            throw new IllegalArgumentException(
                    "A timer's time is %d, which is over a million years away. Give it in epoch milliseconds."
                            .formatted(atMillis));
        }
        change();
        scheduler.set(this, name, byClock, Math.max(Math.min(atMillis, EventTime.LIMIT), -EventTime.LIMIT));
    }

    private void hold(Receiver output, Object value) {
        requireNonNull(value, "The function emitted null.");
        change();
        emitted.add(new Emitted(output, value));
    }

    private Value<Object> unnamed() {
        return (Value<Object>) view(declared.unnamed());
    }

    private Store.View view(Store store) {
        requireOpen();
        for (Opened one : opened) {
            if (one.store.equals(store)) {
                return one.view;
            }
        }
        if (store instanceof KeyedStore) {
            requireInTime();
        }
        Store.View view = store.open(this);
        opened.add(new Opened(store, view));
        return view;
    }

    private void requireInTime() {
        if (cause == Cause.LATE_RECORD) {
            throw new IllegalStateException("A late record cannot use its key's state or timers, since results would"
                    + " depend on timing. Emit it, or leave out inTimeOrder.");
        }
    }
}
