package dev.millrace.runtime.internal.commit;

import dev.millrace.operators.plan.Layout;
import dev.millrace.runtime.internal.task.Barrier;
import dev.millrace.runtime.internal.task.SinkMessage;
import dev.millrace.source.InputState;
import dev.millrace.source.PartitionState;
import dev.millrace.state.checkpoint.Section;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One checkpoint, from the request for its barrier until every task has answered. Owned by the sink thread. */
final class Checkpoint {
    final Barrier barrier;
    final long requestedAtNanos;

    /** When the last task had answered the barrier. */
    long alignedAtNanos;

    /** Awaits the check, begun at that time, that no input topic has been created again. */
    @Nullable
    Runnable sameTopics;

    final List<Section> sections = new ArrayList<>();
    final Map<String, Long> watermarks = new HashMap<>();
    final Map<String, Long> deadLetters = new TreeMap<>();
    long recordsRead;

    private final InputState shared;
    private final List<PartitionState> partitions = new ArrayList<>();
    private final Map<String, SortedMap<Integer, byte[]>> steps = new HashMap<>();
    private boolean complete;

    /** @param inputFinished whether a bounded run had processed all its input before the barrier was requested */
    Checkpoint(Barrier barrier, InputState shared, boolean inputFinished, long requestedAtNanos) {
        this.requestedAtNanos = requestedAtNanos;
        this.barrier = barrier;
        this.shared = shared;
        complete = inputFinished;
    }

    void add(SinkMessage.Snapshot snapshot) {
        if (snapshot.barrier() != barrier.number()) {
            throw new IllegalStateException(
                    "A task answered barrier %d during checkpoint %d".formatted(snapshot.barrier(), barrier.number()));
        }
        snapshot.watermarks().forEach((topic, watermark) -> watermarks.merge(topic, watermark, Math::min));
        snapshot.deadLetters().forEach((reason, count) -> deadLetters.merge(reason.text(), count, Long::sum));
        if (snapshot.state() instanceof SinkMessage.SourceState source) {
            partitions.addAll(source.partitions());
            recordsRead += source.recordsRead();
        } else if (snapshot.state() instanceof SinkMessage.KeyedState keyed) {
            steps.computeIfAbsent(keyed.step(), step -> new TreeMap<>()).put(keyed.task(), keyed.whole());
            sections.addAll(keyed.sections());
            complete &= keyed.settled();
        }
    }

    /** Whether a bounded run has nothing left to do after this checkpoint. */
    boolean completesRun() {
        return complete;
    }

    InputState inputs() {
        return shared.withPartitions(partitions);
    }

    Map<String, List<byte[]>> parts(Layout layout) {
        Map<String, List<byte[]>> parts = Parts.of(inputs(), layout);
        steps.forEach((step, tasks) -> parts.put(step, List.copyOf(tasks.values())));
        return parts;
    }
}
