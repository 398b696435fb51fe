package dev.millrace.runtime.internal.cli;

import dev.millrace.api.internal.SourceSpec;
import dev.millrace.api.internal.TopicSpec;
import dev.millrace.options.Flag;
import dev.millrace.options.Invocation;
import dev.millrace.options.OffsetList;
import dev.millrace.options.Option;
import dev.millrace.options.Value;
import dev.millrace.options.Values;
import dev.millrace.protocol.From;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Until;
import dev.millrace.protocol.log.Partition;
import dev.millrace.runtime.internal.replay.Request;
import dev.millrace.runtime.internal.replay.Start;
import dev.millrace.runtime.internal.replay.Stop;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The flags of {@code replay}, and the {@link Request} that they make. */
final class ReplayFlags {
    static final Flag AS = new Flag("--as", "REPLAY", "Names the replay, which writes TOPIC.REPLAY. Required.");
    static final Flag DRY_RUN = new Flag("--dry-run", "", "Print what would be read, written and withheld, and stop.");
    static final Flag LIST = new Flag("--list", "", "List the chain's replays, and run none. This needs no broker.");

    private static final Flag FROM_OFFSETS = new Flag(
            "--from-offsets",
            "OFFSETS",
            "Start with empty state at TOPIC:0=120,TOPIC:1=95. Other partitions start at their beginning.");
    private static final Flag FROM_TIMESTAMP =
            new Flag("--from-timestamp", "TIME", "Start with empty state at this Kafka timestamp.");
    private static final Flag FROM_EVENT_TIME = new Flag(
            "--from-event-time", "TIME", "Start from the newest retained checkpoint that had seen no event this late.");
    private static final Flag FROM_SAVEPOINT =
            new Flag("--from-savepoint", "SAVEPOINT", "Start from a savepoint of the live chain.");
    private static final Flag FROM_START = new Flag("--from-start", "", "Start where the live chain began.");
    private static final Flag UNTIL_OFFSETS = new Flag(
            "--until-offsets", "OFFSETS", "Stop before these offsets. Other partitions are read to their end.");
    private static final Flag UNTIL_TIMESTAMP = new Flag("--until-timestamp", "TIME", "Stop at this Kafka timestamp.");
    private static final Flag UNTIL_EVENT_TIME =
            new Flag("--until-event-time", "TIME", "Stop once the watermark has reached this time.");
    private static final Flag RATE = new Flag("--rate", "N", "Read at most this many records a second.");

    static final List<Flag> ALL = List.of(
            AS,
            FROM_OFFSETS,
            FROM_TIMESTAMP,
            FROM_EVENT_TIME,
            FROM_SAVEPOINT,
            FROM_START,
            UNTIL_OFFSETS,
            UNTIL_TIMESTAMP,
            UNTIL_EVENT_TIME,
            RATE,
            DRY_RUN,
            LIST,
            Flag.JSON);

    private ReplayFlags() {}

    /** Otherwise {@link Placement} would ask for a new name, which a replay must not have. */
    static void requireLiveName(Invocation invocation) {
        Values values = invocation.values();
        if (values.find(Option.LAYERS).isPresent() && values.find(Option.NAME).isEmpty()) {
            throw new Refusal("A replay with --layers needs --name: that of the live chain.");
        }
    }

    static Request request(Invocation invocation, Job job) {
        Set<String> inputs = Stream.concat(
                        job.graph().sources().stream().map(SourceSpec::topic),
                        job.graph().openTopics().stream().map(TopicSpec::name))
                .collect(Collectors.toSet());
        return new Request(
                start(invocation, inputs),
                stop(invocation, inputs, job.settings().read().until()),
                invocation.values().find(Option.LAYERS).stream()
                        .flatMap(layers -> Arrays.stream(layers.text().split(",", -1)))
                        .map(String::strip)
                        .toList(),
                invocation
                        .find(RATE)
                        .map(rate -> rate.number(1, Integer.MAX_VALUE))
                        .orElse(0));
    }

    private static Optional<Start> start(Invocation invocation, Set<String> inputs) {
        List<Start> starts = new ArrayList<>();
        offsets(invocation, FROM_OFFSETS, inputs).map(Start.Offsets::new).ifPresent(starts::add);
        invocation
                .find(FROM_TIMESTAMP)
                .ifPresent(time -> starts.add(new Start.Position(new From.Timestamp(timestamp(time)))));
        invocation.find(FROM_EVENT_TIME).ifPresent(time -> starts.add(new Start.EventTime(time.epochMillis())));
        invocation.find(FROM_SAVEPOINT).ifPresent(label -> starts.add(new Start.Savepoint(label.text())));
        if (invocation.isSet(FROM_START)) {
            starts.add(new Start.OwnStart());
        }
        flagged(invocation, Option.FROM).ifPresent(from -> starts.add(new Start.Position(from.start())));
        return one(starts, Start::words, "start");
    }

    private static Stop stop(Invocation invocation, Set<String> inputs, Until until) {
        List<Stop> stops = new ArrayList<>();
        offsets(invocation, UNTIL_OFFSETS, inputs).map(Stop.Offsets::new).ifPresent(stops::add);
        invocation.find(UNTIL_TIMESTAMP).ifPresent(time -> stops.add(new Stop.Timestamp(timestamp(time))));
        invocation.find(UNTIL_EVENT_TIME).ifPresent(time -> stops.add(new Stop.EventTime(time.epochMillis())));
        flagged(invocation, Option.UNTIL).ifPresent(given -> stops.add(new Stop.AsRun(until)));
        return one(stops, Stop::words, "stop").orElse(new Stop.AsRun(until));
    }

    /** The value of a shared option, unless it comes from a variable or the file, which speak for the live chain. */
    static Optional<Value> flagged(Invocation invocation, Option option) {
        return invocation.values().find(option).filter(value -> value.origin().equals(option.flag()));
    }

    private static <T> Optional<T> one(List<T> given, Function<T, String> words, String verb) {
        if (given.size() > 1) {
            throw new Refusal("A replay can %s in only one place, but was given %s. Keep one."
                    .formatted(verb, given.stream().map(words).collect(Collectors.joining(" and "))));
        }
        return given.stream().findFirst();
    }

    private static Optional<Map<Partition, Long>> offsets(Invocation invocation, Flag flag, Set<String> inputs) {
        List<Value> given = invocation.all(flag);
        return given.isEmpty()
                ? Optional.empty()
                : Optional.of(OffsetList.parse(
                        flag.name(), given.stream().map(Value::text).collect(Collectors.joining(",")), inputs));
    }

    private static long timestamp(Value time) {
        long millis = time.epochMillis();
        // Kafka reads negative timestamps as "latest", "earliest" and the like.
        if (millis < 0) {
            throw new Refusal("%s is '%s', but must be in 1970 or later.".formatted(time.origin(), time.text()));
        }
        return millis;
    }
}
