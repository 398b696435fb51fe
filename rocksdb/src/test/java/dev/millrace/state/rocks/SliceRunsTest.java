package dev.millrace.state.rocks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.state.keyed.StateTable;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SliceRunsTest {
    @ParameterizedTest
    @ValueSource(longs = {Long.MIN_VALUE, -50, Long.MAX_VALUE - 99})
    void fewRunsAreExactAtEitherEndOfTheRange(long lowest) {
        Random random = new Random(lowest);
        SliceRuns runs = new SliceRuns();
        NavigableSet<Long> model = new TreeSet<>();
        for (int step = 0; step < 2000; step++) {
            int start = random.nextInt(100);
            long first = lowest + start;
            long last = lowest + Math.min(99, start + random.nextInt(8));
            if (random.nextBoolean()) {
                runs.add(first, last);
                LongStream.rangeClosed(first, last).forEach(model::add);
            } else {
                runs.remove(first, last);
                model.subSet(first, true, last, true).clear();
            }

            long id = lowest + random.nextInt(100);
            assertThat(runs.contains(id)).isEqualTo(model.contains(id));
            assertThat(runs.ceiling(id)).isEqualTo(Objects.requireNonNullElse(model.ceiling(id), StateTable.NO_SLICE));
        }
    }

    @Test
    void manyRunsAreJoinedWithoutLosingAnIdOrAWideGap() {
        SliceRuns runs = new SliceRuns();
        runs.add(Long.MIN_VALUE, Long.MIN_VALUE);
        long[] ids = new Random(1).longs(50_000, 0, 10_000_000).toArray();
        LongStream.of(ids).forEach(id -> runs.add(id, id));

        int count = 0;
        for (long id = runs.ceiling(0); id != StateTable.NO_SLICE; id = runs.ceiling(runs.endOfRun(id) + 1)) {
            count++;
        }
        assertThat(count).isLessThanOrEqualTo(1024);
        assertThat(LongStream.of(ids).allMatch(runs::contains)).isTrue();
        assertThat(runs.contains(-1)).isFalse();
    }
}
