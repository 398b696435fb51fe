package dev.millrace.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.protocol.agent.Channel;
import dev.millrace.protocol.agent.Clock;
import dev.millrace.protocol.agent.Pace;
import dev.millrace.protocol.agent.Signal;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PacedChannelTest {
    private static final long MOST_BYTES = 512 << 10;
    private static final int RECORD_BYTES = 256;

    private long nowMicros;

    private final Clock clock = new Clock() {
        @Override
        public long epochMillis() {
            return nowMicros / 1_000;
        }

        @Override
        public long nanos() {
            return TimeUnit.MICROSECONDS.toNanos(nowMicros);
        }
    };

    private record Batch(long records, long sentMicros) {}

    private final Signal sender = new Signal();
    private final Channel<Batch> channel = new Channel<>(new Pace(MOST_BYTES, clock), sender, new Signal());

    @Test
    void aQuickReceiverEarnsTheWholeBudget() {
        flood(1, 30);

        assertThat(channel.budgetBytes()).isEqualTo(MOST_BYTES);
    }

    @ParameterizedTest
    @ValueSource(ints = {300, 1_000, 10_000, 50_000})
    void nothingWaitsLongForASlowReceiver(int microsPerRecord) {
        assertThat(flood(microsPerRecord, 200)).isLessThan(TimeUnit.MILLISECONDS.toMicros(600));
    }

    @Test
    void theBudgetFollowsAReceiverThatSlowsDownAndRecovers() {
        flood(1, 30);
        flood(10_000, 30);
        assertThat(flood(10_000, 100)).isLessThan(TimeUnit.MILLISECONDS.toMicros(600));

        flood(1, 30);
        assertThat(channel.budgetBytes()).isEqualTo(MOST_BYTES);
    }

    @Test
    void aTrickleEarnsNoRoomForABurst() {
        long first = channel.budgetBytes();
        for (int i = 0; i < 100; i++) {
            channel.add(new Batch(1, nowMicros), RECORD_BYTES);
            channel.poll();
        }

        assertThat(channel.budgetBytes()).isEqualTo(first);
    }

    /** The sender fills the queue whenever it is woken, in batches of half the budget. Returns the longest wait. */
    private long flood(int microsPerRecord, int batches) {
        long longestMicros = 0;
        sender.raise();
        for (int taken = 0; taken < batches; taken++) {
            if (sender.lower()) {
                while (channel.hasRoom()) {
                    long records = channel.budgetBytes() / 2 / RECORD_BYTES;
                    channel.add(new Batch(records, nowMicros), records * RECORD_BYTES);
                }
            }
            Batch batch = channel.poll();
            assertThat(batch).as("a sender that was woken in time").isNotNull();
            longestMicros = Math.max(longestMicros, nowMicros - batch.sentMicros);
            nowMicros += batch.records * microsPerRecord;
        }
        return longestMicros;
    }
}
