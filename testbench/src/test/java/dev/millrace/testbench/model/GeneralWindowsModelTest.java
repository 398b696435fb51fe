package dev.millrace.testbench.model;

import static dev.millrace.testbench.model.WindowModel.assertSame;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.Chain;
import dev.millrace.api.Keyed;
import dev.millrace.api.Measure;
import dev.millrace.api.Ranking;
import dev.millrace.api.Results;
import dev.millrace.api.Row;
import dev.millrace.api.Topic;
import dev.millrace.api.Trigger;
import dev.millrace.api.UpsertTopic;
import dev.millrace.api.Window;
import dev.millrace.api.Windows;
import dev.millrace.protocol.Until;
import dev.millrace.testbench.model.WindowModel.Group;
import dev.millrace.testbench.model.WindowModel.Sum;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Windows that fire more than once, keep their records, or are the user's own. */
class GeneralWindowsModelTest {
    record Ids(String key, long start, long end, List<Long> left, List<Long> right) {}

    record Pair(long left, long right) {}

    record Ranks(long start, long end, boolean closed, List<Sum> rows) {}

    /** Fires by its state and by event timers that it keeps setting. */
    private static final class Restless implements Trigger<Event, Long> {
        @Override
        public boolean onRecord(Event event, Context<Long> context) {
            context.setState(context.state().orElse(0L) + event.amount());
            context.setTimer(event.ts() + 2);
            return context.state().orElseThrow() % 3 == 0;
        }

        @Override
        public boolean onTimer(Context<Long> context) {
            context.setTimer(context.timeMillis() + 25);
            return true;
        }

        @Override
        public Long merge(Long earlier, Long later) {
            return earlier + later;
        }
    }

    static Stream<Arguments> runs() {
        return WindowModel.runs();
    }

    @ParameterizedTest(name = "seed {0}, {1}")
    @MethodSource("runs")
    void withLatenessTheFinalRowsRemainAndAreOnTimeForTheNextStep(long seed, Regime regime) {
        Log log = log(seed, regime, "a");
        long slide = seed % 2 == 0 ? 12 : 5;
        Windows windows = Windows.sliding(ofMillis(12), ofMillis(slide)).allowedLateness(ofMillis(9 + seed));

        assertUpsertsAndFinals(WindowModel.sliding(log.entries, 12, slide, 0, 9 + seed), windows, log, seed, regime);
    }

    @ParameterizedTest(name = "seed {0}, {1}")
    @MethodSource("runs")
    void mergingSessionsLeaveNoStaleRow(long seed, Regime regime) {
        Log log = log(seed, regime, "a");
        ToLongFunction<Event> gap = event -> seed % 2 == 0 ? 6 : 1 + event.id() % 17;
        long lateness = seed % 3 * 15;
        Windows windows = (seed % 2 == 0
                        ? Windows.sessions(ofMillis(6)).earlyEveryRecords(1)
                        : Windows.sessions(Event.class, event -> ofMillis(gap.applyAsLong(event)))
                                .trigger(Event.class, Long.class, new Restless()))
                .allowedLateness(ofMillis(lateness));

        assertUpsertsAndFinals(WindowModel.sessions(log.entries, gap, lateness), windows, log, seed, regime);
    }

    @ParameterizedTest(name = "seed {0}, {1}")
    @MethodSource("runs")
    void anAssignerOfTheUsersOwnEqualsTheModel(long seed, Regime regime) {
        Log log = log(seed, regime, "a");
        Windows windows = Windows.assignedBy("thirds", Event.class, (event, time, spans) -> {
            for (long start = time - 9; start <= time; start++) {
                if (start % 3 == 0) {
                    spans.add(start, start + 10);
                    spans.add(Instant.ofEpochMilli(start), Instant.ofEpochMilli(start + 10));
                }
            }
        });

        assertUpsertsAndFinals(WindowModel.sliding(log.entries, 10, 3, 0, 0), windows, log, seed, regime);
    }

    @ParameterizedTest(name = "seed {0}, {1}")
    @MethodSource("runs")
    void coGroupAndWindowJoinSeeEachSideInEventTimeOrder(long seed, Regime regime) {
        Log log = log(seed, regime, "a", "b");
        Windows sliding = Windows.sliding(ofMillis(10), ofMillis(5));
        // Long enough for several pages, and for sessions with pages to merge.
        long gap = 40 + seed % 3 * 10;
        Chain chain = WindowModel.chain(in -> {
            Keyed<String, Event> left = in.read(log.source("a")).keyBy(Event::key);
            Keyed<String, Event> right = in.read(log.source("b")).keyBy(Event::key);
            left.<Event, Ids>coGroup(
                            "groups",
                            right,
                            Windows.sessions(ofMillis(gap)),
                            (key, window, lefts, rights, out) -> out.accept(
                                    new Ids(key, window.startMillis(), window.endMillis(), ids(lefts), ids(rights))))
                    .writeTo(Topic.of("groups", Ids.class));
            left.windowJoin("pairs", right, sliding, (one, other) -> new Pair(one.id(), other.id()))
                    .writeTo(Topic.of("pairs", Pair.class));
        });
        WindowModel sessions = WindowModel.sessions(log.entries, event -> gap, 0);
        WindowModel windows = WindowModel.sliding(log.entries, 10, 5, 0, 0);
        List<Pair> pairs = new ArrayList<>();
        windows.groups.forEach(group ->
                ids(group, "a").forEach(one -> ids(group, "b").forEach(other -> pairs.add(new Pair(one, other)))));

        try (Trial trial = Trial.run(chain, log, seed, regime)) {
            assertSame(
                    trial.read("groups", Ids.class),
                    sessions.groups.stream()
                            .map(group ->
                                    new Ids(group.key(), group.start(), group.end(), ids(group, "a"), ids(group, "b")))
                            .toList());
            assertSame(trial.read("pairs", Pair.class), pairs);
            assertSame(
                    trial.deadLetters(),
                    Stream.concat(sessions.late.stream(), windows.late.stream()).toList());
        }
    }

    @ParameterizedTest(name = "seed {0}, {1}")
    @MethodSource("runs")
    void countWindowsAndGlobalWindowsEqualTheModel(long seed, Regime regime) {
        Log log = new Log(1, 0, "a");
        log(seed, regime, "a").entries.forEach(entry -> log.add("a", 0, entry.event()));
        int slide = 2 + (int) (seed % 3);
        int size = seed % 2 == 0 ? slide : seed % 4 == 1 ? 7 : 70;
        Chain chain = WindowModel.chain(in -> {
            Keyed<String, Event> keyed = in.read(log.source("a")).keyBy(Event::key);
            keyed.aggregate("counted", Windows.count(size, slide), Sum.MEASURES)
                    .finals()
                    .map(Sum::of)
                    .writeTo(Topic.of("counted", Sum.class));
            keyed.aggregate("global", Windows.global(), Sum.MEASURES)
                    .writeTo(UpsertTopic.of("global", Sum.class), Sum::of);
        });
        List<Sum> counted = new ArrayList<>();
        List<Sum> global = new ArrayList<>();
        log.entries.stream()
                .collect(Collectors.groupingBy(entry -> entry.event().key()))
                .forEach((key, entries) -> {
                    global.add(new Group(key, Long.MIN_VALUE, Long.MAX_VALUE, entries).sum());
                    for (int fired = 0; fired < entries.size(); fired += slide) {
                        int to = Math.min(fired + slide, entries.size());
                        List<Log.Entry> last = entries.subList(size == slide ? fired : Math.max(0, to - size), to);
                        var times = last.stream()
                                .mapToLong(entry -> entry.event().ts())
                                .summaryStatistics();
                        counted.add(new Group(key, times.getMin(), times.getMax() + 1, last).sum());
                    }
                });

        try (Trial trial = Trial.run(chain, log, seed, regime)) {
            assertSame(trial.read("counted", Sum.class), counted);
            assertSame(trial.read("global", Sum.class), global);
            assertThat(trial.deadLetters()).isEmpty();
        }
    }

    @ParameterizedTest(name = "seed {0}, {1}")
    @MethodSource("runs")
    void eachWindowHasOneFinalRankingAndItIsTheLast(long seed, Regime regime) {
        Log log = log(seed, regime, "a");
        Measure<?, Long> by = seed % 4 < 2 ? Sum.AMOUNT : Sum.COUNT;
        Windows plain = Windows.sliding(ofMillis(30), ofMillis(15));
        Chain chain = WindowModel.chain(in -> {
            Ranking<String> ranking = in.read(log.source("a"))
                    .keyBy(Event::key)
                    .aggregate("sums", seed % 2 == 0 ? plain : plain.earlyEveryRecords(2), Sum.MEASURES)
                    .top("top", 2, by);
            ranking.writeTo(UpsertTopic.of("latest", Ranks.class), GeneralWindowsModelTest::ranks);
            ranking.finals(GeneralWindowsModelTest::ranks).writeTo(Topic.of("finals", Ranks.class));
        });
        Comparator<Sum> order = Comparator.<Sum>comparingLong(sum -> seed % 4 < 2 ? -sum.amount() : -sum.count())
                .thenComparing(Sum::key);
        List<Ranks> expected = new ArrayList<>();
        WindowModel.sliding(log.entries, 30, 15, 0, 0).sums().stream()
                .collect(Collectors.groupingBy(Sum::start))
                .forEach((start, sums) -> expected.add(new Ranks(
                        start,
                        start + 30,
                        true,
                        sums.stream().sorted(order).limit(2).toList())));

        try (Trial trial = Trial.run(chain, log, seed, regime)) {
            assertSame(trial.read("finals", Ranks.class), expected);
            assertSame(trial.latest("latest", Ranks.class), expected);
        }
    }

    @Test
    void anEarlyRankingFollowsRowsThatRiseAndFall() {
        Log log = new Log(1, 0, "a");
        Chain chain = WindowModel.chain(in -> in.read(log.source("a"))
                .keyBy(Event::key)
                .aggregate("sums", Windows.tumbling(ofSeconds(1)).earlyEveryRecords(1), Sum.MEASURES)
                .top("top", 3, Sum.AMOUNT)
                .writeTo(UpsertTopic.of("out", Ranks.class), GeneralWindowsModelTest::ranks));
        Random random = new Random(1);
        try (Trial trial = new Trial(chain, log, 1)) {
            for (int id = 0; id < 120; id++) {
                if (id % 10 == 0) {
                    trial.restart(Until.STOPPED);
                }
                Event event = new Event(id, id, "k" + random.nextInt(6), random.nextInt(21) - 10);
                log.add("a", 0, event);
                trial.append("a", 0, event);
                trial.settle();

                List<Sum> best = WindowModel.sliding(log.entries, 1000, 1000, 0, 0).sums().stream()
                        .sorted(Comparator.comparingLong(Sum::amount).reversed().thenComparing(Sum::key))
                        .limit(3)
                        .toList();
                assertThat(trial.latest("out", Ranks.class)).containsExactly(new Ranks(0, 1000, false, best));
            }
        }
    }

    private static void assertUpsertsAndFinals(WindowModel model, Windows windows, Log log, long seed, Regime regime) {
        Chain chain = WindowModel.chain(in -> {
            Results<String> results =
                    in.read(log.source("a")).keyBy(Event::key).aggregate("sums", windows, Sum.MEASURES);
            results.writeTo(UpsertTopic.of("out", Sum.class), Sum::of);
            results.finals()
                    .map(row -> new Event(0, 0, "", row.get(Sum.AMOUNT)))
                    .ofType(Event.class)
                    .all()
                    .aggregate("next", Windows.tumbling(ofMillis(1)), Sum.MEASURES)
                    .writeTo(UpsertTopic.of("next", Sum.class), Sum::of);
        });
        try (Trial trial = Trial.run(chain, log, seed, regime)) {
            assertSame(trial.latest("out", Sum.class), model.sums());
            assertSame(
                    trial.read("next", Sum.class),
                    WindowModel.sliding(model.asInput(), 1, 1, 0, 0).sums());
            assertSame(trial.deadLetters(), model.late);
        }
    }

    private static Log log(long seed, Regime regime, String... topics) {
        return Log.random(seed, regime == Regime.RESTORE_AT_EVERY_POSITION ? 40 : 600, topics);
    }

    private static Ranks ranks(Window window, List<Row<String>> rows) {
        return new Ranks(
                window.startMillis(),
                window.endMillis(),
                window.isFinal(),
                rows.stream().map(Sum::of).toList());
    }

    private static List<Long> ids(List<Event> events) {
        return events.stream().map(Event::id).toList();
    }

    private static List<Long> ids(Group group, String topic) {
        return group.entries().stream()
                .filter(entry -> entry.topic().equals(topic))
                .map(entry -> entry.event().id())
                .toList();
    }
}
