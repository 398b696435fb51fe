package dev.millrace.runtime.internal.commit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CadenceTest {
    @Test
    void commitsSoonerUntilInputHasBeenCommitted() {
        Cadence cadence = new Cadence(Duration.ofSeconds(1), Duration.ofSeconds(30), 0);

        cadence.committed(1, false, false);
        assertThat(Duration.ofNanos(cadence.nanosUntilDue(0, true, false))).hasMillis(250);
        cadence.committed(1, true, false);
        assertThat(Duration.ofNanos(cadence.nanosUntilDue(0, true, false))).hasMillis(1000);
    }

    @ParameterizedTest
    @CsvSource({
        "10 10 10,       false, 20",
        "10 10 10,       true,  50",
        "2 2 2,          true,  20",
        "10 10 900,      true,  50",
        "5000 5000 5000, true,  10000"
    })
    void onlyABacklogStretchesTheInterval(String commitMillis, boolean backlog, long periodMillis) {
        Cadence cadence = new Cadence(Duration.ofMillis(20), Duration.ofSeconds(30), 0);
        for (String took : commitMillis.split(" ", -1)) {
            cadence.committed(Duration.ofMillis(Long.parseLong(took)).toNanos(), true, backlog);
        }

        assertThat(Duration.ofNanos(cadence.nanosUntilDue(0, true, false))).hasMillis(periodMillis);
    }
}
