package dev.millrace.runtime.internal.inspect.topics;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.Unavailable;
import dev.millrace.api.internal.Graph;
import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.SourceSpec;
import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.EventHeader;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.Retryable;
import dev.millrace.protocol.agent.Clock;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.InputRecord;
import dev.millrace.protocol.log.Kafka;
import dev.millrace.protocol.log.Partition;
import dev.millrace.runtime.internal.inspect.topics.LetterCount.Advice;
import dev.millrace.runtime.internal.inspect.topics.LogRanges.Range;
import dev.millrace.runtime.internal.print.Plain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Finds where a replay must start to read the records of some dead letters again. Owned by one thread. */
public final class Coverage {
    /** How many offsets before a letter's are searched for an event time. */
    private static final int LOOK_BACK = 100;

    private final boolean stateful;
    private final CommandWords replay;
    private final Kafka kafka;
    private final Clock clock;
    private final Map<String, SourceSpec> sources = new HashMap<>();
    private final Map<Partition, Range> logs = new HashMap<>();
    private final Map<Partition, Long> firsts = new TreeMap<>();
    private long covered;

    /** @param replay the command, less its name, start and end */
    public Coverage(Graph graph, CommandWords replay, Kafka kafka, Cluster cluster, Clock clock) {
        this.replay = replay;
        this.kafka = kafka;
        this.clock = clock;
        stateful = graph.steps().stream().anyMatch(step -> step.operation() instanceof Operation.Stateful);
        Plan.unlinked(graph).sources().forEach(source -> sources.put(source.topic(), source));
        cluster.describe(sources.keySet())
                .values()
                .forEach(topic -> LogRanges.whole(cluster, topic.partitions())
                        .forEach(range -> logs.put(range.partition(), range)));
    }

    void add(Letter letter) {
        if (letter.topic() == null) {
            return;
        }
        Partition partition = new Partition(letter.topic(), requireNonNull(letter.partition()));
        long offset = requireNonNull(letter.offset());
        Range log = logs.get(partition);
        if (log != null && offset >= log.from()) {
            firsts.merge(partition, offset, Math::min);
            covered++;
        }
    }

    Optional<Advice> advice() {
        if (firsts.isEmpty()) {
            return Optional.empty();
        }
        String offsets = firsts.entrySet().stream()
                .map(first -> first.getKey().topic() + ":" + first.getKey().index() + "=" + first.getValue())
                .collect(Collectors.joining(","));
        // A name that exists is resumed, so another start needs another name.
        String as = String.format(Locale.ROOT, "retry-%06x", offsets.hashCode() & 0xffffff);
        String withState = null;
        if (stateful) {
            OptionalLong time = timeBeforeAll();
            withState = time.isPresent()
                    ? replay.with(
                            "--as",
                            as + "-state",
                            "--from-event-time",
                            Plain.time(time.getAsLong()),
                            "--until",
                            "caught-up")
                    : replay.with("--as", as + "-state", "--from-start", "--until", "caught-up");
        }
        return Optional.of(new Advice(
                covered,
                replay.with("--as", as, "--from-offsets", offsets, "--until", "end"),
                withState,
                replay.omitted()));
    }

    /**
     * A checkpoint that has read a letter's record has also read those before it. So one that has seen no event as late
     * as some such record, of each partition, comes before every letter. The lowest time is taken, since a high one may
     * itself have been set aside.
     */
    private OptionalLong timeBeforeAll() {
        long lowest = Long.MAX_VALUE;
        try (LogRanges reader = new LogRanges(kafka, clock)) {
            for (Map.Entry<Partition, Long> first : firsts.entrySet()) {
                Range log = requireNonNull(logs.get(first.getKey()));
                long to = Math.min(first.getValue(), log.to());
                List<Long> times = new ArrayList<>();
                reader.read(new Range(log.partition(), Math.max(log.from(), to - LOOK_BACK), to), record -> {
                    times.addAll(eventTimes(record));
                    return true;
                });
                // A snapshot's rows, for one, have no time of their own.
                times.removeIf(time -> time <= SourceSpec.FIRST_SNAPSHOT || time > EventTime.LIMIT);
                if (times.isEmpty()) {
                    return OptionalLong.empty();
                }
                lowest = times.stream().reduce(lowest, Math::min);
            }
        }
        return OptionalLong.of(lowest);
    }

    private List<Long> eventTimes(InputRecord record) {
        SourceSpec source = requireNonNull(sources.get(record.topic()));
        List<Long> times = new ArrayList<>();
        try {
            byte[] header = record.header(EventHeader.NAME);
            if (source.writer() != null && header != null) {
                return List.of(EventHeader.decode(header).time());
            }
            source.format()
                    .decode(
                            record,
                            value ->
                                    times.add(source.timing().timer().eventMillis(value, record, EventTime.BEGINNING)));
        } catch (Unavailable e) {
            throw Retryable.outage("Cannot decode %s. %s".formatted(record.describe(), e.getMessage()), e);
        } catch (RuntimeException badRecord) {
            return List.of();
        }
        long latest = record.timestampMillis() + Math.min(source.timing().maxAheadMillis(), EventTime.LIMIT);
        return times.stream().allMatch(time -> time <= latest) ? times : List.of();
    }
}
