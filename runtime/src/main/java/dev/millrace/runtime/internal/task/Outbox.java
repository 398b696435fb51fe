package dev.millrace.runtime.internal.task;

import dev.millrace.operators.operator.Combiner;
import dev.millrace.protocol.DeadLetterReason;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.agent.Channel;
import dev.millrace.protocol.agent.Clock;
import dev.millrace.protocol.log.OutputRecord;
import dev.millrace.runtime.internal.monitor.Activity;
import dev.millrace.runtime.internal.monitor.TaskMeter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Everything that leaves one task: batches for other tasks, and encoded records for the sink. Owned by that task. */
final class Outbox {
    /** A busy task holds a part-filled batch no longer than this. An idle one holds nothing. */
    private static final long LINGER_NANOS = Duration.ofMillis(2).toNanos();

    private static final int SINK_BATCH_BYTES = 256 << 10;
    private static final int RECORD_OVERHEAD_BYTES = 128;

    private final Channel<SinkMessage> sink;
    private final Clock clock;
    private final TaskMeter meter;
    private final List<Lane> lanes = new ArrayList<>();
    private final List<Combiner> combiners = new ArrayList<>();
    private final Set<String> topics = new HashSet<>();
    private final Map<DeadLetterReason, Long> deadLetters = new HashMap<>();
    private List<OutputRecord> records = new ArrayList<>();
    private long recordBytes;
    private long watermark = EventTime.BEGINNING;
    private long trailMillis;
    private long flushedNanos;

    Outbox(Channel<SinkMessage> sink, Clock clock, TaskMeter meter) {
        this.meter = meter;
        this.sink = sink;
        this.clock = clock;
        flushedNanos = clock.nanos();
    }

    TaskMeter meter() {
        return meter;
    }

    long watermark() {
        return watermark;
    }

    void addLane(Lane lane) {
        lanes.add(lane);
    }

    void addCombiner(Combiner combiner) {
        combiners.add(combiner);
    }

    /** Keeps the watermark this far behind what {@link #advance} is given, until the end of time. */
    void trail(long millis) {
        trailMillis = millis;
    }

    void addTopic(String topic) {
        topics.add(topic);
    }

    /** Backpressure: the task starts no step while this is false. */
    boolean hasRoom() {
        for (Lane lane : lanes) {
            if (!lane.hasRoom()) {
                return false;
            }
        }
        return sink.hasRoom();
    }

    /** Which kind of queue is full. Idle if none is. */
    Activity blockage() {
        if (!sink.hasRoom()) {
            return Activity.BLOCKED_BY_OUTPUT;
        }
        return hasRoom() ? Activity.IDLE : Activity.BLOCKED_BY_STEP;
    }

    void write(OutputRecord record, int payloadBytes) {
        records.add(record);
        recordBytes += payloadBytes + RECORD_OVERHEAD_BYTES;
        if (recordBytes >= SINK_BATCH_BYTES) {
            flushRecords();
        }
    }

    void writeDeadLetter(OutputRecord letter, DeadLetterReason reason) {
        deadLetters.merge(reason, 1L, Long::sum);
        write(letter, letter.payloadBytes());
    }

    /** Sets the watermark that follows everything emitted so far. Returns whether it moved. */
    boolean advance(long reached) {
        long to = EventTime.trailing(reached, trailMillis);
        if (to <= watermark) {
            return false;
        }
        watermark = to;
        for (Combiner combiner : combiners) {
            combiner.release(to);
        }
        for (Lane lane : lanes) {
            lane.advance(to);
        }
        return true;
    }

    void endStep(boolean busy) {
        long now = clock.nanos();
        if (!busy || now - flushedNanos >= LINGER_NANOS) {
            flushedNanos = now;
            flush();
        }
    }

    /** Sends the barrier down every queue, ahead of the snapshot so that later tasks can take theirs meanwhile. */
    void pass(Barrier barrier, Supplier<SinkMessage.TaskState> state) {
        combiners.forEach(Combiner::releaseAll);
        flush();
        lanes.forEach(lane -> lane.send(barrier));
        meter.seal(barrier.number());
        Map<String, Long> watermarks = topics.stream().collect(Collectors.toMap(topic -> topic, topic -> watermark));
        sink.add(new SinkMessage.Snapshot(barrier.number(), state.get(), watermarks, Map.copyOf(deadLetters)), 0);
    }

    private void flush() {
        for (Lane lane : lanes) {
            lane.flush();
        }
        flushRecords();
    }

    private void flushRecords() {
        if (!records.isEmpty()) {
            List<OutputRecord> full = records;
            records = new ArrayList<>(full.size());
            sink.add(new SinkMessage.Records(full), recordBytes);
            recordBytes = 0;
        }
    }
}
