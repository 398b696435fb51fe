package dev.millrace.operators.window;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.Bounds;
import dev.millrace.api.internal.WindowSpec;
import dev.millrace.api.internal.Withdrawal;
import dev.millrace.operators.operator.LateRecords;
import dev.millrace.operators.operator.Operator;
import dev.millrace.operators.operator.OperatorContext;
import dev.millrace.operators.operator.SubKey;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.Receiver;
import dev.millrace.protocol.StepContext;
import dev.millrace.protocol.agent.Clock;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.keyed.StateTable;
import dev.millrace.state.keyed.TableStore;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs {@link GeneralWindows} in one task.
 *
 * <p>A window has at most one entry in each agenda, at or before the next thing that is due for it. The entry is moved
 * only to an earlier time; one that fires too early is set again.
 */
final class GeneralOperator<B> implements Operator {
    /** Firing a window's contents can be much work, so fewer are taken than the budget allows. */
    private static final int WINDOWS_AT_ONCE = STEP_ENTRIES / 4;

    private final GeneralWindows<B> plan;
    private final WindowSpec spec;
    private final Holding.Holder<B> holder;
    private final StateTable<SubKey, OpenWindow<B>> windows;
    private final Agenda<SubKey, Boolean> eventTimers;
    private final Agenda<SubKey, Boolean> clockTimers;
    private final SessionIndex sessions;
    private final @Nullable TriggerRunner trigger;
    private final Receiver out;
    private final StepContext step;
    private final List<LateRecords> late;
    private final Clock clock;
    private final List<Bounds> assigned = new ArrayList<>();

    private long watermark = EventTime.BEGINNING;

    /** The highest watermark that has been returned, short of the end of time. No stamp may be below it. */
    private long passed = EventTime.BEGINNING;

    /** The highest time of day so far. A clock that is set back must not reopen a window. */
    private long nowMillis = Long.MIN_VALUE;

    GeneralOperator(GeneralWindows<B> plan, OperatorContext context) {
        this.plan = plan;
        spec = plan.spec;
        holder = plan.holding.open(context);
        TableStore state = context.state();
        windows = state.table(plan.windowTable);
        eventTimers = new Agenda<>(state.table(plan.eventTimerTable));
        clockTimers = new Agenda<>(state.table(plan.clockTimerTable));
        sessions = new SessionIndex(state.table(plan.sessionTable));
        out = context.output(0);
        step = context.step();
        late = IntStream.range(0, plan.inputs)
                .mapToObj(input -> new LateRecords(context, plan.used, input))
                .toList();
        clock = context.clock();
        StateTable<SubKey, Object> states = plan.triggerTable == null ? null : state.table(plan.triggerTable);
        trigger =
                spec.trigger() == null ? null : new TriggerRunner(spec.trigger().trigger(), states, this::now);
        for (byte[] stored : context.restored()) {
            ByteReader in = new ByteReader(stored);
            passed = Math.max(passed, Math.min(in.readSigned(), context.restoredWatermark()));
            nowMillis = Math.max(nowMillis, in.readSigned());
        }
    }

    @Override
    public void onRecord(
            int input, Object key, int hash, Object value, long time, long stamp, @Nullable Origin origin) {
        if (Intake.answers(value, stamp)) {
            return;
        }
        assign(value, time, stamp);
        if (assigned.isEmpty()) {
            late.get(input).add(value, time, stamp, origin);
            return;
        }
        holder.take(input, value, time, origin);
        Intake.book(value, step);
        for (Bounds bounds : assigned) {
            Slot slot = spec.merges() ? merge(key, hash, bounds) : Slot.of(key, hash, bounds);
            OpenWindow<B> window = windows.edit(0, slot.entry(), slot.hash());
            if (window == null) {
                window = new OpenWindow<>(bounds.startMillis(), bounds.endMillis(), holder.create());
                windows.put(0, slot.entry(), slot.hash(), window);
            }
            window.start = Math.min(window.start, bounds.startMillis());
            window.end = Math.max(window.end, bounds.endMillis());
            add(slot, window, value, time, stamp);
        }
    }

    /** Leaves the windows that take the record in {@link #assigned}. */
    private void assign(Object value, long time, long stamp) {
        assigned.clear();
        long at = spec.processingTime() ? now() : time;
        long closed = spec.processingTime() ? at - 1 : stamp;
        if (spec.merges() && at + spec.latenessMillis() <= closed) {
            return;
        }
        plan.assigner.assign(value, at, assigned);
        if (!spec.isEndless() && assigned.removeIf(bounds -> closesAt(bounds.endMillis()) <= closed)) {
            Intake.requireRecord(value);
        }
    }

    private Slot merge(Object key, int hash, Bounds span) {
        List<Bounds> ids = sessions.add(key, hash, span);
        Slot slot = Slot.of(key, hash, ids.get(0));
        for (Bounds id : ids.subList(1, ids.size())) {
            Slot laterSlot = Slot.of(key, hash, id);
            OpenWindow<B> earlier = edit(slot);
            OpenWindow<B> later = edit(laterSlot);
            holder.merge(slot, earlier.body, later.body);
            earlier.absorb(later);
            if (trigger != null) {
                trigger.merge(slot, laterSlot);
            }
            cancel(laterSlot, later);
            windows.remove(0, laterSlot.entry(), laterSlot.hash());
        }
        return slot;
    }

    private void add(Slot slot, OpenWindow<B> window, Object value, long time, long stamp) {
        holder.add(slot, window.body);
        window.lowestTime = Math.min(window.lowestTime, time);
        window.highestTime = Math.max(window.highestTime, Intake.lastTime(value, time));
        window.newRecords++;
        window.overdue = spec.latenessMillis() > 0 && dueAt(window.end) <= watermark;
        if (spec.earlyMillis() > 0 && window.earlyAt == Agenda.NEVER) {
            window.earlyAt = (Math.floorDiv(now(), spec.earlyMillis()) + 1) * spec.earlyMillis();
        }
        boolean triggered = trigger != null && trigger.onRecord(slot, window, value, time);
        boolean counted = spec.earlyRecords() > 0 && window.newRecords >= spec.earlyRecords();
        carryOn(slot, window, triggered || counted || window.overdue, stamp);
    }

    @Override
    public long advance(long watermark) {
        this.watermark = watermark;
        long done = fireDue();
        if (done != EventTime.END) {
            passed = Math.max(passed, done);
        }
        return done;
    }

    private long fireDue() {
        int budget = WINDOWS_AT_ONCE;
        for (long time; (time = eventTimers.firstUpTo(watermark)) != Agenda.NEVER; ) {
            if (budget == 0) {
                return time - 1;
            }
            long due = time;
            budget -= eventTimers.drain(due, budget, (entry, hash, set) -> onTimer(new Slot(entry, hash), due));
        }
        if (watermark != EventTime.END) {
            return watermark;
        }
        int closed = windows.drain(0, WINDOWS_AT_ONCE, (entry, hash, window) -> close(new Slot(entry, hash), window));
        return closed < WINDOWS_AT_ONCE ? watermark : passed;
    }

    private void onTimer(Slot slot, long time) {
        OpenWindow<B> window = edit(slot);
        window.eventTimer = Agenda.NEVER;
        if (spec.followsEventTime() && closesAt(window.end) <= time) {
            windows.remove(0, slot.entry(), slot.hash());
            close(slot, window);
            return;
        }
        boolean fire = onTimeAt(window) <= time;
        window.overdue |= fire;
        if (window.triggerEventAt <= time) {
            boolean last = watermark == EventTime.END && !spec.followsEventTime();
            fire |= requireNonNull(trigger).onTimer(slot, window, last);
        }
        carryOn(slot, window, fire, passed);
    }

    @Override
    public long nextClockMillis() {
        return clockTimers.earliest();
    }

    @Override
    public void onClock(long clockMillis, long watermark) {
        nowMillis = Math.max(nowMillis, clockMillis);
        long time = clockTimers.firstUpTo(nowMillis);
        if (time != Agenda.NEVER) {
            long floor = watermark == EventTime.END ? passed : Math.max(passed, watermark);
            clockTimers.drain(
                    time, WINDOWS_AT_ONCE, (entry, hash, set) -> onClockTimer(new Slot(entry, hash), time, floor));
        }
    }

    private void onClockTimer(Slot slot, long time, long floor) {
        OpenWindow<B> window = edit(slot);
        window.clockTimer = Agenda.NEVER;
        if (spec.processingTime() && closesAt(window.end) < time) {
            windows.remove(0, slot.entry(), slot.hash());
            fire(slot, window, true, floor);
            discard(slot, window);
            return;
        }
        boolean fire = window.earlyAt <= time;
        if (window.triggerClockAt <= time) {
            fire |= requireNonNull(trigger).onClockTimer(slot, window);
        }
        carryOn(slot, window, fire, floor);
    }

    /** Fires a window that stays open, if asked to, and sets its timers. */
    private void carryOn(Slot slot, OpenWindow<B> window, boolean fire, long floor) {
        if (fire) {
            fire(slot, window, false, floor);
        }
        if (fire && spec.purging()) {
            if (spec.isEndless() && trigger == null) {
                windows.remove(0, slot.entry(), slot.hash());
                discard(slot, window);
                return;
            }
            holder.discard(slot, window.body);
            window.body = holder.create();
        }
        long eventAt = Math.min(window.triggerEventAt, onTimeAt(window));
        long clockAt = Math.min(window.triggerClockAt, window.earlyAt);
        if (spec.processingTime()) {
            clockAt = Math.min(clockAt, closesAt(window.end) + 1);
        } else if (!spec.isEndless()) {
            eventAt = Math.min(eventAt, closesAt(window.end));
        }
        window.eventTimer = bringForward(eventTimers, slot, window.eventTimer, eventAt);
        window.clockTimer = bringForward(clockTimers, slot, window.clockTimer, clockAt);
    }

    /** The window has left its table. */
    private void close(Slot slot, OpenWindow<B> window) {
        // How far the watermark got before the end of time depends on timing, and this row must not.
        boolean global = spec.assignment() instanceof WindowSpec.Global;
        fire(slot, window, true, global ? Math.max(passed, EventTime.LIMIT - 1) : passed);
        discard(slot, window);
    }

    /** @param floor the lowest stamp for results that do not have their window's time */
    private void fire(Slot slot, OpenWindow<B> window, boolean closing, long floor) {
        if (spec.firesFacts() && window.newRecords == 0) {
            return;
        }
        window.newRecords = 0;
        window.earlyAt = Agenda.NEVER;
        long time = spec.followsEventTime() ? window.end - 1 : Math.max(window.highestTime, floor + 1);
        if (plan.withdraws) {
            Bounds bounds = new Bounds(window.start, window.end);
            for (Bounds old : window.written) {
                if (!old.equals(bounds)) {
                    Span span = new Span(old.startMillis(), old.endMillis(), false);
                    out.accept(new Withdrawal(slot.key(), span), time, time - 1, null);
                }
            }
            window.written.clear();
            window.written.add(bounds);
        }
        Span span = spec.assignment() instanceof WindowSpec.Counted
                ? new Span(window.lowestTime, window.highestTime + 1, true)
                : new Span(window.start, window.end, closing || spec.firesFacts());
        holder.fire(slot, window.body, span, result -> out.accept(result, time, time - 1, null));
    }

    private void discard(Slot slot, OpenWindow<B> window) {
        holder.discard(slot, window.body);
        cancel(slot, window);
        if (spec.merges()) {
            sessions.remove(slot);
        }
    }

    private void cancel(Slot slot, OpenWindow<B> window) {
        cancel(eventTimers, slot, window.eventTimer);
        cancel(clockTimers, slot, window.clockTimer);
        if (trigger != null) {
            trigger.discard(slot);
        }
    }

    private static void cancel(Agenda<SubKey, Boolean> timers, Slot slot, long time) {
        if (time != Agenda.NEVER) {
            timers.remove(time, slot.entry(), slot.hash());
        }
    }

    private static long bringForward(Agenda<SubKey, Boolean> timers, Slot slot, long set, long wanted) {
        if (wanted >= set) {
            return set;
        }
        cancel(timers, slot, set);
        timers.put(wanted, slot.entry(), slot.hash(), true);
        return wanted;
    }

    @Override
    public byte[] snapshot() {
        return new ByteWriter().writeSigned(passed).writeSigned(nowMillis).toByteArray();
    }

    /** A record at a session's very end can still extend it. */
    private long dueAt(long end) {
        return spec.merges() ? end : end - 1;
    }

    private long closesAt(long end) {
        return dueAt(end) + spec.latenessMillis();
    }

    /** When the watermark fires a window that its allowed lateness then keeps open. */
    private long onTimeAt(OpenWindow<B> window) {
        return spec.latenessMillis() > 0 && !window.overdue ? dueAt(window.end) : Agenda.NEVER;
    }

    private OpenWindow<B> edit(Slot slot) {
        return requireNonNull(windows.edit(0, slot.entry(), slot.hash()));
    }

    private long now() {
        nowMillis = Math.max(nowMillis, clock.epochMillis());
        return nowMillis;
    }
}
