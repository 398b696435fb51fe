package dev.millrace.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class BenchmarkTest {
    @Test
    void noArgumentsAreOneCommandLine() {
        assertThat(Benchmark.split(List.of())).containsExactly(List.of());
    }

    @Test
    void thenStartsACommandLineThatInheritsNothing() {
        assertThat(Benchmark.split(List.of("--runs", "3", "--then", "--hot-key", "--then")))
                .containsExactly(List.of("--runs", "3"), List.of("--hot-key"), List.of());
    }
}
