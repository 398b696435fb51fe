package dev.millrace.flink.internal.source;

import dev.millrace.flink.internal.job.Blueprint;
import dev.millrace.flink.internal.job.Halts;
import dev.millrace.protocol.log.Partition;
import dev.millrace.source.InputState;
import dev.millrace.source.PartitionState;
import dev.millrace.source.Progress;
import dev.millrace.source.Share;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.io.InputStatus;
import org.jspecify.annotations.Nullable;

/** One subtask of the source: its splits, its exchange with the coordinator, and its checkpoints. */
final class ShareReader implements SourceReader<byte[], Split> {
    static final long REPORT_NANOS = Duration.ofMillis(50).toNanos();

    /** Every reader is sent every partition's progress, so a large job reports less often: 100,000 entries a second in all. */
    private static final long ENTRY_NANOS = 10_000;

    private final Blueprint blueprint;
    private final SourceReaderContext context;
    private final Share share;
    private final Map<Partition, PartitionState> own = new TreeMap<>();
    private final NavigableMap<Long, List<PartitionState>> uncommitted = new TreeMap<>();
    private volatile CompletableFuture<Void> available = new CompletableFuture<>();
    private @Nullable Board heard;
    private @Nullable Reading reading;
    private long reportedNanos = System.nanoTime();
    private boolean awaitsAnswer;
    private boolean reportedEnd;

    ShareReader(Blueprint blueprint, SourceReaderContext context) {
        this.blueprint = blueprint;
        this.context = context;
        share = new Share(context.currentParallelism());
    }

    @Override
    public void addSplits(List<Split> splits) {
        for (Split split : splits) {
            own.put(split.state().partition(), split.state());
            share.take(split.state().partition());
        }
    }

    @Override
    public void handleSourceEvents(SourceEvent event) {
        heard = ((Message) event).board();
        heard.progress().forEach(share::hear);
        awaitsAnswer = false;
        available.complete(null);
    }

    @Override
    public InputStatus pollNext(ReaderOutput<byte[]> out) {
        if (available.isDone()) {
            available = new CompletableFuture<>();
        }
        if (heard == null) {
            return InputStatus.NOTHING_AVAILABLE;
        }
        try {
            if (reading == null) {
                reading = new Reading(blueprint, context, share, withOwnStates(heard), () -> available.complete(null));
                heard.progress().forEach(share::hear);
            }
            // Asked first, so that the step which follows sends the last watermarks.
            boolean finished = reading.isFinished();
            boolean moved = reading.step(out::collect);
            // The others wait for the last report, and Flink fails a job whose event finds its task gone.
            if (!awaitsAnswer && reportedEnd) {
                return InputStatus.END_OF_INPUT;
            }
            long dueNanos =
                    Math.max(REPORT_NANOS, ENTRY_NANOS * heard.progress().size() * context.currentParallelism());
            if (!awaitsAnswer && (finished || System.nanoTime() - reportedNanos >= dueNanos)) {
                report(reading, heard.inputs());
                reportedEnd = finished;
            }
            return moved ? InputStatus.MORE_AVAILABLE : InputStatus.NOTHING_AVAILABLE;
        } catch (RuntimeException e) {
            throw Halts.forFlink(e);
        }
    }

    private InputState withOwnStates(Board board) {
        Map<Partition, PartitionState> all = new TreeMap<>();
        board.progress().forEach(one -> all.put(one.state().partition(), one.state()));
        all.putAll(own);
        return board.inputs().withPartitions(all.values());
    }

    private void report(Reading from, InputState inputs) {
        List<Progress> progress = from.states().stream().map(share::report).toList();
        context.sendSourceEventToCoordinator(new Message(new Board(inputs, progress, share.unheard())));
        reportedNanos = System.nanoTime();
        awaitsAnswer = true;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        return available;
    }

    @Override
    public List<Split> snapshotState(long checkpoint) {
        if (reading != null) {
            try {
                reading.requireSameTopics();
            } catch (RuntimeException e) {
                throw Halts.forFlink(e);
            }
            reading.states().forEach(state -> own.put(state.partition(), state));
        }
        uncommitted.put(checkpoint, List.copyOf(own.values()));
        return own.values().stream().map(Split::new).toList();
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) {
        List<PartitionState> states = uncommitted.get(checkpoint);
        uncommitted.headMap(checkpoint, true).clear();
        if (states != null && reading != null) {
            reading.committed(states);
        }
    }

    @Override
    public void start() {}

    @Override
    public void notifyNoMoreSplits() {}

    @Override
    public void close() {
        if (reading != null) {
            reading.close();
        }
    }
}
