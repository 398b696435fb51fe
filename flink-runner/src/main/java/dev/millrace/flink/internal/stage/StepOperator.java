package dev.millrace.flink.internal.stage;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.Step;
import dev.millrace.flink.internal.job.Assembly;
import dev.millrace.flink.internal.job.Blueprint;
import dev.millrace.flink.internal.job.Halts;
import dev.millrace.flink.internal.state.FlinkTables;
import dev.millrace.protocol.bytes.MalformedBytes;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorV2;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.operators.Input;
import org.apache.flink.streaming.api.operators.MultipleInputStreamOperator;
import org.apache.flink.streaming.api.operators.OperatorSnapshotFutures;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.LatencyMarker;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.jspecify.annotations.Nullable;

/** Joins a {@link StepTask} to Flink's inputs, timers and checkpoints. */
public final class StepOperator extends AbstractStreamOperatorV2<byte[]>
        implements MultipleInputStreamOperator<byte[]> {
    private static final long serialVersionUID = 1;

    /** A record can make work due at once, such as a ranking's. Doing that for several records together is cheaper. */
    private static final long LINGER_MILLIS = 10;

    private static final int LINGER_RECORDS = 1024;

    /** The time of day can jump, so a long sleep could be far too long. */
    private static final long LONGEST_SLEEP_MILLIS = 1000;

    private static final ListStateDescriptor<byte[]> TASK_STATES =
            new ListStateDescriptor<>("tasks", BytePrimitiveArraySerializer.INSTANCE);

    public static final class Factory extends AbstractStreamOperatorFactory<byte[]> {
        private static final long serialVersionUID = 1;

        private final Blueprint blueprint;
        private final String label;
        private final int inputs;
        private final int cacheEntries;

        public Factory(Blueprint blueprint, Step step, int cacheEntries) {
            this.blueprint = blueprint;
            this.cacheEntries = cacheEntries;
            label = step.label();
            inputs = step.inputs().size();
            // Flink would chain a step with one forward input to the one before, and can do that only for its
            // one-input operators.
            setChainingStrategy(ChainingStrategy.HEAD);
        }

        @Override
        @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Flink's signature.
        public <T extends StreamOperator<byte[]>> T createStreamOperator(StreamOperatorParameters<byte[]> parameters) {
            return (T) new StepOperator(this, parameters);
        }

        @Override
        public Class<StepOperator> getStreamOperatorClass(ClassLoader loader) {
            return StepOperator.class;
        }
    }

    private interface Call {
        void run(StepTask task) throws Exception;
    }

    private final Factory factory;
    private final transient MailboxExecutor mailbox;
    private final AtomicBoolean woken = new AtomicBoolean();
    private transient @Nullable ListState<byte[]> taskStates;
    private transient @Nullable StepTask task;
    private transient @Nullable ScheduledFuture<?> timer;
    private long timerMillis = Long.MAX_VALUE;
    private int unworked;
    private boolean finished;

    private StepOperator(Factory factory, StreamOperatorParameters<byte[]> parameters) {
        super(parameters, factory.inputs);
        this.factory = factory;
        mailbox = parameters.getMailboxExecutor();
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        taskStates = context.getOperatorStateStore().getUnionListState(TASK_STATES);
        int index = getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
        int parallelism = getRuntimeContext().getTaskInfo().getNumberOfParallelSubtasks();
        var tables = new FlinkTables(getKeyedStateBackend(), index, parallelism, factory.cacheEntries);
        var host = new StepTask.Host(
                index, parallelism, tables, metrics, packet -> output.collect(new StreamRecord<>(packet)), this::wake);
        try {
            Assembly assembly = factory.blueprint.assemble();
            Step step = assembly.plan().statefulSteps().stream()
                    .filter(one -> one.label().equals(factory.label))
                    .findAny()
                    .orElseThrow();
            var heritage = new Heritage(factory.blueprint, step, index, parallelism, taskStates.get());
            task = new StepTask(assembly, step, heritage, host);
        } catch (MalformedBytes e) {
            throw Halts.forFlink(e.inCheckpoint("The state of step '%s'".formatted(factory.label)));
        } catch (RuntimeException e) {
            throw Halts.forFlink(e);
        }
    }

    @Override
    public void open() {
        workAt(processingTimeService.getCurrentProcessingTime());
    }

    @Override
    @SuppressWarnings("rawtypes") // Flink's signature.
    public List<Input> getInputs() {
        return IntStream.range(0, factory.inputs).<Input>mapToObj(Inlet::new).toList();
    }

    /** A bounded run's last checkpoint, or a savepoint's, should hold nothing that is already due. */
    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) throws Exception {
        work();
        call(StepTask::beforeBarrier);
    }

    @Override
    public OperatorSnapshotFutures snapshotState(
            long checkpoint, long timestamp, CheckpointOptions options, CheckpointStreamFactory streams)
            throws Exception {
        call(running -> requireNonNull(taskStates).update(List.of(running.snapshot(options.needsChannelState()))));
        return super.snapshotState(checkpoint, timestamp, options, streams);
    }

    @Override
    public void finish() throws Exception {
        call(StepTask::finish);
        finished = true;
    }

    @Override
    public void close() throws Exception {
        finished = true;
        try {
            if (task != null) {
                task.close();
            }
        } finally {
            super.close();
        }
    }

    private void work() throws Exception {
        if (!finished) {
            unworked = 0;
            call(StepTask::work);
            workAt(requireNonNull(task).nextClockMillis());
        }
    }

    private void workAt(long millis) {
        if (millis >= timerMillis) {
            return;
        }
        if (timer != null) {
            timer.cancel(false);
        }
        timerMillis = Math.min(millis, processingTimeService.getCurrentProcessingTime() + LONGEST_SLEEP_MILLIS);
        timer = processingTimeService.registerTimer(timerMillis, due -> {
            timerMillis = due == timerMillis ? Long.MAX_VALUE : timerMillis;
            work();
        });
    }

    private void wake() {
        if (woken.compareAndSet(false, true)) {
            try {
                mailbox.execute(
                        () -> {
                            woken.set(false);
                            work();
                        },
                        "wake");
            } catch (RejectedExecutionException ending) {
                // The task is closing, and the next one asks again.
            }
        }
    }

    private void call(Call call) throws Exception {
        try {
            call.run(requireNonNull(task));
        } catch (RuntimeException e) {
            throw Halts.forFlink(e);
        }
    }

    private final class Inlet implements Input<byte[]> {
        private final int input;

        Inlet(int input) {
            this.input = input;
        }

        @Override
        public void processElement(StreamRecord<byte[]> element) throws Exception {
            call(running -> running.onPacket(input, element.getValue()));
            if (++unworked == LINGER_RECORDS) {
                work();
            } else if (unworked == 1) {
                workAt(processingTimeService.getCurrentProcessingTime() + LINGER_MILLIS);
            }
        }

        @Override
        public void processWatermark(Watermark mark) throws Exception {
            call(running -> running.onWatermark(input, mark.getTimestamp()));
            work();
        }

        /** The source is never idle in Flink's sense: it applies Millrace's rule itself. */
        @Override
        public void processWatermarkStatus(WatermarkStatus status) {}

        @Override
        public void processLatencyMarker(LatencyMarker marker) {
            output.emitLatencyMarker(marker);
        }

        /** Each access to a table sets the key. */
        @Override
        public void setKeyContextElement(StreamRecord<byte[]> element) {}
    }
}
