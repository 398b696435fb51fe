package dev.millrace.runtime.internal.monitor;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.log.Partition;
import dev.millrace.runtime.internal.monitor.Status.PartitionStatus;
import dev.millrace.source.InputState;
import dev.millrace.source.InputView;
import dev.millrace.source.InputView.PartitionView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows the inputs' offsets and watermarks, and finds the partitions that time waits for. Guarded by its monitor. */
final class InputWatch {
    /** The highest value so far, and when it was first seen. */
    private record Mark(long value, long sinceMillis) {
        Mark raise(Mark next) {
            return next.value > value ? next : this;
        }
    }

    private final Plan plan;
    private final Map<String, Mark> watermarks = new HashMap<>();
    private final Map<Partition, Mark> offsets = new HashMap<>();

    private List<InputView> views = List.of();
    private Map<Partition, Long> committed = Map.of();
    private Map<Partition, Long> stableEnds = Map.of();
    private Map<Partition, Long> ends = Map.of();

    InputWatch(Plan plan) {
        this.plan = plan;
    }

    static @Nullable Long known(long watermark) {
        return watermark == EventTime.BEGINNING || watermark == EventTime.END ? null : watermark;
    }

    void see(List<InputView> latest, long nowMillis) {
        views = latest;
        for (InputView view : views) {
            watermarks.merge(view.topic(), new Mark(view.watermark(), nowMillis), Mark::raise);
            for (PartitionView each : view.partitions()) {
                offsets.merge(each.partition(), new Mark(each.offset(), nowMillis), Mark::raise);
            }
        }
    }

    /** Returns whether any offset has moved. */
    boolean committed(InputState inputs) {
        Map<Partition, Long> before = committed;
        committed = inputs.offsets();
        return !committed.equals(before);
    }

    void heard(Map<Partition, Long> lastStable, Map<Partition, Long> highWatermarks) {
        stableEnds = lastStable;
        ends = highWatermarks;
    }

    List<Partition> partitions() {
        return List.copyOf(offsets.keySet());
    }

    List<PartitionStatus> status() {
        List<PartitionStatus> all = new ArrayList<>();
        for (InputView view : views) {
            Optional<PartitionView> holder = holder(view);
            for (PartitionView each : view.partitions()) {
                Partition partition = each.partition();
                long offset = committed.getOrDefault(partition, each.offset());
                // The broker's answer may be older than what has been read since.
                long stableEnd = Math.max(each.offset(), stableEnds.getOrDefault(partition, 0L));
                all.add(new PartitionStatus(
                        view.topic(),
                        partition.index(),
                        offset,
                        Math.max(0, stableEnd - offset),
                        stableEnd - each.offset(),
                        Math.max(0, ends.getOrDefault(partition, 0L) - stableEnd),
                        known(each.watermark()),
                        each.idle(),
                        since(offsets.get(partition)),
                        holder.filter(each::equals).isPresent() ? since(watermarks.get(view.topic())) : null,
                        view.writer()));
            }
        }
        return all;
    }

    /** Empty if the topic's time matters to no step, or if another topic that it meets is further behind. */
    private Optional<PartitionView> holder(InputView view) {
        Set<String> met = plan.alignedWith(view.topic());
        if (met.isEmpty()
                || view.watermark() == EventTime.END
                || views.stream()
                        .anyMatch(other -> met.contains(other.topic()) && other.watermark() < view.watermark())) {
            return Optional.empty();
        }
        // Idle partitions hold time only if all are idle, and then not those that have never had a record.
        return view.partitions().stream()
                .min(comparing(PartitionView::idle)
                        .thenComparing(each -> each.idle() && each.watermark() == EventTime.BEGINNING)
                        .thenComparingLong(PartitionView::watermark));
    }

    private static long since(@Nullable Mark mark) {
        return requireNonNull(mark).sinceMillis();
    }
}
