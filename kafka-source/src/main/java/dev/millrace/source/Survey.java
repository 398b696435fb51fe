package dev.millrace.source;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.Unavailable;
import dev.millrace.api.internal.SourceSpec;
import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.Cut;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Retryable;
import dev.millrace.protocol.Skips;
import dev.millrace.protocol.agent.Clock;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.InputRecord;
import dev.millrace.protocol.log.Kafka;
import dev.millrace.protocol.log.LogReader;
import dev.millrace.protocol.log.Partition;
import dev.millrace.protocol.log.Position;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Relates offsets to event time, by reading a little of the input. Changes nothing in Kafka. Owned by one thread. */
public final class Survey implements AutoCloseable {
    private static final int SAMPLE_OFFSETS = 4096;

    /** A chain's topic has no disorder bound: the chain's own inputs may have run this far ahead of each other. */
    private static final int LINKED_SAMPLE_OFFSETS = 1 << 17;

    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Duration POLL = Duration.ofMillis(100);

    private final Kafka kafka;
    private final Cluster cluster;
    private final Clock clock;
    private @Nullable LogReader reader;

    public Survey(Kafka kafka, Cluster cluster, Clock clock) {
        this.kafka = kafka;
        this.cluster = cluster;
        this.clock = clock;
    }

    /**
     * Finds what a start at this offset leaves out. If the first record after it is on time, none before is later than
     * its time plus the disorder bound. It may be late or missing, so the last records before the offset are read as well.
     */
    public Cut.Entry cutAt(SourceSpec source, Partition partition, long offset) {
        long earliest = offset(partition, Cluster.Bound.EARLIEST);
        Times before = new Times(source);
        long from = offset;
        for (long span = source.writer() == null ? SAMPLE_OFFSETS : LINKED_SAMPLE_OFFSETS;
                from > earliest && before.isEmpty();
                span *= 2) {
            long to = from;
            from = Math.max(earliest, to - span);
            read(partition, from, to, record -> {
                before.add(record);
                return false;
            });
        }
        if (before.isEmpty() && earliest == 0) {
            return Cut.Entry.whole(partition, offset);
        }
        long end = offset(partition, Cluster.Bound.LAST_STABLE);
        Times after = new Times(source);
        read(partition, offset, before.isEmpty() ? end : Math.min(end, offset + SAMPLE_OFFSETS), record -> {
            after.add(record);
            return !after.isEmpty();
        });
        long bound = after.isEmpty()
                ? EventTime.BEGINNING
                : after.newest + source.timing().disorderMillis();
        return new Cut.Entry(partition, offset, before.watermark.millis(), Math.max(before.newest, bound));
    }

    /**
     * An early offset, not below {@code from}, by which the partition's watermark has reached a time; or its end. It is
     * found by bisection, since event time rises with the offset but for its disorder.
     */
    public long offsetAt(SourceSpec source, Partition partition, long from, long watermark) {
        long end = offset(partition, Cluster.Bound.LAST_STABLE);
        long best = end;
        long low = from;
        long high = end;
        while (low < high) {
            long middle = high - low <= SAMPLE_OFFSETS ? low : low + (high - low) / 2;
            long to = Math.min(end, middle + SAMPLE_OFFSETS);
            Times times = new Times(source);
            Optional<InputRecord> reaching = read(partition, middle, to, record -> {
                times.add(record);
                return times.watermark.millis() >= watermark;
            });
            if (reaching.isPresent()) {
                best = Math.min(best, reaching.get().offset() + 1);
                high = middle;
            } else {
                low = to;
            }
        }
        return best;
    }

    /** For a topic that a chain writes: its ends at that chain's first commit with such a watermark, if there is one. */
    public Map<Partition, Long> endsAt(SourceSpec source, Cluster.TopicInfo topic, long watermark) {
        Partition log = CommitRecord.log(requireNonNull(source.writer()));
        Map<Partition, Long> ends = new TreeMap<>();
        read(log, offset(log, Cluster.Bound.EARLIEST), offset(log, Cluster.Bound.LAST_STABLE), record -> {
            CommitRecord.read(record)
                    .output(topic.name())
                    .filter(output -> output.topicId().equals(topic.id()) && output.watermark() >= watermark)
                    .ifPresent(output -> ends.putAll(output.endsIn(topic)));
            return !ends.isEmpty();
        });
        return ends;
    }

    /** Returns the first record from {@code from} and below {@code to} that passes the test. */
    private Optional<InputRecord> read(Partition partition, long from, long to, Predicate<InputRecord> test) {
        if (from >= to) {
            return Optional.empty();
        }
        if (reader == null) {
            reader = kafka.reader(1);
        }
        reader.seek(partition, Position.at(from));
        reader.pause(partition, false);
        // A corrupt batch tells no time, and may be the very thing that a cut is meant to pass.
        Skips any = new Skips(List.of(new Skips.Range(partition, 0, Long.MAX_VALUE - 1)));
        Optional<InputRecord> found = Optional.empty();
        long movedAtNanos = clock.nanos();
        for (long position = from; position < to && found.isEmpty(); ) {
            if (clock.nanos() - movedAtNanos > PATIENCE.toNanos()) {
                throw Retryable.outage("Could not read %s beyond offset %d.".formatted(partition, position), null);
            }
            for (LogReader.Fetched fetched : Skipping.poll(reader, POLL, any)) {
                for (InputRecord record : fetched.records()) {
                    if (found.isEmpty() && record.offset() < to && test.test(record)) {
                        found = Optional.of(record);
                    }
                }
                position = fetched.next().offset();
                movedAtNanos = clock.nanos();
            }
        }
        reader.pause(partition, true);
        return found;
    }

    private long offset(Partition partition, Cluster.Bound bound) {
        return requireNonNull(cluster.offsets(List.of(partition), bound).get(partition));
    }

    @Override
    public void close() {
        if (reader != null) {
            reader.close();
        }
    }

    /** What some records of one partition do to its time. Those that would be dead letters do nothing. */
    private final class Times {
        final SourceSpec source;
        final Watermark watermark;
        long newest = EventTime.BEGINNING;

        Times(SourceSpec source) {
            this.source = source;
            watermark = new Watermark(Watermark.State.INITIAL, source.timing().maxJumpMillis());
        }

        boolean isEmpty() {
            return newest == EventTime.BEGINNING;
        }

        void add(InputRecord record) {
            try {
                if (source.writer() == null) {
                    decode(record);
                } else {
                    newest = Math.max(
                            newest, Relayed.header(record, source.writer()).time());
                }
            } catch (Unavailable e) {
                throw Retryable.outage(
                        "The format of topic '%s' is waiting. %s".formatted(source.topic(), e.getMessage()), e);
            } catch (Refusal e) {
                throw e;
            } catch (RuntimeException timeless) {
                // If a run comes to this record, it reports it. A cut may well be meant to pass it.
            }
        }

        private void decode(InputRecord record) {
            SourceSpec.Timing timing = source.timing();
            List<Object> values = new ArrayList<>();
            source.format().decode(record, values::add);
            long highest = EventTime.BEGINNING;
            long wanted = EventTime.BEGINNING;
            for (Object value : values) {
                long time = timing.timer().eventMillis(value, record, watermark.millis());
                highest = Math.max(highest, time);
                wanted = Math.max(wanted, timing.rule().watermarkMillis(value, time, watermark.millis()));
            }
            long written = record.timestampMillis() >= 0 ? record.timestampMillis() : clock.epochMillis();
            if (highest >= -EventTime.LIMIT
                    && highest <= Math.min(written, EventTime.LIMIT / 2) + timing.maxAheadMillis()) {
                newest = Math.max(newest, highest);
                watermark.propose(Math.min(wanted, EventTime.LIMIT));
            }
        }
    }
}
