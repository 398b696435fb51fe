package dev.millrace.operators.window;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.Reject;
import dev.millrace.api.Trigger;
import dev.millrace.api.Window;
import dev.millrace.operators.operator.SubKey;
import dev.millrace.protocol.EventTime;
import dev.millrace.state.keyed.StateTable;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Calls the user's trigger, and keeps its state. Owned by one task. */
final class TriggerRunner {
    /** Timers are held within this, far from overflow. */
    private static final long FURTHEST = 2 * EventTime.LIMIT;

    private final Trigger<Object, Object> trigger;
    private final @Nullable StateTable<SubKey, Object> states;
    private final LongSupplier clock;

    /** @param states null for a trigger without state */
    TriggerRunner(Trigger<Object, Object> trigger, @Nullable StateTable<SubKey, Object> states, LongSupplier clock) {
        this.trigger = trigger;
        this.states = states;
        this.clock = clock;
    }

    boolean onRecord(Slot slot, OpenWindow<?> window, Object value, long time) {
        return ask(() -> trigger.onRecord(value, new Call(slot, window, time, -FURTHEST)));
    }

    /** @param last whether it may not set another, which would keep a run from ending */
    boolean onTimer(Slot slot, OpenWindow<?> window, boolean last) {
        long time = window.triggerEventAt;
        window.triggerEventAt = Agenda.NEVER;
        return ask(() -> trigger.onTimer(new Call(slot, window, time, last ? Agenda.NEVER : time + 1)));
    }

    boolean onClockTimer(Slot slot, OpenWindow<?> window) {
        long time = window.triggerClockAt;
        window.triggerClockAt = Agenda.NEVER;
        return ask(() -> trigger.onClockTimer(new Call(slot, window, time, -FURTHEST)));
    }

    /** Leaves the merged state in the earlier slot. The later one is still to be discarded. */
    void merge(Slot earlier, Slot later) {
        Object second = states == null ? null : states.edit(0, later.entry(), later.hash());
        if (states != null && second != null) {
            Object first = states.edit(0, earlier.entry(), earlier.hash());
            Object merged = first == null ? second : ask(() -> trigger.merge(first, second));
            states.put(0, earlier.entry(), earlier.hash(), requireNonNull(merged, "The trigger merged to null."));
        }
    }

    void discard(Slot slot) {
        if (states != null) {
            states.remove(0, slot.entry(), slot.hash());
        }
    }

    private static <R> R ask(Supplier<R> call) {
        try {
            return call.get();
        } catch (Reject e) {
            throw new IllegalStateException(
                    "A trigger cannot reject a record, which is already in its window. Reject it in an earlier step.",
                    e);
        }
    }

    private final class Call implements Trigger.Context<Object> {
        private final Slot slot;
        private final OpenWindow<?> window;
        private final long time;
        private final long earliestEventTimer;

        Call(Slot slot, OpenWindow<?> window, long time, long earliestEventTimer) {
            this.slot = slot;
            this.window = window;
            this.time = time;
            this.earliestEventTimer = earliestEventTimer;
        }

        @Override
        public Window window() {
            return new Span(window.start, window.end, false);
        }

        @Override
        public long timeMillis() {
            return time;
        }

        @Override
        public long clockMillis() {
            return clock.getAsLong();
        }

        @Override
        public long newRecords() {
            return window.newRecords;
        }

        @Override
        public Optional<Object> state() {
            return Optional.ofNullable(states == null ? null : states.edit(0, slot.entry(), slot.hash()));
        }

        @Override
        public void setState(Object state) {
            if (states == null) {
                throw new IllegalStateException("This trigger has no state. Pass its class to Windows.trigger.");
            }
            states.put(0, slot.entry(), slot.hash(), requireNonNull(state, "The state is null. Use clearState."));
        }

        @Override
        public void clearState() {
            discard(slot);
        }

        @Override
        public void setTimer(long timeMillis) {
            window.triggerEventAt = Math.max(Math.min(timeMillis, FURTHEST), earliestEventTimer);
        }

        @Override
        public void setClockTimer(long timeMillis) {
            window.triggerClockAt = Math.max(Math.min(timeMillis, FURTHEST), clockMillis() + 1);
        }

        @Override
        public void cancelTimers() {
            window.triggerEventAt = Agenda.NEVER;
            window.triggerClockAt = Agenda.NEVER;
        }
    }
}
