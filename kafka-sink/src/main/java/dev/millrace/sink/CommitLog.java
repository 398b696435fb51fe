package dev.millrace.sink;

import static java.util.Objects.requireNonNull;

import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Retryable;
import dev.millrace.protocol.agent.Clock;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.Cluster.Bound;
import dev.millrace.protocol.log.InputRecord;
import dev.millrace.protocol.log.Kafka;
import dev.millrace.protocol.log.LogReader;
import dev.millrace.protocol.log.Partition;
import dev.millrace.protocol.log.Position;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds a chain's last commit in {@code NAME.commits}. Owned by one thread. */
public final class CommitLog implements AutoCloseable {
    /** Small segments, since compaction never touches the newest one. */
    static final Map<String, String> SETTINGS =
            Map.of("cleanup.policy", "compact", "segment.bytes", Integer.toString(16 << 20));

    private static final Duration READ_TIMEOUT = Duration.ofSeconds(60);
    private static final Duration POLL = Duration.ofMillis(100);
    private static final int FIRST_SPAN = 16;

    /** A former leader that has been paused may give an old end. {@link Transactions} never commits on top of one. */
    public record Tail(Optional<CommitRecord> last, long endOffset) {
        static Retryable stale() {
            return Retryable.failure("A broker gave an end of the commit topic that was out of date.", null);
        }
    }

    private final Partition partition;
    private final Kafka kafka;
    private final Cluster cluster;
    private final Clock clock;
    private @Nullable LogReader reader;

    public CommitLog(String chain, Kafka kafka, Cluster cluster, Clock clock) {
        this.partition = CommitRecord.log(chain);
        this.kafka = kafka;
        this.cluster = cluster;
        this.clock = clock;
    }

    public static String topic(String chain) {
        return CommitRecord.log(chain).topic();
    }

    static void requireSuitable(Cluster.TopicInfo topic, Cluster.TopicSettings settings) {
        if (topic.partitionCount() != 1 || !settings.compacts() || settings.deletes()) {
            throw new Refusal(("The commit topic '%s' must have one partition (it has %d) and cleanup.policy=compact"
                            + " alone, or its last record could be lost. If the chain has never run, delete the topic"
                            + " and the chain creates it.")
                    .formatted(topic.name(), topic.partitionCount()));
        }
    }

    /** Whether a commit is under way or was cut short, so that {@link #peek()} may be one behind. */
    public boolean hasOpenTransaction() {
        return !cluster.describe(List.of(partition.topic())).isEmpty()
                && offset(Bound.LAST_STABLE) < offset(Bound.HIGH_WATERMARK);
    }

    /** The last commit so far, without disturbing a running instance. It may be out of date at once. */
    public Optional<CommitRecord> peek() {
        List<String> topic = List.of(partition.topic());
        Cluster.TopicInfo info = cluster.describe(topic).get(partition.topic());
        if (info == null) {
            return Optional.empty();
        }
        requireSuitable(info, requireNonNull(cluster.settings(topic).get(partition.topic())));
        return lastBefore(offset(Bound.LAST_STABLE));
    }

    /**
     * The end of the log. Call it only after fencing. It reads up to the high watermark, because the last stable offset
     * can still be short of a transaction whose fate is decided but whose marker has not been replicated.
     */
    public Tail tail() {
        long end = offset(Bound.HIGH_WATERMARK);
        return new Tail(lastBefore(end), end);
    }

    /** @param check may refuse the last commit, or the lack of one. If the end then proves old, that is a retry instead. */
    public Tail tail(Consumer<Optional<CommitRecord>> check) {
        Tail tail = tail();
        long end = tail.endOffset();
        try {
            check.accept(tail.last());
        } catch (Refusal refusal) {
            Map<Partition, Long> ends = cluster.confirmedEnds(List.of(partition), Map.of(partition, end + 1));
            throw requireNonNull(ends.get(partition)) > end ? Tail.stale() : refusal;
        }
        return tail;
    }

    private Optional<CommitRecord> lastBefore(long end) {
        long earliest = offset(Bound.EARLIEST);
        long to = end;
        for (long span = FIRST_SPAN; to > earliest; span *= 8) {
            long from = Math.max(earliest, to - span);
            InputRecord last = lastBetween(from, to);
            if (last != null) {
                return Optional.of(CommitRecord.read(last));
            }
            to = from;
        }
        return Optional.empty();
    }

    private @Nullable InputRecord lastBetween(long from, long to) {
        if (reader == null) {
            reader = kafka.reader(1);
        }
        reader.seek(partition, Position.at(from));
        long started = clock.nanos();
        InputRecord last = null;
        for (long position = from; position < to; ) {
            if (clock.nanos() - started > READ_TIMEOUT.toNanos()) {
                throw Retryable.outage(
                        "Could not read %s beyond offset %d of %d, so the last commit is unknown."
                                .formatted(partition, position, to),
                        null);
            }
            for (LogReader.Fetched fetched : reader.poll(POLL)) {
                position = fetched.next().offset();
                if (!fetched.records().isEmpty()) {
                    last = fetched.records().get(fetched.records().size() - 1);
                }
            }
        }
        return last;
    }

    private long offset(Bound bound) {
        return requireNonNull(cluster.offsets(List.of(partition), bound).get(partition));
    }

    @Override
    public void close() {
        if (reader != null) {
            reader.close();
        }
    }
}
