package dev.millrace.runtime.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.options.SkipOption;
import dev.millrace.options.Values;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Skips;
import dev.millrace.protocol.log.Partition;
import dev.millrace.state.checkpoint.Retention;
import java.time.Duration;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SkipAndRetentionOptionsTest {
    @Test
    void aRangeIsReadAsTheErrorPrintsIt() {
        Skips skips = SkipOption.skips(values("skip", "a-1.b:0=7, c:12=3-9"));

        assertThat(skips.ranges())
                .containsExactly(
                        new Skips.Range(new Partition("a-1.b", 0), 7, 7), new Skips.Range(new Partition("c", 12), 3, 9))
                .extracting(Skips.Range::flag)
                .containsExactly("--skip a-1.b:0=7", "--skip c:12=3-9");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "in", "in:0", "in:0:5", "in:0=-1", "in:0=5-", "in:0=9-3", "in:0=99999999999999999999"})
    void anythingElseIsRefusedAndQuoted(String text) {
        assertThatThrownBy(() -> SkipOption.skips(values("skip", "in:0=1," + text)))
                .isInstanceOf(Refusal.class)
                .hasMessageStartingWith("--skip has '" + text + "'");
    }

    @Test
    void tooManyRangesAreRefused() {
        assertThatThrownBy(() -> SkipOption.skips(values("skip", String.join(",", Collections.nCopies(101, "in:0=1")))))
                .hasMessageContaining("the limit is 100");
    }

    @Test
    void retentionCanBeTurnedOffButNotMadeEndless() {
        assertThat(RetentionOptions.policy(new Values())).isEqualTo(Retention.Policy.DEFAULT);
        assertThat(RetentionOptions.policy(values("retain-for", "none")).period())
                .isZero();
        assertThat(RetentionOptions.policy(values("retain-every", "5m")).interval())
                .isEqualTo(Duration.ofMinutes(5));
        assertThatThrownBy(() -> RetentionOptions.policy(values("retain-every", "1m")))
                .hasMessageContaining("would keep 4320 checkpoints");
    }

    private static Values values(String key, String text) {
        Values values = new Values();
        values.put(key, text, "--" + key);
        return values;
    }
}
