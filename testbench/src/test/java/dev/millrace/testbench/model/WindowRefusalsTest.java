package dev.millrace.testbench.model;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.Evictor;
import dev.millrace.api.Measure;
import dev.millrace.api.Reject;
import dev.millrace.api.Results;
import dev.millrace.api.UpsertTopic;
import dev.millrace.api.Windows;
import dev.millrace.protocol.Until;
import dev.millrace.testbench.model.WindowModel.Sum;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class WindowRefusalsTest {
    private static final Windows HOURS = Windows.tumbling(ofHours(1));
    private static final Log LOG = new Log(1, 0, "a");

    static Stream<Arguments> mistakes() {
        return Stream.of(
                windows("Use at most PT1H", () -> Windows.sliding(ofHours(1), ofHours(2))),
                windows("Use a longer slide", () -> Windows.sliding(ofHours(1), ofMillis(1))),
                windows("Use at most 2", () -> Windows.count(2, 3)),
                windows("Use a shorter offset", () -> HOURS.offset(ofHours(-1))),
                windows(
                        "Use a shorter offset",
                        () -> Windows.sliding(ofHours(2), ofHours(1)).offset(ofHours(1))),
                windows("can have an offset", () -> Windows.sessions(ofHours(1)).offset(ofMillis(1))),
                windows("divides a day", () -> Windows.tumbling(ofHours(5), ZoneOffset.UTC)),
                windows("Leave out the allowed lateness", () -> HOURS.byClock().allowedLateness(ofHours(1))),
                windows(
                        "Leave out the allowed lateness",
                        () -> HOURS.allowedLateness(ofHours(1)).byClock()),
                windows("Leave out the allowed lateness", () -> Windows.global().allowedLateness(ofHours(1))),
                windows("Use earlyEvery", () -> Windows.global().byClock()),
                windows("cannot have early rows", () -> Windows.count(3).earlyEvery(ofHours(1))),
                windows("purging them changes nothing", HOURS::purging),
                windows(
                        "Leave out afterFiring",
                        () -> HOURS.evictor(Evictor.keepLast(1).afterFiring())),
                windows(
                        "already have an evictor",
                        () -> HOURS.evictor(Evictor.keepLast(1)).evictor(Evictor.keepLast(2))),
                windows(
                        "gap function takes java.lang.String",
                        () -> Windows.sessions(String.class, text -> ofHours(1))),
                windows(
                        "assigner takes java.lang.Long",
                        () -> Windows.assignedBy("a", Long.class, (n, time, spans) -> {})),
                windows("trigger takes java.lang.Long", () -> HOURS.trigger(Long.class, (n, context) -> true)),
                results(
                        "Write finals() to a Topic",
                        Windows.count(3),
                        rows -> rows.writeTo(UpsertTopic.of("out", Sum.class), Sum::of)),
                results("all keys share", Windows.sessions(ofHours(1)), rows -> rows.top("top", 1, Sum.COUNT)),
                results("all keys share", HOURS.byClock(), rows -> rows.top("top", 1, Sum.COUNT)),
                results("not one of this aggregation's", HOURS, rows -> rows.top("top", 1, Measure.count("count"))),
                results("at most 10000", HOURS, rows -> rows.top("top", 10_001, Sum.COUNT)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("mistakes")
    void aMistakeIsRefusedWhileTheChainIsBuilt(String advice, Runnable build) {
        assertThatThrownBy(build::run)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(advice);
    }

    static Stream<Arguments> faults() {
        return Stream.of(
                Arguments.of("The gap is PT0S", Windows.sessions(Event.class, event -> Duration.ZERO)),
                Arguments.of(
                        "must end after it starts",
                        Windows.assignedBy("a", Event.class, (event, time, spans) -> spans.add(5, 5))),
                Arguments.of("A trigger cannot reject", HOURS.trigger(Event.class, (event, context) -> {
                    throw new Reject("no");
                })));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("faults")
    void aFaultOfTheUsersCodeHaltsAndNamesTheRecord(String advice, Windows windows) {
        try (Trial trial = new Trial(WindowModel.finalSums(LOG, windows), LOG, 1)) {
            trial.append("a", 0, new Event(0, 1, "k", 1));
            trial.restart(Until.END);

            assertThatThrownBy(trial::settle).hasMessageContainingAll(advice, "layer/sums", "offset 0");
        }
    }

    @Test
    void stateIsNotResumedUnderOtherWindows() {
        try (Trial trial = new Trial(WindowModel.finalSums(LOG, HOURS), LOG, 1)) {
            trial.restart(Until.STOPPED);
            trial.settle();
            trial.simulation.start(
                    WindowModel.finalSums(LOG, Windows.tumbling(ofHours(1), ZoneId.of("Asia/Kolkata"))), 1, Until.END);

            assertThatThrownBy(trial::settle)
                    .hasMessageContaining("is now tumbling windows of 3600000 ms in Asia/Kolkata");
        }
    }

    private static Arguments windows(String advice, Supplier<Windows> windows) {
        return Arguments.of(advice, (Runnable) () -> WindowModel.finalSums(LOG, windows.get()));
    }

    private static Arguments results(String advice, Windows windows, Consumer<Results<String>> use) {
        return Arguments.of(advice, (Runnable) () -> WindowModel.chain(
                in -> use.accept(in.read(LOG.source("a")).keyBy(Event::key).aggregate("sums", windows, Sum.MEASURES))));
    }
}
