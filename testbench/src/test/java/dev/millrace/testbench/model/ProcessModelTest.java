package dev.millrace.testbench.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.Chain;
import dev.millrace.api.Context;
import dev.millrace.api.Flow;
import dev.millrace.api.Inputs;
import dev.millrace.api.Layer;
import dev.millrace.api.Measure;
import dev.millrace.api.Processing;
import dev.millrace.api.Processor;
import dev.millrace.api.Topic;
import dev.millrace.api.UpsertTopic;
import dev.millrace.api.Windows;
import dev.millrace.testbench.model.ProcessScript.Seen;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProcessModelTest {
    record Count(long start, long count) {}

    record Link(long time, String previous, String current) {}

    private static final Topic<Seen> OUT = Topic.of("out", Seen.class).key(Seen::key);
    private static final Measure<Object, Long> COUNT = Measure.count("count");

    static Stream<Arguments> runs() {
        return Regime.withSeeds(Integer.getInteger("seeds", 3));
    }

    @ParameterizedTest(name = "seed {0}, {1}")
    @MethodSource("runs")
    void twoFlowsInTimeOrderEqualTheModelAndSoDoesAWindowAfterThem(long seed, Regime regime) {
        Log log = Log.random(seed, size(regime), "a", "b");
        ProcessScript script = new ProcessScript(true);
        Chain chain = Chain.of("test", Layer.of("layer", in -> {
            Flow<Seen> seen = process(in, log, ProcessScript.processing().inTimeOrder(), script);
            seen.writeTo(OUT);
            seen.all()
                    .aggregate("counts", Windows.tumbling(Duration.ofMillis(7)), List.of(COUNT))
                    .writeTo(
                            UpsertTopic.of("counts", Count.class),
                            row -> new Count(row.window().startMillis(), row.get(COUNT)));
        }));
        List<ProcessModel> models = models(log, script, ProcessModel::runInTimeOrder);
        Map<Long, Long> counts = all(models, model -> model.results).stream()
                .collect(Collectors.groupingBy(seen -> Math.floorDiv(seen.time(), 7) * 7, Collectors.counting()));

        try (Trial trial = Trial.run(chain, log, seed, regime)) {
            assertEqualsModels(trial, models);
            assertThat(trial.read("counts", Count.class).stream().collect(Collectors.toMap(Count::start, Count::count)))
                    .isEqualTo(counts);
        }
    }

    @ParameterizedTest(name = "seed {0}, {1}")
    @MethodSource("runs")
    void onePartitionInArrivalOrderEqualsTheModelAndNothingIsLate(long seed, Regime regime) {
        Log log = new Log(1, 3, "a", "b");
        Log.random(seed, size(regime), "a").entries.forEach(entry -> log.add("a", 0, entry.event()));
        ProcessScript script = new ProcessScript(false);
        Chain chain = Chain.of(
                "test",
                Layer.of(
                        "layer",
                        in -> in.read(log.source("a"))
                                .keyBy(Event::key)
                                .process("script", ProcessScript.processing(), script::onLeft)
                                .writeTo(OUT)));

        try (Trial trial = Trial.run(chain, log, seed, regime)) {
            assertEqualsModels(trial, models(log, script, (model, entries) -> entries.forEach(model::take)));
        }
    }

    /** Timers' results have no origin, and reach the second step from several tasks at once. */
    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {0, 1, 2})
    void aSecondOrderedStepSeesTheSameOrderInEveryRegime(long seed) {
        Log log = Log.random(seed, 40, "a", "b");
        ProcessScript script = new ProcessScript(true);
        Processing<String, Link> linking = Processing.emitting(Link.class)
                .state(String.class, Duration.ofDays(1))
                .inTimeOrder();
        Chain chain = Chain.of(
                "test",
                Layer.of(
                        "layer",
                        in -> process(in, log, ProcessScript.processing().inTimeOrder(), script)
                                .all()
                                .process("links", linking, (seen, c) -> {
                                    c.emit(new Link(c.timeMillis(), c.state().orElse(""), seen.key() + seen.cause()));
                                    c.setState(seen.key() + seen.cause());
                                })
                                .writeTo(Topic.of("links", Link.class).key(link -> ""))));

        Set<List<Link>> orders = new HashSet<>();
        for (Regime regime : Regime.values()) {
            try (Trial trial = Trial.run(chain, log, seed, regime)) {
                orders.add(trial.read("links", Link.class));
            }
        }

        assertThat(orders).hasSize(1);
        assertThat(orders.iterator().next())
                .hasSameSizeAs(all(models(log, script, ProcessModel::runInTimeOrder), model -> model.results))
                .isSortedAccordingTo(Comparator.comparingLong(Link::time));
    }

    @ParameterizedTest
    @EnumSource(
            value = Regime.class,
            names = {"CRASHES", "BACKLOG"})
    void thousandsOfRecordsAndTimersOfOneKeyAndTimeKeepTheirOrder(Regime regime) {
        Log log = new Log(3, 0, "a");
        Random random = new Random(1);
        for (int id = 0; id < 2500; id++) {
            log.add("a", random.nextInt(3), new Event(id, 5, "hot", 0));
        }
        Processor<String, Event, Void, String> processor = new Processor<>() {
            @Override
            public void onRecord(Event event, Context<String, Void, String> c) {
                c.emit("record " + event.id());
                c.setTimer("timer " + event.id(), 5);
                if (event.id() % 3 == 0) {
                    c.cancelTimer("timer " + event.id());
                }
            }

            @Override
            public void onTimer(String timer, Context<String, Void, String> c) {
                c.emit(timer);
            }
        };
        Chain chain = Chain.of(
                "test",
                Layer.of(
                        "layer",
                        in -> in.read(log.source("a"))
                                .keyBy(Event::key)
                                .process(
                                        "hot", Processing.emitting(String.class).inTimeOrder(), processor)
                                .writeTo(Topic.of("out", String.class).key(line -> ""))));
        List<Long> ids = log.entries.stream()
                .sorted(Log.Entry.BY_TIME)
                .map(entry -> entry.event().id())
                .toList();

        try (Trial trial = Trial.run(chain, log, 1, regime)) {
            assertThat(trial.read("out", String.class))
                    .isEqualTo(Stream.concat(
                                    ids.stream().map(id -> "record " + id),
                                    ids.stream()
                                            .filter(id -> id % 3 != 0)
                                            .map(id -> "timer " + id)
                                            .sorted())
                            .toList());
        }
    }

    private static int size(Regime regime) {
        return regime == Regime.RESTORE_AT_EVERY_POSITION ? 50 : 300;
    }

    private static Flow<Seen> process(Inputs in, Log log, Processing<Long, Seen> processing, ProcessScript script) {
        return in.read(log.source("a"))
                .keyBy(Event::key)
                .coProcess("script", in.read(log.source("b")).keyBy(Event::key), processing, script);
    }

    private static List<ProcessModel> models(
            Log log, ProcessScript script, BiConsumer<ProcessModel, List<Log.Entry>> run) {
        List<ProcessModel> models = new ArrayList<>();
        log.entries.stream()
                .collect(Collectors.groupingBy(entry -> entry.event().key()))
                .forEach((key, entries) -> {
                    ProcessModel model = new ProcessModel(key, script);
                    run.accept(model, entries);
                    models.add(model);
                });
        return models;
    }

    private static void assertEqualsModels(Trial trial, List<ProcessModel> models) {
        List<Seen> results = trial.read("out", Seen.class);
        for (ProcessModel model : models) {
            assertThat(results.stream().filter(seen -> seen.key().equals(model.key())))
                    .containsExactlyElementsOf(model.results);
        }
        assertThat(trial.read("aside", Event.class))
                .containsExactlyInAnyOrderElementsOf(all(models, model -> model.aside));
        assertThat(trial.deadLetters()).containsExactlyInAnyOrderElementsOf(all(models, model -> model.deadLetters));
    }

    private static <T> List<T> all(List<ProcessModel> models, Function<ProcessModel, List<T>> part) {
        return models.stream().map(part).flatMap(List::stream).toList();
    }
}
