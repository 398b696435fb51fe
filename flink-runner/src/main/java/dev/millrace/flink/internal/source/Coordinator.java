package dev.millrace.flink.internal.source;

import dev.millrace.flink.internal.job.Blueprint;
import dev.millrace.flink.internal.job.RunMarks;
import dev.millrace.protocol.log.Partition;
import dev.millrace.source.InputState;
import dev.millrace.source.PartitionState;
import dev.millrace.source.Progress;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.jspecify.annotations.Nullable;

/** Deals partitions to the readers, and passes on what each has reported. It never talks to Kafka. */
final class Coordinator implements SplitEnumerator<Split, Board> {
    private final SplitEnumeratorContext<Split> context;
    private final InputState inputs;
    private final @Nullable String savepoint;
    private final RunMarks marks;
    private final Map<Partition, Progress> progress = new TreeMap<>();
    private final Map<Partition, PartitionState> unassigned = new TreeMap<>();

    /** @param blueprint gives the topics and partitions that the stored board lacks */
    Coordinator(SplitEnumeratorContext<Split> context, Board stored, Blueprint blueprint) {
        InputState submitted = blueprint.inputs();
        savepoint = blueprint.run().savepoint();
        marks = new RunMarks(blueprint.run().directory());
        this.context = context;
        inputs = stored.inputs().withTopicsOf(submitted);
        stored.progress().forEach(one -> progress.put(one.state().partition(), one));
        stored.unassigned().forEach(state -> unassigned.put(state.partition(), state));
        submitted.partitions().forEach(this::addIfNew);
    }

    @Override
    public void addReader(int reader) {
        assign();
        context.sendEventToSourceReader(reader, new Message(board()));
    }

    @Override
    public void handleSourceEvent(int reader, SourceEvent event) {
        Board report = ((Message) event).board();
        report.progress().forEach(one -> progress.put(one.state().partition(), one));
        report.unassigned().forEach(this::addIfNew);
        assign();
        context.sendEventToSourceReader(reader, new Message(board()));
    }

    @Override
    public void addSplitsBack(List<Split> splits, int reader) {
        for (Split split : splits) {
            unassigned.put(split.state().partition(), split.state());
            progress.put(split.state().partition(), Progress.unread(split.state()));
        }
    }

    @Override
    public Board snapshotState(long checkpoint) {
        return board();
    }

    private void addIfNew(PartitionState state) {
        if (progress.putIfAbsent(state.partition(), Progress.unread(state)) == null) {
            unassigned.put(state.partition(), state);
        }
    }

    private void assign() {
        unassigned.values().removeIf(state -> {
            Partition partition = state.partition();
            int reader = Math.floorMod(
                    (long) partition.topic().hashCode() + partition.index(), context.currentParallelism());
            boolean present = context.registeredReaders().containsKey(reader);
            if (present) {
                context.assignSplit(new Split(state), reader);
            }
            return present;
        });
    }

    private Board board() {
        return new Board(inputs, List.copyOf(progress.values()), List.copyOf(unassigned.values()));
    }

    @Override
    public void start() {
        if (savepoint != null) {
            marks.beganFrom(savepoint);
        }
    }

    /** Flink calls it for the savepoint of a stop too, and for no other savepoint, since those commit nothing. */
    @Override
    public void notifyCheckpointComplete(long checkpoint) {
        marks.committed(checkpoint, progress.values().stream().allMatch(Progress::finished));
    }

    @Override
    public void handleSplitRequest(int reader, @Nullable String host) {}

    @Override
    public void close() {}
}
