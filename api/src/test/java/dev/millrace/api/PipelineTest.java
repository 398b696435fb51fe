package dev.millrace.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PipelineTest {
    private record Seen(String in, String note, Duration size) {}

    private final List<Seen> seen = new ArrayList<>();
    private final Pipeline pipeline = Pipeline.of("p", "", params -> {
        seen.add(new Seen(
                params.topic("in"), params.text("note", "none"), params.duration("size", Duration.ofSeconds(10))));
        return Chain.of(
                "p",
                Layer.of(
                        "copy",
                        in -> in.read(Source.ofMillis("a", new Unused(), text -> 0, Duration.ZERO))
                                .writeTo(Topic.of("b", String.class))));
    });

    @Test
    void givenValuesReplaceDefaults() {
        pipeline.chain(Map.of("in", "x"));
        pipeline.chain(Map.of("in", "y", "note", "", "size", "0s"));

        assertThat(seen)
                .containsExactly(new Seen("x", "none", Duration.ofSeconds(10)), new Seen("y", "", Duration.ZERO));
    }

    @ParameterizedTest
    @CsvSource({"250ms, PT0.25S", "30 s, PT30S", "120m, PT2H", "1h, PT1H", "2d, PT48H"})
    void durationsTakeEveryUnit(String text, Duration expected) {
        pipeline.chain(Map.of("in", "x", "size", text));

        assertThat(seen.get(0).size()).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "10",
                "-1s",
                "1.5s",
                "1M",
                "PT1S",
                "1h30m",
                "36526d",
                "9999999999999d",
                "99999999999999999999ms"
            })
    void aBadDurationIsRefusedByName(String text) {
        assertThatThrownBy(() -> pipeline.chain(Map.of("in", "x", "size", text)))
                .hasMessageContaining("'size' is '" + text + "'");
    }

    @Test
    void aMissingBadOrMisspeltParameterIsRefusedByName() {
        assertThatThrownBy(() -> pipeline.chain(Map.of("inn", "x")))
                .hasMessageContaining("'in' is required (given: inn)");
        assertThatThrownBy(() -> pipeline.chain(Map.of("i_n", "x")))
                .hasMessageContainingAll("no parameter 'i_n'", "'in' is required");
        assertThatThrownBy(() -> pipeline.chain(Map.of("in", "a b"))).hasMessageContaining("'in' is wrong");
        assertThatThrownBy(() -> pipeline.chain(Map.of("in", "x", "sise", "1h")))
                .hasMessage("There is no parameter 'sise'. This pipeline takes in, note, size.");
    }

    private static final class Unused implements Format<String> {
        @Override
        public Class<String> type() {
            return String.class;
        }

        @Override
        public void decode(RawRecord record, Consumer<? super String> out) {
            throw new AssertionError();
        }

        @Override
        public byte[] encode(String value, EncodeContext to) {
            throw new AssertionError();
        }
    }
}
