package dev.millrace.testbench.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.Processing;
import dev.millrace.api.Processor;
import dev.millrace.api.State;
import dev.millrace.api.Value;
import dev.millrace.api.internal.Graph;
import dev.millrace.operators.operator.Operator;
import dev.millrace.operators.operator.OperatorContext;
import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.DeadLetterReason;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.Receiver;
import dev.millrace.protocol.StepContext;
import dev.millrace.protocol.agent.Clock;
import dev.millrace.state.codec.Codecs;
import dev.millrace.state.codec.KeyCodec;
import dev.millrace.state.heap.HeapBackend;
import dev.millrace.state.keyed.StateBackend;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What processing stores, measured by the bytes of its checkpoints. */
class ProcessSpaceTest {
    private static final Duration TTL = Duration.ofSeconds(10);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void expiredStateIsSweptInBoundedStepsThoughItsKeysNeverReturn(boolean byClock) {
        State<Value<Long>> value = expiring(State.value("value", Long.class, TTL), byClock);
        State<List<Long>> list = expiring(State.list("list", Long.class, TTL), byClock);
        State<Map<Long, Long>> map = expiring(State.map("map", Long.class, Long.class, TTL), byClock);
        OneTask task = new OneTask(Processing.emitting(String.class).with(value, list, map), (event, c) -> {
            c.get(value).set(event.id());
            c.get(list).add(event.id());
            c.get(map).put(event.id(), event.id());
        });
        for (int id = 0; id < 6000; id++) {
            task.send(new Event(id, id, id % 2 == 0 ? "hot" : "k" + id, 0));
        }
        long full = task.bytes(true);

        assertThat(task.advance(9_999)).isEqualTo(1);
        assertThat(task.bytes(true)).isEqualTo(full);
        assertThat(task.advance(17_251)).isGreaterThan(10);
        assertThat(task.bytes(true)).isZero();
    }

    @Test
    void aChangeToALargeListOrMapCostsWhatChanged() {
        State<List<Long>> list = State.list("list", Long.class, TTL);
        State<Map<Long, Long>> map = State.map("map", Long.class, Long.class, TTL);
        OneTask task = new OneTask(Processing.emitting(String.class).with(list, map), (event, c) -> {
            c.get(list).add(event.id());
            c.get(map).put(event.amount(), event.id());
            if (c.get(list).size() > 50_000) {
                c.get(list).remove(0);
            }
        });
        for (int id = 0; id < 50_000; id++) {
            task.send(new Event(id, 0, "hot", id));
        }
        assertThat(task.bytes(false)).isGreaterThan(1_000_000);

        task.send(new Event(50_000, 0, "hot", 25_000));

        assertThat(task.bytes(false)).isBetween(1L, 1000L);
    }

    @Test
    void aTimerThatIsMovedOrCancelledLeavesNothingBehind() {
        OneTask task = new OneTask(Processing.emitting(String.class), (event, c) -> {
            if (event.amount() < 0) {
                c.cancelTimer("t");
            } else {
                c.setTimer("t", event.amount());
            }
        });
        new Random(1).longs(1000, 0, 1_000_000).forEach(at -> task.send(new Event(0, 0, "k", at)));
        assertThat(task.bytes(true)).isBetween(1L, 100L);

        task.send(new Event(0, 0, "k", -1));

        assertThat(task.bytes(true)).isZero();
    }

    private static <V> State<V> expiring(State<V> state, boolean byClock) {
        return byClock ? state.byClock() : state;
    }

    /** An operator whose time of day is the time of its last record or watermark. */
    private static final class OneTask implements OperatorContext, StepContext, Clock {
        private final StateBackend state = new HeapBackend(new StateBackend.Owner("step", 0, 1));
        private final KeyCodec<String> keys = Codecs.forKey(String.class);
        private final Operator operator;
        private long now;

        OneTask(Processing<Void, String> processing, Processor<String, Event, Void, String> processor) {
            Plan plan = new Plan(Graph.of(ProcessRig.keyed(processing, processor)), "test");
            operator = plan.operator(plan.statefulSteps().get(0)).create(this);
        }

        void send(Event event) {
            now = event.ts();
            operator.onRecord(0, event.key(), keys.hash(event.key()), event, now, now - 1, null);
        }

        /** Returns how many steps it took. */
        int advance(long to) {
            now = to;
            int steps = 1;
            for (; operator.advance(to) < to || operator.nextClockMillis() <= to; steps++) {
                operator.onClock(to, to);
            }
            return steps;
        }

        long bytes(boolean base) {
            return state.snapshot(base).stream()
                    .mapToLong(section -> section.changes().length)
                    .sum();
        }

        @Override
        public void wake() {}

        @Override
        public StateBackend state() {
            return state;
        }

        @Override
        public Receiver output(int port) {
            return (value, time, stamp, origin) -> {};
        }

        @Override
        public StepContext step() {
            return this;
        }

        @Override
        public Clock clock() {
            return this;
        }

        @Override
        public int task() {
            return 0;
        }

        @Override
        public int parallelism() {
            return 1;
        }

        @Override
        public long restoredWatermark() {
            return Long.MIN_VALUE;
        }

        @Override
        public List<byte[]> restored() {
            return List.of();
        }

        @Override
        public void deadLetter(DeadLetterReason reason, String error, Object value, Origin origin) {
            throw new AssertionError(error);
        }

        @Override
        public RuntimeException failure(Exception cause, Origin origin) {
            return new IllegalStateException(cause);
        }

        @Override
        public long epochMillis() {
            return now;
        }

        @Override
        public long nanos() {
            return 0;
        }
    }
}
