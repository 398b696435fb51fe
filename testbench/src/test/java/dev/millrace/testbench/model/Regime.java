package dev.millrace.testbench.model;

import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** A way to run a chain over a log. Every regime must give the same rows. */
enum Regime {
    /** Each record is committed alone, and then restored, at a new parallelism. */
    RESTORE_AT_EVERY_POSITION,
    /** Records arrive in bursts, and the instance is killed at random steps. */
    CRASHES,
    /** All records are there at the start. */
    BACKLOG;

    /** For a {@code @MethodSource}: arguments of a seed and a regime. There are enough seeds to cover every storage. */
    static Stream<Arguments> withSeeds(int seeds) {
        if (Trial.OTHER_ENGINE.isPresent()) {
            // A run on a real broker takes seconds.
            return IntStream.range(0, values().length).mapToObj(turn -> Arguments.of((long) turn, values()[turn]));
        }
        return LongStream.range(0, Math.max(seeds, Storage.values().length))
                .boxed()
                .flatMap(seed -> Stream.of(values()).map(regime -> Arguments.of(seed, regime)));
    }
}
