package dev.millrace.operators.match;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.Flow;
import dev.millrace.api.Joined;
import dev.millrace.operators.match.Rig.Item;
import dev.millrace.protocol.EventTime;
import dev.millrace.state.codec.KeyGroups;
import java.time.Duration;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the operators store, look up and lose. Their results are checked against models in the testbench. */
class MatchCostTest {
    private static final Duration MINUTE = Duration.ofMinutes(1);

    @ParameterizedTest
    @ValueSource(strings = {"inner", "outer", "distinct", "uniqueBy", "lossyUniqueBy"})
    void stateStopsGrowingAndIsGoneAtTheEnd(String step) {
        Rig rig = rig(step);
        int inputs = step.equals("inner") || step.equals("outer") ? 2 : 1;
        long[] peaks = new long[2];
        for (int i = 0; i < 24_000; i++) {
            long time = i * 100L;
            // Every other record has the one hot key, which overflows its page.
            rig.send(i / 2 % inputs, i % 2 == 0 ? -1 - i / 2 % 2 : i, time);
            rig.advance(time - 1);
            if (i % 200 == 0) {
                peaks[i < 6000 ? 0 : 1] = Math.max(peaks[i < 6000 ? 0 : 1], rig.stateBytes());
            }
        }
        rig.advance(EventTime.END);

        assertThat(peaks[1]).isPositive().isLessThan(peaks[0] * 5 / 4);
        assertThat(rig.stateBytes()).isZero();
    }

    @ParameterizedTest(name = "{0} records a millisecond")
    @ValueSource(ints = {1, 50_000})
    void aHotKeyCostsLittleToAddToAndToSearch(int perMillisecond) {
        Rig rig = new Rig((left, right) -> left.keyBy(Item::key)
                .intervalJoin("join", right.keyBy(Item::key), MINUTE.negated(), Duration.ZERO)
                .matched((one, other) -> one));
        for (int i = 0; i < 50_000; i++) {
            rig.send(1, 7, 1 + i / perMillisecond);
        }
        long whole = rig.changedBytes();
        rig.lookups = 0;

        rig.send(1, 7, 1);
        rig.send(0, 7, 0);

        assertThat(rig.emitted).isZero();
        assertThat(rig.changedBytes()).isLessThan(whole / 100);
        assertThat(rig.lookups).isLessThan(16);

        rig.send(0, 7, 55_000);
        assertThat(rig.emitted).isEqualTo(50_001);
    }

    @Test
    void aFreshIdCostsOneLookupInTheFirstSpanAndTwoAfterIt() {
        Rig rig = rig("uniqueBy");
        rig.send(0, -1, 0);

        for (int span = 0; span < 3; span++) {
            rig.send(0, -2 - span, span * 60_000L);
            rig.lookups = 0;
            for (int i = 1; i <= 1000; i++) {
                rig.send(0, span * 1000L + i, span * 60_000L + i);
                rig.advance(span * 60_000L + i - 1);
            }
            assertThat(rig.lookups).isEqualTo(span == 0 ? 1000 : 2000);
        }
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.1, 0.001})
    void lossyUniqueByLosesLessThanItsRateAtFullLoadAndPassesNoRepeat(double rate) {
        int ids = 150_000;
        Rig rig = lossy(ids, rate);
        long middle = 0;
        // The middle span comes last, so that its records meet three filters.
        for (int span : new int[] {0, 2, 1}) {
            middle = rig.emitted;
            for (int i = 0; i < ids; i++) {
                rig.send(0, (long) span * ids + i, span * 60_000L);
            }
        }
        long passed = rig.emitted;
        for (int i = 0; i < ids; i++) {
            rig.send(0, i, 60_000);
        }

        assertThat(rig.emitted).isEqualTo(passed);
        assertThat(1 - (double) (passed - middle) / ids).isStrictlyBetween(0.0, rate);
    }

    @Test
    void aFilterDoesNotGrowWhenItIsOverloaded() {
        Rig rig = lossy(1000, 0.01);
        LongStream.range(0, 10_000).forEach(id -> rig.send(0, id, 0));
        long full = rig.stateBytes();

        LongStream.range(10_000, 100_000).forEach(id -> rig.send(0, id, 0));

        assertThat(rig.stateBytes()).isEqualTo(full);
    }

    @ParameterizedTest
    @CsvSource({"0.01, 1.5", "0.001, 2.2", "1e-6, 4.1", "1e-9, 6.4"})
    void aFilterTakesTheDocumentedBytesForEachId(double rate, double bytes) {
        long ids = 10_000_000_000L;
        BloomShape shape = BloomShape.of(ids, rate / 3);

        assertThat(shape.pagesPerGroup() * (KeyGroups.COUNT * 512.0) / ids).isBetween(bytes - 0.1, bytes);
    }

    @ParameterizedTest
    @CsvSource({
        "0, 0.01, expected ids is 0",
        "10000000001, 0.01, expected ids is 10000000001",
        "1000, 0, use uniqueBy",
        "1000, 1, 1% is 0.01",
        "1000, NaN, loss rate is NaN"
    })
    void badArgumentsAreRefusedWhileTheChainIsBuilt(long ids, double rate, String message) {
        assertThatThrownBy(() -> lossy(ids, rate))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(message);
    }

    private static Rig lossy(long ids, double rate) {
        return new Rig((flow, unused) -> flow.lossyUniqueBy("once", Item::key, MINUTE, ids, rate));
    }

    private static Rig rig(String step) {
        return new Rig((left, right) -> switch (step) {
            case "inner" -> join(left, right).matched((one, other) -> one);
            case "outer" -> join(left, right).unmatchedLeft();
            case "distinct" -> left.keyBy(Item::key).distinct("once", MINUTE);
            case "uniqueBy" -> left.uniqueBy("once", Item::key, MINUTE);
            default -> left.lossyUniqueBy("once", Item::key, MINUTE, 1000, 0.01);
        });
    }

    private static Joined<Item, Item> join(Flow<Item> left, Flow<Item> right) {
        return left.keyBy(Item::key).intervalJoin("join", right.keyBy(Item::key), Duration.ZERO, MINUTE);
    }
}
