package dev.millrace.operators.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.Measure;
import dev.millrace.api.internal.MeasureSpec;
import dev.millrace.api.internal.WindowSpec;
import dev.millrace.operators.measure.Measures;
import dev.millrace.operators.operator.Combiner;
import dev.millrace.protocol.EventTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PreAggregatorTest {
    private static final Measure<Object, Long> COUNT = Measure.count("count");

    private final Measures measures = new Measures(List.of(new MeasureSpec("count", new MeasureSpec.Count(), COUNT)));
    private final List<Object> sent = new ArrayList<>();
    private final Combiner combiner = PreAggregator.of(
            measures,
            Grid.of(new WindowSpec.Tumbling(10, 0, null))::windowOf,
            (key, hash, value, time) -> sent.add(value));

    @Test
    void aHotKeyIsSentOnceAndJustBeforeTheWatermarkThatClosesItsPane() {
        operatorIsAt(EventTime.BEGINNING);
        for (int i = 0; i < 50_000; i++) {
            assertThat(offer(7, i % 20, -1)).isTrue();
        }

        combiner.release(8);
        assertThat(sent).isEmpty();
        combiner.release(9);
        assertThat(counts()).containsExactly(25_000L);
        combiner.releaseAll();
        assertThat(counts()).containsExactly(25_000L, 25_000L);
    }

    @Test
    void recordsThatMayBeLateAreLeftToTheOperator() {
        operatorIsAt(19);

        assertThat(offer(1, 19, EventTime.BEGINNING))
                .as("behind a restored operator")
                .isFalse();
        assertThat(offer(1, 25, 29)).as("behind its stamp").isFalse();
        assertThat(offer(1, 25, 28)).isTrue();
        combiner.release(29);
        assertThat(offer(1, 25, 28)).as("behind the watermark that was sent").isFalse();
    }

    @Test
    void itStandsAsideWhileKeysDoNotRepeatAndReturnsWhenTheyDo() {
        operatorIsAt(EventTime.BEGINNING);

        assertThat(IntStream.range(0, 1_000_000)
                        .filter(key -> offer(key, 5, -1))
                        .count())
                .isLessThan(100_000);
        assertThat(IntStream.range(0, 2_000_000).filter(i -> offer(7, 5, -1)).count())
                .isGreaterThan(900_000);
    }

    @Test
    void itHoldsABoundedNumberOfKeysAndLosesNoRecord() {
        operatorIsAt(EventTime.BEGINNING);
        for (int i = 0; i < 400_000; i++) {
            assertThat(offer(i / 4, 5, -1)).isTrue();
        }

        assertThat(sent.size()).isGreaterThanOrEqualTo(100_000 - 32_768);
        combiner.releaseAll();
        assertThat(counts().stream().mapToLong(count -> count).sum()).isEqualTo(400_000);
    }

    private void operatorIsAt(long watermark) {
        assertThat(offer(0, 1000, -1)).as("before the operator has answered").isFalse();
        assertThat(Intake.answers(sent.remove(0), watermark)).isTrue();
    }

    private boolean offer(int key, long time, long stamp) {
        return combiner.absorb(key, key * 0x9E3779B9, "value", time, stamp, null);
    }

    private List<Long> counts() {
        return sent.stream()
                .map(partial -> measures.row(0, new Span(0, 1, true), ((Partial) partial).accumulator)
                        .get(COUNT))
                .toList();
    }
}
