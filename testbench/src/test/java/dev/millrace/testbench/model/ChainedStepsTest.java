package dev.millrace.testbench.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.Chain;
import dev.millrace.api.Context;
import dev.millrace.api.Flow;
import dev.millrace.api.Layer;
import dev.millrace.api.Measure;
import dev.millrace.api.Processing;
import dev.millrace.api.Processor;
import dev.millrace.api.Row;
import dev.millrace.api.Topic;
import dev.millrace.api.Windows;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Steps whose input is another stateful step's output, which can tie in time and origin, or lie at the end of time. */
class ChainedStepsTest {
    private static final Windows TENS = Windows.tumbling(Duration.ofMillis(10));
    private static final Measure<Object, Long> COUNT = Measure.count("count");
    private static final Topic<String> OUT = Topic.of("out", String.class);

    private final Log log = new Log(1, 0, "in").add("in", 0, new Event(0, 1, "k", 0));

    @ParameterizedTest
    @ValueSource(longs = {0, 1, 2, 3, 4, 5})
    void firstAndLastOfRowsThatTieDoNotDependOnTiming(long seed) {
        Measure<String, String> first = Measure.first("first", String.class, key -> key);
        Measure<String, String> last = Measure.last("last", String.class, key -> key);

        List<String> rows = run(
                seed,
                events -> letters(events)
                        .keyBy(letter -> letter)
                        .aggregate("each", TENS, List.of(COUNT))
                        .finals()
                        .map(Row::key)
                        .ofType(String.class)
                        .all()
                        .aggregate("all", TENS, List.of(first, last))
                        .finals()
                        .map(row -> row.get(first) + row.get(last)));

        assertThat(rows).containsExactly("ah");
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1, 2, 3, 4, 5})
    void theValuesOfOneRecordReachAnOrderedStepInOneOrder(long seed) {
        Function<Flow<String>, Flow<String>> ordered = letters -> letters.all()
                .process("ordered", Processing.emitting(String.class).inTimeOrder(), (letter, c) -> c.emit(letter));

        assertThat(String.join("", run(seed, events -> ordered.apply(letters(events)))))
                .isEqualTo("hagbfced");
        assertThat(String.join(
                        "",
                        run(
                                seed,
                                events -> ordered.apply(
                                        letters(events).uniqueBy("unique", letter -> letter, Duration.ofDays(1))))))
                .isEqualTo("hagbfced");
    }

    @Test
    void aTimerSetOnTheClosingRowOfAGlobalWindowFiresAndTheRunEnds() {
        List<String> rows = run(
                0,
                events -> events.all()
                        .aggregate("total", Windows.global(), List.of(COUNT))
                        .finals()
                        .map(Row::key)
                        .ofType(String.class)
                        .all()
                        .process("later", Processing.emitting(String.class), ProcessTimer.INSTANCE));

        assertThat(rows).containsExactly("fired");
    }

    private enum ProcessTimer implements Processor<String, String, Void, String> {
        INSTANCE;

        @Override
        public void onRecord(String key, Context<String, Void, String> c) {
            c.setTimer("again", c.timeMillis() + 60_000);
        }

        @Override
        public void onTimer(String timer, Context<String, Void, String> c) {
            c.emit("fired");
            c.setTimer("again", c.timeMillis() + 60_000);
        }
    }

    private static Flow<String> letters(Flow<Event> events) {
        return events.flatMap(event -> List.of("h", "a", "g", "b", "f", "c", "e", "d"))
                .ofType(String.class);
    }

    private List<String> run(long seed, Function<Flow<Event>, Flow<String>> steps) {
        Chain chain = Chain.of(
                "test",
                Layer.of("layer", in -> steps.apply(in.read(log.source("in"))).writeTo(OUT)));
        try (Trial trial = Trial.run(chain, log, seed, Regime.CRASHES)) {
            return trial.read("out", String.class);
        }
    }
}
