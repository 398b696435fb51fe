package dev.millrace.source;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.Format;
import dev.millrace.api.Undecodable;
import dev.millrace.api.internal.SourceSpec;
import dev.millrace.protocol.Booking;
import dev.millrace.protocol.DeadLetterReason;
import dev.millrace.protocol.EventHeader;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.Receiver;
import dev.millrace.protocol.Skips;
import dev.millrace.protocol.StepContext;
import dev.millrace.protocol.agent.Clock;
import dev.millrace.protocol.log.InputRecord;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns a source's records into timed values or dead letters. Owned by one reader. */
final class RecordDecoder {
    private final Format<Object> format;
    private final SourceSpec.Timing timing;
    private final @Nullable String writer;
    private final UndecodableSample sample;
    private final Receiver out;
    private final StepContext step;
    private final Clock clock;
    private final Skips skips;
    private final Consumer<Object> collect = this::collect;

    // What the current record holds.
    private final List<Object> values = new ArrayList<>();
    private long[] times = new long[1];
    private boolean[] markers = new boolean[1];
    private @Nullable EventHeader header;
    private long newest;
    private long wantedWatermark;

    /** Not yet told to the sample, whose lock is too dear to take for every good record. */
    private int decoded;

    RecordDecoder(SourceFeeds feeds, Receiver out, StepContext step, Clock clock, Skips skips) {
        this.skips = skips;
        this.format = feeds.spec.format();
        this.timing = feeds.spec.timing();
        this.writer = feeds.spec.writer();
        this.sample = feeds.sample;
        this.out = out;
        this.step = step;
        this.clock = clock;
    }

    /**
     * Emits all of the record's values or none, and then moves its partition's watermark.
     *
     * @param floor the watermark that the task has already sent, which only idleness can put above the partition's
     */
    void process(InputRecord record, Watermark watermark, long floor) {
        if (skips.covers(record.source(), record.offset())) {
            step.deadLetter(DeadLetterReason.SKIPPED, Skipping.explain(record), null, record);
            return;
        }
        if (!decode(record, watermark.millis())) {
            return;
        }
        if (values.isEmpty()) {
            step.book(Booking.FILTERED, 1);
            return;
        }
        if (header != null) {
            watermark.saw(header.time());
            relay(record, header, floor);
            return;
        }
        long written = record.timestampMillis() >= 0 ? record.timestampMillis() : clock.epochMillis();
        if (newest > Math.min(written, EventTime.LIMIT / 2) + timing.maxAheadMillis()) {
            String error = "event time %s is more than %d ms past the Kafka timestamp %s"
                    .formatted(Instant.ofEpochMilli(newest), timing.maxAheadMillis(), Instant.ofEpochMilli(written));
            step.deadLetter(DeadLetterReason.FUTURE, error, null, record);
            return;
        }
        long stamp = Math.max(watermark.millis(), floor);
        bookExtraValues();
        for (int i = 0; i < values.size(); i++) {
            if (markers[i]) {
                step.book(Booking.FILTERED, 1);
            } else {
                out.accept(values.get(i), times[i], stamp, Origin.part(record, i, values.size()));
            }
        }
        watermark.saw(newest);
        watermark.propose(Math.min(wantedWatermark, EventTime.LIMIT));
    }

    void publish() {
        if (decoded > 0) {
            sample.addDecoded(decoded);
            decoded = 0;
        }
    }

    /** The writing chain has already timed and judged the record, and its commits move the watermark. */
    private void relay(InputRecord record, EventHeader header, long floor) {
        long stamp = Math.max(header.stamp(), floor);
        Origin origin = Relayed.origin(header, record);
        bookExtraValues();
        for (int i = 0; i < values.size(); i++) {
            out.accept(values.get(i), header.time(), stamp, Origin.part(origin, i, values.size()));
        }
    }

    private void bookExtraValues() {
        if (values.size() > 1) {
            step.book(Booking.MADE, values.size() - 1);
        }
    }

    private void collect(Object value) {
        values.add(requireNonNull(value, "The format gave a null value"));
    }

    /** Calls all of the user's functions. Returns false if the record has become a dead letter. */
    private boolean decode(InputRecord record, long watermark) {
        values.clear();
        try {
            header = writer == null ? null : Relayed.header(record, writer);
            if (header == null) {
                format.decode(record, collect);
                readTimes(record, watermark);
            } else if (!header.provisional()) {
                format.decode(record, collect);
            }
            decoded++;
            return true;
        } catch (Undecodable e) {
            String problem = String.valueOf(e.getMessage());
            publish();
            sample.addUndecodable(record, problem);
            step.deadLetter(DeadLetterReason.DECODE, problem, null, record);
        } catch (Exception e) {
            decoded++;
            step.rejectOrHalt(e, null, record);
        }
        return false;
    }

    private void readTimes(InputRecord record, long watermark) {
        if (times.length < values.size()) {
            times = new long[values.size()];
            markers = new boolean[values.size()];
        }
        newest = EventTime.BEGINNING;
        wantedWatermark = EventTime.BEGINNING;
        for (int i = 0; i < values.size(); i++) {
            Object value = values.get(i);
            long time = timing.timer().eventMillis(value, record, watermark);
            if (time < -EventTime.LIMIT) {
                throw new Undecodable("event time %d is over a million years ago".formatted(time));
            }
            times[i] = time;
            markers[i] = timing.isMarker().test(value);
            newest = Math.max(newest, time);
            wantedWatermark = Math.max(wantedWatermark, timing.rule().watermarkMillis(value, time, watermark));
        }
    }
}
