package dev.millrace.operators.lookup;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.Reject;
import dev.millrace.api.internal.AsyncSpec;
import dev.millrace.operators.operator.Operator;
import dev.millrace.operators.operator.OperatorContext;
import dev.millrace.operators.operator.Timed;
import dev.millrace.operators.process.Resources;
import dev.millrace.protocol.Booking;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.StepContext;
import dev.millrace.protocol.agent.Clock;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Joins each fact with a row from another system. A fact goes from the backlog to a slot, of which there are as many as
 * the capacity, and leaves once it has its answer. A checkpoint holds the facts of both and no answers. Owned by one task.
 */
final class AsyncOperator implements Operator {
    private final AsyncSpec spec;
    private final StepContext step;
    private final Clock clock;
    private final Fact.Output out;
    private final Backlog backlog;
    private final Resources resources;
    private final Requests requests;

    /** In order of arrival. */
    private final Set<Slot> slots = new LinkedHashSet<>();

    /** The slots in the order in which they leave: that of arrival or, if unordered, of their answers. */
    private final Queue<Slot> exit = new ArrayDeque<>();

    private long watermark = EventTime.BEGINNING;

    AsyncOperator(AsyncPlan plan, OperatorContext context) {
        spec = plan.spec;
        step = context.step();
        clock = context.clock();
        out = new Fact.Output(spec.join(), context.output(0), step);
        backlog = new Backlog(plan, context);
        resources = new Resources(plan.label, List.of(spec.client()), step);
        requests =
                new Requests(spec, requireNonNull(resources.find(spec.client().handle())), clock, context::wake);
    }

    @Override
    public void onRecord(
            int input, Object key, int hash, Object value, long time, long stamp, @Nullable Origin origin) {
        backlog.add(new Fact(Timed.of(value, time, origin), stamp), watermark);
        step.book(Booking.WAITING, 1);
        // Twice, so that a cached fact enters a slot and leaves it, and a batch of them never spills.
        move(2);
    }

    @Override
    public long advance(long reached) {
        watermark = reached;
        requests.poll();
        move(2 * STEP_ENTRIES);
        return reached;
    }

    private void move(int limit) {
        for (int moves = 0; moves < limit; moves++) {
            if (canLeave()) {
                Slot slot = exit.remove();
                slots.remove(slot);
                slot.leave();
            } else if (canEnter()) {
                enter(new Slot(backlog.remove()));
            } else {
                return;
            }
        }
    }

    private boolean canLeave() {
        Slot first = exit.peek();
        return first != null && first.done;
    }

    private boolean canEnter() {
        return slots.size() < spec.policy().capacity() && backlog.peek() != null;
    }

    private void enter(Slot slot) {
        slots.add(slot);
        if (spec.policy().ordered()) {
            exit.add(slot);
        }
        Object key;
        try {
            key = spec.key().apply(slot.item.fact().timed().value());
        } catch (RuntimeException e) {
            slot.fail(e);
            return;
        }
        if (key == null) {
            slot.answer(null);
        } else {
            requests.ask(key, slot);
        }
    }

    private Backlog.@Nullable Item oldest() {
        return slots.isEmpty() ? backlog.peek() : slots.iterator().next().item;
    }

    @Override
    public boolean hasWork() {
        return canLeave() || canEnter() || requests.nanosUntilDue() <= 0;
    }

    @Override
    public long nextClockMillis() {
        long nanos = requests.nanosUntilDue();
        return nanos == Long.MAX_VALUE
                ? Long.MAX_VALUE
                : clock.epochMillis() + TimeUnit.NANOSECONDS.toMillis(nanos) + 1;
    }

    @Override
    public long watermarkLimit() {
        Backlog.Item oldest = oldest();
        return oldest == null ? EventTime.END : oldest.watermark();
    }

    @Override
    public boolean isWaiting() {
        return !slots.isEmpty() || !backlog.isEmpty();
    }

    /** After a rescale a partition's new facts go to another task than its restored ones, and must not overtake them. */
    @Override
    public Demand demand() {
        Backlog.Item oldest = oldest();
        boolean restoring = oldest != null && oldest.restored() && spec.policy().ordered();
        return restoring || backlog.isLong() ? Demand.NOTHING : Demand.ALL;
    }

    @Override
    public byte[] snapshot() {
        return backlog.snapshot(slots.stream().map(slot -> slot.item));
    }

    @Override
    public void close() {
        try {
            requests.cancelAll();
        } finally {
            resources.close();
        }
    }

    private final class Slot implements Requests.Asker {
        final Backlog.Item item;
        boolean done;
        private @Nullable Object row;
        private @Nullable Exception rejection;

        Slot(Backlog.Item item) {
            this.item = item;
        }

        @Override
        public void answer(@Nullable Object found) {
            row = found;
            done = true;
            if (!spec.policy().ordered()) {
                exit.add(this);
            }
        }

        @Override
        public void fail(Exception failure) {
            Origin origin = item.fact().timed().origin();
            if (!(failure instanceof Reject) && !step.skips(origin)) {
                throw step.failure(failure, origin);
            }
            // The dead letter is written as the fact leaves. Until then a checkpoint holds the fact.
            rejection = failure;
            answer(null);
        }

        void leave() {
            step.book(Booking.WAITING, -1);
            Timed timed = item.fact().timed();
            if (rejection == null) {
                out.emit(item.fact(), row);
            } else {
                step.rejectOrHalt(rejection, timed.value(), timed.origin());
            }
        }
    }
}
