package dev.millrace.testbench.model;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.Chain;
import dev.millrace.api.Flow;
import dev.millrace.api.Keyed;
import dev.millrace.api.Reject;
import dev.millrace.api.Trigger;
import dev.millrace.api.UpsertTopic;
import dev.millrace.api.Windows;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.Until;
import dev.millrace.testbench.internal.Simulation;
import dev.millrace.testbench.model.WindowModel.Sum;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The time of day, triggers, rejection, and bursts. */
class WindowFiringTest {
    private static final long START = Simulation.START.toEpochMilli();

    @Test
    void earlyRowsComeByTheClockForChangedWindowsOnly() {
        try (var script = WindowScript.rows(Windows.tumbling(ofMillis(100)).earlyEvery(ofSeconds(10)))) {
            assertThat(script.send(1, 2, 101)).isEmpty();
            assertThat(script.passTime(9_999)).isEmpty();
            assertThat(script.passTime(1)).containsExactlyInAnyOrder("[0,100) 2?", "[100,200) 1?");
            script.send(3);
            assertThat(script.passTime(10_000)).containsExactly("[0,100) 3?");
            script.send(4);

            assertThat(script.watermark(99)).containsExactly("[0,100) 4");
            assertThat(script.passTime(10_000)).isEmpty();
        }
    }

    @Test
    void processingTimeWindowsIgnoreEventTimeAndCloseByTheClock() {
        try (var script =
                WindowScript.rows(Windows.sliding(ofSeconds(2), ofSeconds(1)).byClock())) {
            script.watermark(500);
            script.send(1, 900);
            assertThat(script.watermark(1_000_000)).isEmpty();
            assertThat(script.passTime(999)).isEmpty();
            assertThat(script.passTime(1)).containsExactly(span(-1000, 1000) + " 2");
            assertThat(script.lastTime()).isEqualTo(1_000_001);
            script.send(2);

            assertThat(script.finish()).containsExactlyInAnyOrder(span(0, 2000) + " 3", span(1000, 3000) + " 1");
            assertThat(script.deadLetters()).isEmpty();
        }
    }

    @Test
    void processingTimeSessionsCloseAfterAQuietGap() {
        try (var script = WindowScript.firings(Windows.sessions(ofSeconds(1)).byClock())) {
            script.send(1);
            assertThat(script.passTime(1000)).isEmpty();
            script.send(1);

            assertThat(script.passTime(1001)).containsExactly(span(0, 2000) + " 2");
        }
    }

    @Test
    void aTriggersTimersAndStateSurviveRestoresAndEndWithTheWindow() {
        Trigger<Event, Long> impatient = new Trigger<>() {
            @Override
            public boolean onRecord(Event event, Context<Long> context) {
                context.setState(context.state().orElse(0L) + 1);
                context.setClockTimer(context.clockMillis() + 500);
                context.setTimer(event.ts() + 10);
                if (context.state().orElseThrow() == 3) {
                    context.cancelTimers();
                    context.clearState();
                    return true;
                }
                return false;
            }
        };
        try (var script =
                WindowScript.rows(Windows.tumbling(ofMillis(100)).trigger(Event.class, Long.class, impatient))) {
            script.send(1);
            assertThat(script.passTime(499)).isEmpty();
            script.send(5);
            assertThat(script.passTime(499)).isEmpty();
            assertThat(script.passTime(1)).containsExactly("[0,100) 2?");
            assertThat(script.watermark(14)).isEmpty();
            assertThat(script.watermark(15)).containsExactly("[0,100) 2?");
            assertThat(script.send(20)).containsExactly("[0,100) 3?");
            assertThat(script.watermark(50)).isEmpty();
            script.send(95);

            assertThat(script.watermark(200)).containsExactly("[0,100) 4");
            assertThat(script.passTime(1000)).isEmpty();
        }
    }

    @Test
    void aTriggerThatAlwaysSetsAnotherTimerCannotKeepARunFromEnding() {
        Trigger<Event, Void> forever = new Trigger<>() {
            @Override
            public boolean onRecord(Event event, Context<Void> context) {
                return onTimer(context);
            }

            @Override
            public boolean onTimer(Context<Void> context) {
                context.setTimer(context.timeMillis());
                return false;
            }
        };
        try (var script = WindowScript.rows(Windows.global().trigger(Event.class, forever))) {
            script.send(1);
            assertThat(script.watermark(2000)).isEmpty();

            assertThat(script.finish()).containsExactly("all 1");
            assertThat(script.lastTime()).isEqualTo(EventTime.LIMIT);
        }
    }

    @Test
    void aRecordWithNoWindowOrARejectedGapIsADeadLetterAndChangesNothing() {
        Windows odd = Windows.assignedBy("odd", Event.class, (event, time, spans) -> {
            if (time % 2 == 1) {
                spans.add(0, 10);
            }
        });
        Windows picky = Windows.sessions(Event.class, event -> {
            if (event.ts() % 2 == 0) {
                throw new Reject("even");
            }
            return ofMillis(7);
        });
        for (Windows windows : List.of(odd, picky)) {
            try (var script = WindowScript.rows(windows)) {
                script.send(1, 8, 3);

                assertThat(script.finish()).singleElement().asString().endsWith(",10) 2");
                assertThat(script.deadLetters()).containsExactly("rejected a/0@1");
            }
        }
    }

    @Test
    void aRejectedFiringEmitsNothingAndLeavesOneDeadLetter() {
        try (var script = WindowScript.of(keyed ->
                keyed.<WindowScript.Line>apply("picky", Windows.tumbling(ofMillis(10)), (key, window, values, out) -> {
                    out.accept(new WindowScript.Line("from " + window.startMillis()));
                    if (values.size() > 1) {
                        throw new Reject("crowded");
                    }
                }))) {
            script.send(1, 2, 11);

            assertThat(script.finish()).containsExactly("from 10");
            assertThat(script.deadLetters()).containsExactly("rejected -/-@-");
        }
    }

    @Test
    void aRejectedRankingIsADeadLetter() {
        try (var script = WindowScript.of(keyed -> keyed.aggregate("sums", Windows.tumbling(ofMillis(10)), Sum.MEASURES)
                .top("top", 1, Sum.COUNT)
                .finals((window, rows) -> {
                    throw new Reject("no");
                }))) {
            script.send(1);

            assertThat(script.finish()).isEmpty();
            assertThat(script.deadLetters()).containsExactly("rejected -/-@-");
        }
    }

    @Test
    void tombstonesHaveTheKeysOfTheirRowsWhateverTheKeysType() {
        record Pair(String name, long number) {}
        Log log = new Log(1, 10, "a").add("a", 0, new Event(0, 1, "k\"", 1)).add("a", 0, new Event(1, 2, "k\"", 1));
        Windows windows = Windows.sessions(ofMillis(5)).earlyEveryRecords(1);
        Chain chain = WindowModel.chain(in -> {
            Flow<Event> events = in.read(log.source("a"));
            List<Keyed<?, Event>> keyings = List.of(
                    events.keyBy(event -> new Pair(event.key(), 7)),
                    events.keyBy(event -> ChronoUnit.DAYS),
                    events.keyBy(event -> 7L));
            for (int i = 0; i < keyings.size(); i++) {
                keyings.get(i)
                        .aggregate("sums" + i, windows, Sum.MEASURES)
                        .writeTo(UpsertTopic.of("out" + i, Sum.class), row -> new Sum("", 0, 0, row.get(Sum.COUNT), 0));
            }
        });

        try (Trial trial = Trial.run(chain, log, 1, Regime.BACKLOG)) {
            for (String topic : List.of("out0", "out1", "out2")) {
                assertThat(trial.latest(topic, Sum.class))
                        .extracting(Sum::count)
                        .containsExactly(2L);
            }
        }
    }

    static Stream<Arguments> bursts() {
        return Stream.of(Storage.HEAP, Storage.ROCKSDB)
                .flatMap(storage -> Stream.of(
                        Arguments.of("tumbling", storage, Windows.tumbling(ofMillis(10)), 1),
                        Arguments.of("sliding", storage, Windows.sliding(ofMillis(20), ofMillis(10)), 2),
                        Arguments.of("sessions", storage, Windows.sessions(ofMillis(10)), 1),
                        Arguments.of(
                                "general",
                                storage,
                                Windows.tumbling(ofMillis(10)).earlyEveryRecords(2),
                                1),
                        Arguments.of("global", storage, Windows.global(), 1)));
    }

    /** The end of the run makes every window due in one step. */
    @ParameterizedTest(name = "{0} on {1}")
    @MethodSource("bursts")
    void aBurstOfWindowsYieldsToBarriersAndKillsLeaveOneRowForEach(
            String name, Storage storage, Windows windows, int rowsPerKey) {
        int keys = 30_000;
        Log log = new Log(1, 0, "a");
        Chain chain = WindowModel.finalSums(log, windows);
        try (Trial trial = new Trial(chain, log, 3, storage)) {
            for (int id = 0; id < keys; id++) {
                trial.append("a", 0, new Event(id, 5, "k" + id, 1));
            }
            trial.simulation.start(chain, 2, Until.END);
            int committed = 0;
            int killsInMidBurst = 0;
            while (killsInMidBurst < 2 && trial.simulation.outcome().isEmpty()) {
                long commits = trial.simulation.commits();
                // Stands in for the time that a step takes, so that a checkpoint is always due.
                trial.simulation.advanceClock(ofMillis(1));
                trial.simulation.run(1);
                int rows = trial.simulation.commits() == commits
                        ? committed
                        : trial.simulation.cluster().read("out").size();
                if (rows > committed && rows < keys * rowsPerKey) {
                    committed = rows;
                    killsInMidBurst++;
                    trial.simulation.start(chain, killsInMidBurst == 1 ? 1 : 3, Until.END);
                }
            }
            trial.settle();

            assertThat(killsInMidBurst).isEqualTo(2);
            List<Sum> rows = trial.read("out", Sum.class);
            assertThat(rows.size()).isEqualTo(keys * rowsPerKey);
            assertThat(new HashSet<>(rows).size()).isEqualTo(rows.size());
            assertThat(rows).allMatch(row -> row.count() == 1);
        }
    }

    private static String span(long start, long end) {
        return "[%d,%d)".formatted(START + start, START + end);
    }
}
