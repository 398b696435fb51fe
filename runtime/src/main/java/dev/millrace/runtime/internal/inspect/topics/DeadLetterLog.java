package dev.millrace.runtime.internal.inspect.topics;

import dev.millrace.api.internal.Graph;
import dev.millrace.api.internal.Step;
import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.agent.Clock;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.InputRecord;
import dev.millrace.protocol.log.Kafka;
import dev.millrace.runtime.internal.inspect.topics.LetterCount.Group;
import dev.millrace.runtime.internal.inspect.topics.LogRanges.Range;
import dev.millrace.runtime.internal.print.Plain;
import dev.millrace.sink.OutputTopics;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The committed records of {@code NAME.dead-letters}, read one at a time. Owned by one thread. */
public final class DeadLetterLog {
    /** Far more than a chain's steps can give. */
    private static final int MOST_GROUPS = 10_000;

    /**
     * Which letters count.
     *
     * @param step a label, or a step's name alone
     * @param sinceMillis a Kafka timestamp
     */
    public record Filter(Optional<String> reason, Optional<String> step, OptionalLong sinceMillis) {
        public static final Filter ALL = new Filter(Optional.empty(), Optional.empty(), OptionalLong.empty());

        boolean accepts(Letter letter, long writtenMillis) {
            return reason.map(letter.reason()::equals).orElse(true)
                    && step.map(one -> names(one, letter.step())).orElse(true)
                    && writtenMillis >= sinceMillis.orElse(Long.MIN_VALUE);
        }
    }

    private record Kind(String reason, String step) {}

    private final Cluster.TopicInfo topic;
    private final Kafka kafka;
    private final Cluster cluster;
    private final Clock clock;

    /** @throws Refusal if the topic does not exist */
    public DeadLetterLog(String name, Kafka kafka, Cluster cluster, Clock clock) {
        String letters = OutputTopics.deadLetterTopic(name);
        Cluster.TopicInfo found = cluster.describe(List.of(letters)).get(letters);
        if (found == null) {
            throw new Refusal(
                    "The topic '%s' does not exist. If the chain has run, check --name and --bootstrap-servers."
                            .formatted(letters));
        }
        this.topic = found;
        this.kafka = kafka;
        this.cluster = cluster;
        this.clock = clock;
    }

    /** @throws Refusal unless the chain has such a step, or an earlier jar's has left a letter */
    public void requireStep(String step, Graph graph) {
        Set<String> known = new TreeSet<>();
        Stream.concat(graph.steps().stream(), Plan.unlinked(graph).steps().stream())
                .map(Step::label)
                .forEach(known::add);
        if (known.stream().anyMatch(label -> names(step, label))) {
            return;
        }
        scan(Filter.ALL, (letter, record) -> {
            boolean found = names(step, letter.step());
            if (found || known.size() < MOST_GROUPS) {
                known.add(letter.step());
            }
            return !found;
        });
        if (known.stream().noneMatch(label -> names(step, label))) {
            throw new Refusal(
                    "--step is '%s', but must be one of: %s.".formatted(step, Plain.text(String.join(", ", known))));
        }
    }

    private static boolean names(String given, String label) {
        return label.equals(given) || label.endsWith("/" + given);
    }

    /** Passes on letters, the oldest of each partition first, until {@code visitor} returns false. */
    public void list(Filter filter, Predicate<Letter> visitor) {
        scan(filter, (letter, record) -> visitor.test(letter));
    }

    /** @param coverage null if no replay is to be advised */
    public LetterCount count(Filter filter, @Nullable Coverage coverage) {
        Map<Kind, LongSummaryStatistics> times =
                new TreeMap<>(Comparator.comparing(Kind::reason).thenComparing(Kind::step));
        scan(filter, (letter, record) -> {
            times.computeIfAbsent(new Kind(letter.reason(), letter.step()), none -> new LongSummaryStatistics())
                    .accept(record.timestampMillis());
            if (times.size() > MOST_GROUPS) {
                throw new Refusal(
                        "Topic '%s' has over %d pairs of reason and step. Choose some with --reason or --step."
                                .formatted(topic.name(), MOST_GROUPS));
            }
            if (coverage != null) {
                coverage.add(letter);
            }
            return true;
        });
        List<Group> groups = times.entrySet().stream()
                .map(group -> new Group(
                        group.getKey().reason(),
                        group.getKey().step(),
                        group.getValue().getCount(),
                        Plain.time(group.getValue().getMin()),
                        Plain.time(group.getValue().getMax())))
                .toList();
        return new LetterCount(
                topic.name(),
                groups.stream().mapToLong(Group::count).sum(),
                groups,
                coverage == null ? null : coverage.advice().orElse(null));
    }

    private void scan(Filter filter, BiPredicate<Letter, InputRecord> visitor) {
        try (LogRanges logs = new LogRanges(kafka, clock)) {
            for (Range whole : LogRanges.whole(cluster, topic.partitions())) {
                boolean finished = logs.read(since(whole, filter), record -> {
                    Letter letter = Letter.of(record);
                    return !filter.accepts(letter, record.timestampMillis()) || visitor.test(letter, record);
                });
                if (!finished) {
                    return;
                }
            }
        }
    }

    private Range since(Range whole, Filter filter) {
        if (filter.sinceMillis().orElse(0) <= 0) {
            return whole;
        }
        long from = cluster.offsetsAt(
                        List.of(whole.partition()), filter.sinceMillis().orElseThrow())
                .getOrDefault(whole.partition(), whole.to());
        return new Range(whole.partition(), from, whole.to());
    }
}
