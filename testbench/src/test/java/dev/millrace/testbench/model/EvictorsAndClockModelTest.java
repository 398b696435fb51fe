package dev.millrace.testbench.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.Chain;
import dev.millrace.api.Evictor;
import dev.millrace.api.Flow;
import dev.millrace.api.Layer;
import dev.millrace.api.Topic;
import dev.millrace.api.WindowFunction;
import dev.millrace.api.Windows;
import dev.millrace.protocol.Until;
import dev.millrace.testbench.internal.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Windows whose results depend on arrival, which one partition and a manual clock make repeatable. */
class EvictorsAndClockModelTest {
    private static final long SIZE = 30;
    private static final Windows TUMBLING = Windows.tumbling(Duration.ofMillis(SIZE));

    static Stream<Arguments> runs() {
        return Regime.withSeeds(3);
    }

    @ParameterizedTest(name = "seed {0}, {1}")
    @MethodSource("runs")
    void evictorsEqualTheirModels(long seed, Regime regime) {
        Log log = new Log(1, 5, "in");
        Log.random(seed, 50, "in").entries.forEach(entry -> log.add("in", 0, entry.event()));
        Chain chain = Chain.of("test", Layer.of("layer", in -> {
            Flow<Event> events = in.read(log.source("in"));
            ids(events, "last", TUMBLING.evictor(Evictor.keepLast(2)));
            ids(events, "within", TUMBLING.evictor(Evictor.keepWithin(Duration.ofMillis(7))));
            ids(
                    events,
                    "after",
                    TUMBLING.earlyEveryRecords(1).evictor(Evictor.keepLast(1).afterFiring()));
        }));
        Collection<List<Event>> windows = log.entries.stream()
                .filter(entry -> (Math.floorDiv(entry.event().ts(), SIZE) + 1) * SIZE - 1 > entry.stamp())
                .map(Log.Entry::event)
                .collect(Collectors.groupingBy(event -> List.of(event.key(), Math.floorDiv(event.ts(), SIZE))))
                .values();

        try (Trial trial = Trial.run(chain, log, seed, regime)) {
            assertRows(
                    trial, "last", windows.stream().map(all -> all.subList(Math.max(0, all.size() - 2), all.size())));
            assertRows(
                    trial,
                    "within",
                    windows.stream()
                            .map(all -> all.stream()
                                    .filter(event -> all.stream().allMatch(other -> other.ts() - event.ts() < 7))
                                    .toList()));
            // Each record fires with the one before it, and the last fires alone when the window closes.
            assertRows(
                    trial,
                    "after",
                    windows.stream()
                            .flatMap(all -> IntStream.rangeClosed(0, all.size())
                                    .mapToObj(i -> all.subList(Math.max(0, i - 1), Math.min(all.size(), i + 1)))));
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1, 2})
    void processingTimeWindowsEqualTheirModelWithARestoreAtEveryPosition(long seed) {
        Log log = Log.random(seed, 40, "in");
        Chain chain =
                Chain.of("test", Layer.of("layer", in -> ids(in.read(log.source("in")), "out", TUMBLING.byClock())));
        Random random = new Random(seed);
        Map<List<?>, List<Event>> windows = new HashMap<>();
        long now = Simulation.START.toEpochMilli();

        try (Trial trial = new Trial(chain, log, seed)) {
            for (Log.Entry entry : log.entries) {
                long pause = random.nextInt(12);
                now += pause;
                trial.simulation.advanceClock(Duration.ofMillis(pause));
                trial.restart(Until.STOPPED);
                trial.append("in", entry.partition(), entry.event());
                trial.settle();
                windows.computeIfAbsent(List.of(entry.event().key(), now / SIZE), none -> new ArrayList<>())
                        .add(entry.event());
            }
            trial.simulation.advanceClock(Duration.ofMillis(SIZE));
            trial.settle();

            assertRows(trial, "out", windows.values().stream());
        }
    }

    private static void ids(Flow<Event> events, String name, Windows windows) {
        WindowFunction<String, Event, String> ids = (key, window, values, out) -> out.accept(ids(values));
        events.keyBy(Event::key).apply(name, windows, ids).writeTo(Topic.of(name, String.class));
    }

    private static String ids(List<Event> events) {
        return events.stream().map(Event::id).sorted().toList().toString();
    }

    private static void assertRows(Trial trial, String topic, Stream<List<Event>> windows) {
        assertThat(trial.read(topic, String.class))
                .containsExactlyInAnyOrderElementsOf(
                        windows.map(EvictorsAndClockModelTest::ids).toList());
    }
}
