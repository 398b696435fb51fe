package dev.millrace.campaign.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The rule, on made-up hours of 360 samples in which every gauge rests at 100. */
class VerdictTest {
    private static final int SAMPLES = 360;
    private static final int FIRST_JUDGED = 72;
    private static final int FIRST_RESTART = 216;
    private static final int FAULTS = 48;
    private static final Audit EXACT = new Audit(1000, 0, 0);

    @ParameterizedTest
    @EnumSource
    void warmingUpAndRisingAndFallingAreFlat(Gauge gauge) {
        assertThat(failures(gauge, index -> index < FIRST_JUDGED ? index : 100 + index % 6 * 10))
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "CHECKPOINTS_MIB")
    void oneSpikeIsFlat(Gauge gauge) {
        assertThat(failures(gauge, index -> index == SAMPLES - 1 ? 1000 : 100)).isEmpty();
    }

    @Test
    void aStoreThatSpendsLongerAtTheSamePeakIsFlat() {
        assertThat(failures(Gauge.CHECKPOINTS_MIB, index -> index % 36 < 1 + index / 10 ? 100 : 40))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "HEAP_MIB, 4",
        "NATIVE_MIB, 30",
        "THREADS, 4",
        "DESCRIPTORS, 20",
        "CHECKPOINTS_MIB, 80",
        "OLD_CHECKPOINT_FILES, 20",
        "WORK_MIB, 30"
    })
    void aSlowLeakFails(Gauge gauge, double anHour) {
        assertThat(failures(gauge, index -> 100 + anHour * index / SAMPLES))
                .containsExactly(gauge.column() + " grows over both");
    }

    @Test
    void aLeakThatARestartClearsFails() {
        assertThat(failures(Gauge.HEAP_MIB, index -> index < FIRST_RESTART ? 100 + index * 0.05 : 100))
                .containsExactly("heap_mib grows over one-attempt");
    }

    @Test
    void aThreadLeftByEachRestartFails() {
        assertThat(failures(Gauge.THREADS, index -> 100 + restarts(index))).contains("threads grows over restarts");
    }

    @Test
    void aFlatRunFailsIfItsOutputIsWrongOrItsFaultsDidNothing() {
        List<Sample> flat = samples(Gauge.HEAP_MIB, index -> 100, 0);
        for (Audit audit : List.of(new Audit(999, 1, 0), new Audit(1000, 0, 1), new Audit(0, 0, 0))) {
            assertThat(new Verdict(flat, FAULTS, audit).failures()).containsExactly("its output is not exact");
        }
        assertThat(new Verdict(flat, FAULTS + 1, EXACT).failures()).containsExactly("some faults did not restart it");
    }

    @Test
    void aChainThatIsFlatBecauseItHasStalledFails() {
        assertThat(new Verdict(samples(Gauge.HEAP_MIB, index -> 100, 100_000), FAULTS, EXACT).failures())
                .containsExactly("it fell behind its input");
    }

    private static List<String> failures(Gauge gauge, IntToDoubleFunction value) {
        return new Verdict(samples(gauge, value, 0), FAULTS, EXACT).failures();
    }

    private static int restarts(int index) {
        return index < FIRST_RESTART ? 0 : (index - FIRST_RESTART) / 3 + 1;
    }

    private static List<Sample> samples(Gauge gauge, IntToDoubleFunction value, long lag) {
        return IntStream.range(0, SAMPLES)
                .mapToObj(index -> {
                    Map<Gauge, Double> values = new EnumMap<>(Gauge.class);
                    for (Gauge each : Gauge.values()) {
                        values.put(each, each == gauge ? value.applyAsDouble(index) : 100);
                    }
                    return new Sample(10.0 * index, Phase.at(index, SAMPLES), index, restarts(index), lag, values);
                })
                .toList();
    }
}
