package dev.millrace.flink.internal.job;

import dev.millrace.api.internal.Step;
import dev.millrace.operators.plan.Plan;
import dev.millrace.operators.stage.Bookings;
import dev.millrace.operators.stage.Exits;
import dev.millrace.operators.stage.Fusion;
import dev.millrace.operators.stage.UpsertKeys;
import dev.millrace.protocol.Booking;
import dev.millrace.protocol.DeadLetterReason;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.Receiver;
import dev.millrace.protocol.StepContext;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.protocol.log.OutputRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;

/**
 * Gathers what leaves one stage in one task, as packets. They go to Flink only once the steps have returned, so that a
 * failure downstream is never taken for one of theirs. Owned by that task.
 */
public final class Dispatch implements Exits {
    private final Assembly assembly;
    private final List<Route> routes;
    private final MetricGroup metrics;
    private final Map<Integer, Bookings> bookings = new HashMap<>();
    private final List<byte[]> packets = new ArrayList<>();
    private final ByteWriter bytes = new ByteWriter();
    private long marked = EventTime.BEGINNING;

    public Dispatch(Assembly assembly, Step head, MetricGroup metrics) {
        this.assembly = assembly;
        this.metrics = metrics;
        routes = assembly.routes().stream()
                .filter(route -> route.head().id() == head.id())
                .toList();
    }

    /** The stage's steps, ending here. */
    public Fusion fuse(UpsertKeys upsertKeys) {
        return new Fusion(assembly.plan(), assembly.topics(), assembly.read().skips(), upsertKeys, this);
    }

    /** Follows everything so far with the watermark, if it has moved. */
    public void mark(long watermark) {
        if (watermark > marked) {
            marked = watermark;
            routes.forEach(route -> packets.add(Packets.mark(route.tag(), watermark, bytes)));
        }
    }

    public void flush(Consumer<byte[]> out) {
        for (int i = 0; i < packets.size(); i++) {
            out.accept(packets.get(i));
        }
        packets.clear();
    }

    @Override
    public Receiver route(Plan.Edge edge, StepContext step) {
        int tag = routes.stream()
                .filter(route -> route.leadsTo(edge.step(), edge.input()))
                .findAny()
                .orElseThrow()
                .tag();
        Wire wire = new Wire(assembly.plan(), edge.step(), edge.input());
        return (value, time, stamp, origin) -> {
            try {
                packets.add(wire.encode(tag, value, time, stamp, origin, bytes));
            } catch (Exception e) {
                step.rejectOrHalt(e, value, origin);
            }
        };
    }

    @Override
    public void write(OutputRecord record, int payloadBytes) {
        packets.add(Packets.of(record, bytes));
    }

    @Override
    public void writeDeadLetter(OutputRecord letter, DeadLetterReason reason) {
        packets.add(Packets.of(letter, bytes));
    }

    @Override
    public Bookings bookings(Step step) {
        return bookings.computeIfAbsent(step.id(), none -> new LetterCounts(metrics, step));
    }

    /** Flink counts the other records itself. */
    private static final class LetterCounts implements Bookings {
        private final MetricGroup metrics;
        private final Step step;
        private final Map<DeadLetterReason, Counter> counters = new HashMap<>();

        LetterCounts(MetricGroup metrics, Step step) {
            this.metrics = metrics;
            this.step = step;
        }

        @Override
        public void book(Booking booking, long records) {}

        @Override
        public void deadLetter(DeadLetterReason reason, @Nullable Origin origin) {
            counters.computeIfAbsent(
                            reason,
                            none -> metrics.addGroup("step", step.label())
                                    .addGroup("reason", reason.text())
                                    .counter("deadLetters"))
                    .inc();
        }
    }
}
