package dev.millrace.testbench.model;

import static dev.millrace.testbench.model.ProcessRig.chain;
import static dev.millrace.testbench.model.ProcessRig.keyed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.Broadcast;
import dev.millrace.api.Chain;
import dev.millrace.api.Context;
import dev.millrace.api.Layer;
import dev.millrace.api.Processing;
import dev.millrace.api.Processor;
import dev.millrace.api.Reject;
import dev.millrace.api.Resource;
import dev.millrace.api.SideOutput;
import dev.millrace.api.Source;
import dev.millrace.api.State;
import dev.millrace.api.Topic;
import dev.millrace.api.Value;
import dev.millrace.formats.Json;
import dev.millrace.protocol.Until;
import dev.millrace.testbench.model.ProcessScript.Box;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProcessStateTest {
    record Rule(String id, long at, long limit) {}

    record Before(long count) {}

    record After(long count, List<String> notes) {}

    private static final Duration TTL = Duration.ofSeconds(10);
    private static final Processing<Void, String> PLAIN = Processing.emitting(String.class);
    private static final State<List<Long>> AMOUNTS = State.list("amounts", Long.class, TTL);
    private static final Broadcast<String, Rule> RULES =
            Broadcast.of("rules", String.class, Rule.class, Rule::id).removedWhen(rule -> rule.limit() < 0);

    @Test
    void stateOutlastsAnOutageUnlessItExpiresByTheWallClock() {
        State<Value<Long>> byClock = State.value("last", Long.class, TTL).byClock();
        Chain chain = keyed(PLAIN.state(Long.class, TTL).with(byClock), (event, c) -> {
            c.emit(c.state().orElse(0L) + " " + c.get(byClock).get().orElse(0L));
            c.setState(event.amount());
            c.get(byClock).set(event.amount());
        });
        try (ProcessRig rig = new ProcessRig(chain)) {
            rig.send(0, "k", 1);
            rig.pass(TTL);
            assertThat(rig.send(10_000, "k", 2)).containsExactly("1 1");
            rig.trial.simulation.crash();
            rig.trial.simulation.advanceClock(Duration.ofSeconds(30));
            rig.start(chain, 2);

            assertThat(rig.send(10_001, "k", 3)).containsExactly("2 0");
            assertThat(rig.send(20_002, "k", 4)).containsExactly("0 3");
        }
    }

    @Test
    void aChangeInPlaceCountsDuringItsCallAndNotAfterIt() {
        List<Box> leaked = new ArrayList<>();
        Chain chain = keyed(PLAIN.state(Box.class, TTL), (event, c) -> {
            leaked.forEach(box -> box.n = -1);
            if (c.state().isEmpty()) {
                c.setState(new Box());
            }
            leaked.add(c.state().orElseThrow());
            c.emit("n " + ++c.state().orElseThrow().n);
        });
        try (ProcessRig rig = new ProcessRig(chain)) {
            rig.send(1, "k", 0);
            assertThat(rig.send(2, "k", 0)).containsExactly("n 2");
            rig.start(chain, 2);
            assertThat(rig.send(3, "k", 0)).containsExactly("n 3");
        }
    }

    @Test
    void aMapIteratesFromTheEntryWrittenLongestAgoAndTheCurrentEntryMayBeWritten() {
        State<Map<Long, Long>> counts = State.map("counts", long.class, long.class, TTL);
        try (ProcessRig rig = new ProcessRig(keyed(PLAIN.with(counts), (event, c) -> {
            Map<Long, Long> map = c.get(counts);
            if (event.amount() == 0) {
                map.replaceAll((part, count) -> count * 10);
            } else if (event.amount() < 0) {
                map.keySet().forEach(part -> map.remove(1L));
            } else {
                map.merge(event.amount(), 1L, Long::sum);
            }
            c.emit(map.toString());
        }))) {
            LongStream.of(1, 2, 3, 1).forEach(amount -> rig.send(1, "k", amount));

            assertThat(rig.send(1, "k", 0)).containsExactly("{2=10, 3=10, 1=20}");
            rig.send(1, "k", -1);
            assertThat(rig.failure()).contains("only the current entry");
        }
    }

    @Test
    void anUpgradeMayAddStateAndFieldsButNotDropOrRetypeState() {
        Chain before = keyed(PLAIN.state(Before.class, TTL), (event, c) -> c.setState(new Before(7)));
        Chain after = keyed(PLAIN.state(After.class, TTL).with(AMOUNTS), (event, c) -> {
            c.get(AMOUNTS).add(event.amount());
            c.emit(c.state().orElseThrow() + " " + c.get(AMOUNTS));
        });
        try (ProcessRig rig = new ProcessRig(before)) {
            rig.send(1, "k", 0);
            rig.start(after, 2);
            assertThat(rig.send(2, "k", 5)).containsExactly("After[count=7, notes=[]] [5]");

            rig.start(before, 1);
            assertThat(rig.failure()).contains("no longer has the state 'list/amounts'");
            State<List<String>> retyped = State.list("amounts", String.class, TTL);
            rig.start(keyed(PLAIN.state(After.class, TTL).with(retyped), (event, c) -> {}), 1);
            assertThat(rig.failure()).contains("'layer/step' cannot be resumed");
        }
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {0, 1, 2})
    void operatorStateLosesAndRepeatsNothingAcrossRescales(long seed) {
        State<List<Long>> held = State.perTask("held", Long.class);
        Log log = Log.random(seed, 40, "a");
        Chain chain = chain(events -> events.process("hold", PLAIN.with(held), (event, c) -> {
            if (event.id() >= 0) {
                c.get(held).add(event.id());
            }
            while (c.get(held).size() > (event.id() < 0 ? 0 : 5)) {
                c.emit("id " + c.get(held).remove(0));
            }
        }));
        try (Trial trial = new Trial(chain, log, seed)) {
            trial.restart(Until.STOPPED);
            for (Log.Entry entry : log.entries) {
                trial.append("a", entry.partition(), entry.event());
                trial.simulation.run(30);
                if (entry.event().id() % 3 != 0) {
                    trial.settle();
                }
                trial.restart(Until.STOPPED);
            }
            trial.settle();
            trial.simulation.start(chain, 1, Until.STOPPED);
            trial.append("a", 0, new Event(-1, 0, "flush", 0));
            trial.settle();

            assertThat(trial.read("out", String.class))
                    .containsExactlyInAnyOrderElementsOf(
                            LongStream.range(0, 40).mapToObj(id -> "id " + id).toList());
        }
    }

    @Test
    void operatorStateIsDealtOutEvenly() {
        State<List<Long>> held = State.perTask("held", Long.class);
        Chain chain = keyed(PLAIN.with(held), (event, c) -> {
            LongStream.range(0, event.amount()).forEach(c.get(held)::add);
            c.emit(c.get(held).toString());
        });
        try (ProcessRig rig = new ProcessRig(chain)) {
            rig.send(1, "k", 6);
            rig.start(chain, 3);

            assertThat(IntStream.range(0, 20).boxed().flatMap(key -> rig.send(1, "k" + key, 0).stream()))
                    .containsOnly("[0, 3]", "[1, 4]", "[2, 5]");
        }
    }

    @Test
    void everyTaskHoldsTheLatestRulesAcrossRescalesAndAQuietRuleTopicNeedNotHoldTime() {
        Source<Rule> source = Source.ofMillis("b", Json.of(Rule.class), Rule::at, Duration.ZERO)
                .advanceWhenQuiet(Duration.ofSeconds(1));
        Broadcast<String, Rule> checked = RULES.removedWhen(rule -> {
            if (rule.limit() == 13) {
                throw new Reject("unlucky");
            }
            return rule.limit() < 0;
        });
        Chain chain = Chain.of(
                "test",
                Layer.of(
                        "layer",
                        in -> in.read(Event.source("a", 0))
                                .keyBy(Event::key)
                                .process(
                                        "step",
                                        PLAIN.with(checked, in.read(source)).inTimeOrder(),
                                        (event, c) -> c.emit(c.get(checked).values().stream()
                                                .map(rule -> rule.id() + rule.limit())
                                                .toList()
                                                .toString()))
                                .writeTo(ProcessRig.OUT)));
        try (ProcessRig rig = new ProcessRig(chain)) {
            rig.start(chain, 3);
            Stream.of(new Rule("x", 5, 1), new Rule("y", 5, 2), new Rule("y", 7, -1), new Rule("z", 7, 13))
                    .forEach(rule -> rig.trial.append("b", 0, rule));
            rig.settle();
            rig.start(chain, 2);
            Stream.of(new Rule("y", 6, 3), new Rule("x", 4, 4), new Rule("w", 9, 5))
                    .forEach(rule -> rig.trial.append("b", 0, rule));
            rig.settle();
            IntStream.range(0, 10).forEach(key -> rig.send(100, "k" + key, 0));

            assertThat(rig.send(200, "k", 0)).isEmpty();
            assertThat(rig.pass(Duration.ofSeconds(5))).hasSize(10).containsOnly("[x1, w5]");
            assertThat(rig.trial.deadLetters()).containsExactly("rejected b/0@3");
        }
    }

    @Test
    void eachTaskOpensItsOwnResourcesAndClosesThemHoweverTheAttemptEnds() {
        List<Object> open = new ArrayList<>();
        Resource<Object> tracked = tracked(open);
        Resource<AutoCloseable> stubborn = Resource.of(() -> () -> {
            throw new IOException("will not close");
        });
        Chain chain = keyed(PLAIN.with(tracked).with(stubborn), (event, c) -> {
            c.emit("task " + open.indexOf(c.get(tracked)) / event.amount());
        });
        try (ProcessRig rig = new ProcessRig(chain)) {
            rig.start(chain, 3);
            assertThat(open).hasSize(3);
            assertThat(IntStream.range(0, 20).boxed().flatMap(key -> rig.send(1, "k" + key, 1).stream()))
                    .containsOnly("task 0", "task 1", "task 2");

            rig.send(1, "k", 0);

            assertThat(rig.failure()).contains("/ by zero");
            assertThat(open).isEmpty();
        }
    }

    @Test
    void aResourceThatCannotOpenHaltsAndLeavesNoOtherOpen() {
        List<Object> open = new ArrayList<>();
        Resource<AutoCloseable> broken = Resource.of(() -> {
            throw new IOException("no such file");
        });
        try (ProcessRig rig = new ProcessRig(keyed(PLAIN.with(tracked(open)).with(broken), (event, c) -> {}))) {
            assertThat(rig.failure()).contains("layer/step", "no such file");
            assertThat(open).isEmpty();
        }
    }

    @Test
    void aCatchAroundEmitCannotSwallowALaterStepsFailure() {
        Chain chain = chain(events -> events.process("step", PLAIN, (event, c) -> {
                    try {
                        c.emit("not a number");
                    } catch (RuntimeException swallowed) {
                        c.emit("1");
                    }
                })
                .map(line -> "n " + Long.parseLong(line)));
        try (ProcessRig rig = new ProcessRig(chain)) {
            assertThat(rig.send(1, "k", 0)).isEmpty();
            assertThat(rig.failure()).contains("layer/map", "NumberFormatException");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"emit", "set", "in place", "list", "timer"})
    void rejectAfterAChangeHalts(String change) {
        Chain chain = keyed(PLAIN.state(Box.class, TTL).with(AMOUNTS).inTimeOrder(), (event, c) -> {
            if (event.id() == 0) {
                c.setState(new Box());
                return;
            }
            switch (change) {
                case "emit" -> c.emit("x");
                case "set" -> c.setState(new Box());
                case "in place" -> c.state().orElseThrow().n++;
                case "list" -> c.get(AMOUNTS).add(1L);
                default -> c.setTimer("t", 99);
            }
            throw new Reject("too late to say so");
        });
        try (ProcessRig rig = new ProcessRig(chain)) {
            LongStream.range(0, 3).forEach(time -> rig.send(time, "k", 0));

            assertThat(rig.failure()).contains("layer/step", "offset 1", "threw Reject after it had changed state");
        }
    }

    @Test
    void aLateRecordMayEmitOrGoToAFlowButCannotUseState() {
        Processor<String, Event, Long, String> processor = new Processor<>() {
            @Override
            public void onRecord(Event event, Context<String, Long, String> c) {}

            @Override
            public void onLate(Event event, Context<String, Long, String> c) {
                c.emit("late " + (event.amount() == 0 ? event.ts() : c.state()));
                c.reportLate();
            }
        };
        Chain chain = chain(events -> events.keyBy(Event::key)
                .lateTo(late -> late.writeTo(Topic.of("late", Event.class)))
                .process("step", PLAIN.state(Long.class, TTL).inTimeOrder(), processor));
        try (ProcessRig rig = new ProcessRig(chain)) {
            rig.send(10, "k", 0);

            assertThat(rig.send(10, "k", 0)).isEmpty();
            assertThat(rig.send(9, "k", 0)).containsExactly("late 9");
            assertThat(rig.trial.read("late", Event.class)).map(Event::ts).containsExactly(9L);
            rig.send(9, "k", 1);
            assertThat(rig.failure()).contains("A late record cannot use its key's state");
        }
    }

    @Test
    void whatIsUndeclaredOrOutlivesItsCallHaltsAndSaysWhatToDo() {
        List<List<Long>> leaked = new ArrayList<>();

        assertThat(failureOf(PLAIN, c -> c.get(AMOUNTS).add(1L))).contains("state 'amounts'", "Processing.with");
        assertThat(failureOf(PLAIN, c -> c.emit(c.get(RULES).toString()))).contains("broadcast state 'rules'");
        assertThat(failureOf(PLAIN, c -> c.emit(SideOutput.of("odd", Long.class), 1L)))
                .contains("side output 'odd'", "Processing.sideOutput");
        assertThat(failureOf(PLAIN, Context::clearState)).contains("Processing.state");
        assertThat(failureOf(PLAIN.with(AMOUNTS), c -> {
                    leaked.add(c.get(AMOUNTS));
                    leaked.get(0).add(1L);
                }))
                .contains("copy it first");
    }

    @Test
    void mistakesInDeclarationsFailWhileTheChainIsBuilt() {
        assertThatThrownBy(() -> State.value("thread", Runnable.class, TTL)).hasMessageContaining("Runnable");
        assertThatThrownBy(() -> State.map("prices", Double.class, Long.class, TTL))
                .isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> State.list("none", Long.class, Duration.ZERO)).hasMessageContaining("time to live");
        assertThatThrownBy(() -> PLAIN.with(AMOUNTS, State.value("amounts", Long.class, TTL)))
                .hasMessageContaining("already has state named 'amounts'");
        assertThatThrownBy(() -> chain(events -> events.process("step", PLAIN.with(AMOUNTS), (event, c) -> {})))
                .hasMessageContaining("Call keyBy");
    }

    private static String failureOf(Processing<Void, String> processing, Consumer<Context<String, Void, String>> body) {
        try (ProcessRig rig = new ProcessRig(keyed(processing, (event, c) -> body.accept(c)))) {
            rig.send(1, "k", 0);
            rig.send(2, "k", 0);
            return rig.failure();
        }
    }

    private static Resource<Object> tracked(List<Object> open) {
        return Resource.of(
                () -> {
                    Object instance = new Object();
                    open.add(instance);
                    return instance;
                },
                open::remove);
    }
}
