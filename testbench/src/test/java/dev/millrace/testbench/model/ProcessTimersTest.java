package dev.millrace.testbench.model;

import static dev.millrace.testbench.model.ProcessRig.keyed;
import static dev.millrace.testbench.model.ProcessRig.processor;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.Chain;
import dev.millrace.api.Context;
import dev.millrace.api.Processing;
import dev.millrace.api.Reject;
import dev.millrace.testbench.internal.Simulation;
import java.time.Duration;
import java.time.Instant;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Flink's rules for timers, and ours where they differ. A record of the key "tick" only moves the watermark. */
class ProcessTimersTest {
    private static final Processing<Void, String> PLAIN = Processing.emitting(String.class);

    @Test
    void aTimerIsIdentifiedByKeyAndNameAndARepeatAddsNothing() {
        try (ProcessRig rig = rig((event, c) -> Stream.of("x", "y", "x").forEach(name -> c.setTimer(name, 10)))) {
            rig.send(1, "k", 0);
            rig.send(1, "l", 0);
            rig.send(2, "k", 0);

            assertThat(rig.finish()).containsExactlyInAnyOrder("k x 10", "k y 10", "l x 10", "l y 10");
        }
    }

    @Test
    void settingANameAgainMovesTheTimerEitherWayWhereFlinkWouldAddOne() {
        try (ProcessRig rig = rig((event, c) -> c.setTimer("t", event.amount()))) {
            rig.send(1, "later", 10);
            rig.send(1, "later", 30);
            rig.send(1, "earlier", 30);
            rig.send(1, "earlier", 20);

            assertThat(rig.send(25, "tick", 0)).containsExactly("earlier t 20");
            assertThat(rig.finish()).containsExactly("later t 30");
        }
    }

    @Test
    void aTimerIsDueWhenTheWatermarkReachesItsTime() {
        try (ProcessRig rig = rig((event, c) -> c.setTimer("t", 10))) {
            rig.send(1, "k", 0);

            assertThat(rig.send(10, "tick", 0)).isEmpty();
            assertThat(rig.send(11, "tick", 0)).containsExactly("k t 10");
        }
    }

    @Test
    void timersFireByTimeAndTiesByName() {
        try (ProcessRig rig = rig((event, c) -> {
            c.setTimer("a", 30);
            c.setTimer("c", 20);
            c.setTimer("b", 20);
            c.setTimer("z", 10);
        })) {
            rig.send(1, "k", 0);

            assertThat(rig.send(99, "tick", 0)).containsExactly("k z 10", "k b 20", "k c 20", "k a 30");
        }
    }

    @Test
    void aTimerSetByATimerAtOrBelowTheWatermarkFiresInTheSamePassButSeesItsOwnTimeAsTheWatermark() {
        Chain chain = keyed(PLAIN, processor(unlessTick((event, c) -> c.setTimer("first", 10)), (timer, c) -> {
            c.emit(timer + " " + c.timeMillis() + " " + c.stampMillis());
            if (timer.equals("first")) {
                c.setTimer("past", 3);
                c.setTimer("at watermark", 49);
                c.setTimer("beyond", 50);
            }
        }));
        try (ProcessRig rig = new ProcessRig(chain)) {
            rig.send(1, "k", 0);

            assertThat(rig.send(50, "tick", 0)).containsExactly("first 10 9", "past 11 10", "at watermark 49 48");
        }
    }

    @Test
    void aTimerSetInThePastByARecordWaitsForTheNextWatermark() {
        try (ProcessRig rig = rig((event, c) -> c.setTimer("t", 5))) {
            rig.send(100, "tick", 0);

            assertThat(rig.send(100, "k", 0)).isEmpty();
            assertThat(rig.send(101, "tick", 0)).containsExactly("k t 100");
        }
    }

    @Test
    void aTimerThatSetsItselfForEverStopsAtTheLastEventTime() {
        Chain chain = keyed(PLAIN, processor(unlessTick((event, c) -> c.setTimer("t", 10)), (timer, c) -> {
            c.emit("at " + c.timeMillis());
            c.setTimer("t", c.timeMillis() + 10);
        }));
        try (ProcessRig rig = new ProcessRig(chain)) {
            rig.send(1, "k", 0);

            assertThat(rig.send(30, "tick", 0)).containsExactly("at 10", "at 20");
            assertThat(rig.finish()).containsExactly("at 30");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anEndlessSuccessionOfNamesEndsWithTheInput(boolean byClock) {
        Chain chain = keyed(PLAIN, processor((event, c) -> c.setTimer("t", 10), (timer, c) -> {
            c.emit(timer);
            if (byClock) {
                c.setClockTimer(timer + "'", c.clockMillis());
            } else {
                c.setTimer(timer + "'", c.timeMillis());
            }
        }));
        try (ProcessRig rig = new ProcessRig(chain)) {
            rig.send(1, "k", 0);

            assertThat(rig.finish()).hasSize(9);
        }
    }

    @Test
    void aClockTimerSurvivesARescaleAndFiresByTheTimeOfDayAfterTheWatermark() {
        Chain chain = chain((event, c) -> c.setClockTimer("t", c.clockMillis() + event.amount()));
        try (ProcessRig rig = new ProcessRig(chain)) {
            rig.send(1, "k", 1000);
            rig.send(1, "k", 5000);
            rig.send(1, "unfinished", 60_000);
            rig.send(40, "tick", 0);
            rig.start(chain, 3);

            assertThat(rig.pass(Duration.ofMillis(4999))).isEmpty();
            rig.trial.simulation.advanceClock(Duration.ofMillis(1));
            assertThat(rig.settle()).containsExactly("k t 40");
            assertThat(rig.finish()).containsExactly("unfinished t 41");
        }
    }

    @Test
    void aNameMovesFromOneKindOfTimeToTheOther() {
        try (ProcessRig rig = rig((event, c) -> {
            c.setClockTimer("t", Simulation.START.plusSeconds(1));
            c.setTimer("t", Instant.ofEpochMilli(10));
        })) {
            rig.send(1, "k", 0);

            assertThat(rig.pass(Duration.ofSeconds(5))).isEmpty();
            assertThat(rig.finish()).containsExactly("k t 10");
        }
    }

    @Test
    void aRejectedTimerIsOneDeadLetter() {
        Chain chain = keyed(PLAIN, processor((event, c) -> c.setTimer("t", 10), (timer, c) -> {
            throw new Reject("no");
        }));
        try (ProcessRig rig = new ProcessRig(chain)) {
            rig.send(1, "k", 0);
            rig.finish();

            assertThat(rig.trial.simulation.cluster().read(Simulation.NAME + ".dead-letters"))
                    .map(letter -> new String(letter.value(), UTF_8))
                    .containsExactly("{\"key\":\"k\",\"timer\":\"t\",\"time\":10}");
        }
    }

    @Test
    void aTimerThatNothingTakesHaltsByName() {
        try (ProcessRig rig = new ProcessRig(keyed(PLAIN, (event, c) -> c.setTimer("forgotten", 10)))) {
            rig.send(1, "k", 0);
            rig.send(20, "k", 0);

            assertThat(rig.failure()).contains("has no onTimer", "'forgotten' at 1970-01-01T00:00:00.010Z");
        }
    }

    @Test
    void aTimerBeyondAllEventTimeHalts() {
        try (ProcessRig rig = rig((event, c) -> c.setTimer("t", Long.MAX_VALUE))) {
            rig.send(1, "k", 0);

            assertThat(rig.failure()).contains("layer/step", "epoch milliseconds");
        }
    }

    private static ProcessRig rig(BiConsumer<Event, Context<String, Void, String>> onRecord) {
        return new ProcessRig(chain(onRecord));
    }

    private static Chain chain(BiConsumer<Event, Context<String, Void, String>> onRecord) {
        return keyed(
                PLAIN,
                processor(unlessTick(onRecord), (timer, c) -> c.emit(c.key() + " " + timer + " " + c.timeMillis())));
    }

    private static BiConsumer<Event, Context<String, Void, String>> unlessTick(
            BiConsumer<Event, Context<String, Void, String>> onRecord) {
        return (event, c) -> {
            if (!event.key().equals("tick")) {
                onRecord.accept(event, c);
            }
        };
    }
}
