package dev.millrace.flink.internal.stage;

import dev.millrace.api.Window;
import dev.millrace.api.internal.AsyncSpec;
import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.Step;
import dev.millrace.flink.internal.job.Assembly;
import dev.millrace.flink.internal.job.Dispatch;
import dev.millrace.flink.internal.job.Packets;
import dev.millrace.flink.internal.job.Wire;
import dev.millrace.flink.internal.state.FlinkTables;
import dev.millrace.operators.cut.Gate;
import dev.millrace.operators.cut.Withholding;
import dev.millrace.operators.operator.Operator;
import dev.millrace.operators.operator.OperatorContext;
import dev.millrace.operators.plan.Plan;
import dev.millrace.operators.stage.Fusion;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.Receiver;
import dev.millrace.protocol.StepContext;
import dev.millrace.protocol.agent.Clock;
import dev.millrace.protocol.agent.Signal;
import dev.millrace.state.keyed.TableStore;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.flink.metrics.MetricGroup;

/** One task of a stateful step: the local engine's operator, fed as that engine feeds it. Owned by the task's thread. */
final class StepTask implements AutoCloseable {
    private static final long LONGEST_WAIT_MILLIS = 100;

    /** @param wake may be called on any thread, and has {@link #work()} called soon */
    record Host(
            int task, int parallelism, FlinkTables tables, MetricGroup metrics, Consumer<byte[]> out, Runnable wake) {}

    private final Host host;
    private final Operation.Stateful operation;
    private final Heritage heritage;
    private final Dispatch dispatch;
    private final StepContext step;
    private final Operator operator;
    private final long trailMillis;
    private final Wire[] wires;
    private final long[] inputWatermarks;
    private final Signal signal = new Signal();
    private long watermark;

    StepTask(Assembly assembly, Step head, Heritage heritage, Host host) {
        this.host = host;
        this.heritage = heritage;
        Plan plan = assembly.plan();
        operation = (Operation.Stateful) head.operation();
        trailMillis = plan.operator(head).trailMillis();
        wires = IntStream.range(0, head.inputs().size())
                .mapToObj(input -> new Wire(plan, head, input))
                .toArray(Wire[]::new);
        inputWatermarks = new long[wires.length];
        Arrays.fill(inputWatermarks, EventTime.BEGINNING);
        watermark = heritage.watermark();
        dispatch = new Dispatch(assembly, head, host.metrics);
        Fusion fusion = dispatch.fuse(heritage.upsertKeys);
        step = fusion.context(head);
        Gate gate = new Withholding(plan, heritage.cut, heritage.lateStarts).gate(head);
        Runnable wake = () -> {
            signal.raise();
            host.wake.run();
        };
        try {
            operator = plan.operator(head).create(new Context(head, fusion, gate, heritage, host, wake));
        } catch (RuntimeException e) {
            throw step.failure(e, null);
        }
    }

    void onPacket(int input, byte[] packet) throws InterruptedException {
        Wire.Arrival record;
        try {
            record = wires[input].decode(packet);
        } catch (RuntimeException e) {
            throw step.failure(e, null);
        }
        long stamp = record.stamp();
        if (operation.isTimedBy(input)) {
            long floor = Operator.NO_KEY.equals(record.key()) ? watermark : heritage.floor(Packets.group(packet));
            stamp = Math.max(stamp, Math.max(watermark, floor));
        }
        try {
            operator.onRecord(
                    input, record.key(), record.hash(), record.value(), record.time(), stamp, record.origin());
        } catch (Exception e) {
            step.rejectOrHalt(e, record.value(), record.origin());
        }
        afterCall();
        // Holding up the task is how Flink slows the sources.
        workWhile(() -> operator.demand() == Operator.Demand.NOTHING);
    }

    void onWatermark(int input, long reached) {
        inputWatermarks[input] = Math.max(inputWatermarks[input], reached);
        operator.onWatermark(input, inputWatermarks[input]);
        long lowest = EventTime.END;
        for (int each = 0; each < wires.length; each++) {
            lowest = operation.isTimedBy(each) ? Math.min(lowest, inputWatermarks[each]) : lowest;
        }
        watermark = Math.max(watermark, lowest);
    }

    /** Does all that is due, by the watermark and by the time of day. */
    void work() {
        for (boolean more = true; more; ) {
            try {
                long nowMillis = Clock.SYSTEM.epochMillis();
                boolean byClock = operator.nextClockMillis() <= nowMillis;
                if (byClock) {
                    operator.onClock(nowMillis, watermark);
                    host.tables.trim();
                }
                long done = operator.advance(watermark);
                dispatch.mark(EventTime.trailing(Math.min(done, operator.watermarkLimit()), trailMillis));
                more = done < watermark || operator.hasWork();
            } catch (RuntimeException e) {
                throw step.failure(e, null);
            }
            afterCall();
        }
    }

    /** After a rescale, a stored fact could be overtaken by its partition's next one in another task. So none is stored. */
    void beforeBarrier() throws InterruptedException {
        if (operation instanceof AsyncSpec lookup && lookup.policy().ordered()) {
            workWhile(operator::isWaiting);
        }
    }

    /** At the end of the input: waits for the answers that are outstanding. */
    void finish() throws InterruptedException {
        work();
        workWhile(operator::isWaiting);
    }

    long nextClockMillis() {
        return operator.nextClockMillis();
    }

    byte[] snapshot(boolean unaligned) {
        try {
            byte[] state = heritage.encode(watermark, operator.snapshot(), unaligned);
            host.tables.writeBack();
            return state;
        } catch (RuntimeException e) {
            throw step.failure(e, null);
        }
    }

    private void afterCall() {
        try {
            host.tables.trim();
        } catch (RuntimeException e) {
            throw step.failure(e, null);
        }
        dispatch.flush(host.out);
    }

    private void workWhile(BooleanSupplier condition) throws InterruptedException {
        while (condition.getAsBoolean()) {
            signal.lower();
            work();
            if (condition.getAsBoolean()) {
                long millis = Math.min(LONGEST_WAIT_MILLIS, operator.nextClockMillis() - Clock.SYSTEM.epochMillis());
                signal.await(TimeUnit.MILLISECONDS.toNanos(millis));
            }
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
        }
    }

    @Override
    public void close() {
        operator.close();
    }

    private record Context(Step head, Fusion fusion, Gate gate, Heritage heritage, Host host, Runnable waker)
            implements OperatorContext {
        @Override
        public TableStore state() {
            return host.tables;
        }

        @Override
        public Receiver output(int port) {
            return gate.guard(port, fusion.after(head, port));
        }

        @Override
        public boolean admits(Window window) {
            return gate.admits(window);
        }

        @Override
        public StepContext step() {
            return fusion.context(head);
        }

        @Override
        public Clock clock() {
            return Clock.SYSTEM;
        }

        @Override
        public void wake() {
            waker.run();
        }

        @Override
        public int task() {
            return host.task;
        }

        @Override
        public int parallelism() {
            return host.parallelism;
        }

        @Override
        public long restoredWatermark() {
            return heritage.watermark();
        }

        @Override
        public List<byte[]> restored() {
            return heritage.operatorStates;
        }
    }
}
