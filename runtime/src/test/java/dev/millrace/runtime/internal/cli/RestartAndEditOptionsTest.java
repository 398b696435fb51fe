package dev.millrace.runtime.internal.cli;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.Chain;
import dev.millrace.api.Layer;
import dev.millrace.api.Pipeline;
import dev.millrace.api.Source;
import dev.millrace.api.Topic;
import dev.millrace.api.internal.Graph;
import dev.millrace.formats.Json;
import dev.millrace.options.Values;
import dev.millrace.protocol.Refusal;
import dev.millrace.runtime.internal.Restarts;
import dev.millrace.runtime.internal.upgrade.Edit;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RestartAndEditOptionsTest {
    record Tick(long at) {}

    @Test
    void eachPolicyHasItsDefaultsAndItsOptions() {
        assertThat(restarts("")).isEqualTo(new Restarts.Exponential(10, ofMillis(100), ofSeconds(5)));
        assertThat(restarts("--restart-delay 1m")).isEqualTo(new Restarts.Exponential(10, ofMinutes(1), ofMinutes(1)));
        assertThat(restarts("--max-restarts 2 --restart-max-delay 1m"))
                .isEqualTo(new Restarts.Exponential(2, ofMillis(100), ofMinutes(1)));
        assertThat(restarts("--restart-policy fixed-delay")).isEqualTo(new Restarts.FixedDelay(10, ofSeconds(1)));
        assertThat(restarts("--restart-policy failure-rate --max-restarts 3 --restart-window 1m --restart-delay 2s"))
                .isEqualTo(new Restarts.FailureRate(3, ofMinutes(1), ofSeconds(2)));
        assertThat(restarts("--restart-policy none")).isEqualTo(new Restarts.None());
    }

    @Test
    void editsMayBeRepeatedOrListedAndHoldAnyName() {
        List<Edit> edits = edits("--drop-state a/b,a/c:x.y@2 --drop-state a/b --drop-input t.1"
                + " --rename-state a/b=c/d --rename-state a/%C3%A9%20%2C+:x=y%3D");

        assertThat(edits)
                .containsExactly(
                        new Edit(Edit.Verb.DROP_STATE, "a/b", "", "", 1),
                        new Edit(Edit.Verb.DROP_STATE, "a/c", "x.y", "", 2),
                        new Edit(Edit.Verb.RENAME_STATE, "a/b", "", "c/d", 1),
                        new Edit(Edit.Verb.RENAME_STATE, "a/é ,+", "x", "y=", 1),
                        new Edit(Edit.Verb.DROP_INPUT, "t.1", "", "", 1));
        assertThat(edits).allSatisfy(edit -> assertThat(edits(edit.flag())).containsExactly(edit));
    }

    @Test
    void aStepWhoseNameIsUniqueNeedsNoLayer() {
        assertThat(edits("--drop-state once,once:x@2 --rename-state once:x=y"))
                .map(Edit::flag)
                .containsExactly("--drop-state dwd/once", "--drop-state dwd/once:x@2", "--rename-state dwd/once:x=y");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            --restart-policy often | exponential or fixed-delay or failure-rate or none
            --restart-policy none --max-restarts 3 | --max-restarts has no meaning when --restart-policy is none
            --restart-window 1m | --restart-window has no meaning when --restart-policy is exponential
            --restart-policy fixed-delay --restart-max-delay 1m | --restart-max-delay has no meaning
            --restart-delay 2s --restart-max-delay 1s | must be at least --restart-delay
            --restart-delay 0s | at least 1ms
            --restart-policy failure-rate --restart-window 10s | could never be reached
            --drop-state count | --drop-state has 'count', but takes LAYER/STEP
            --drop-state a/b, | --drop-state has ''
            --drop-state a/b=a/c | --drop-state has 'a/b=a/c'
            --drop-state a/100% | --drop-state has 'a/100%'
            --drop-state a/b@0 | --drop-state has 'a/b@0'
            --rename-state a/b | LAYER/OLD=LAYER/NEW
            --rename-state a/b=c | LAYER/OLD=LAYER/NEW
            --drop-input a/b | takes a topic
            """)
    void aMistakeIsRefusedByName(String flags, String message) {
        assertThatThrownBy(() -> {
                    RestartOptions.read(values(flags));
                    edits(flags);
                })
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(message);
    }

    private static List<Edit> edits(String flags) {
        Source<Tick> ticks = Source.ofMillis("in", Json.of(Tick.class), Tick::at, Duration.ZERO);
        Layer layer = Layer.of(
                "dwd",
                in -> in.read(ticks)
                        .keyBy(Tick::at)
                        .distinct("once", ofMinutes(1))
                        .writeTo(Topic.of("out", Tick.class)));
        return EditOptions.read(values(flags), () -> Graph.of(Chain.of("c", layer)));
    }

    private static Restarts restarts(String flags) {
        return RestartOptions.read(values(flags));
    }

    private static Values values(String flags) {
        Pipeline unbuilt = Pipeline.of("any", "Is never built.", params -> {
            throw new AssertionError();
        });
        return Commands.parse(List.of(unbuilt), false, ("run " + flags).split(" "))
                .values();
    }
}
