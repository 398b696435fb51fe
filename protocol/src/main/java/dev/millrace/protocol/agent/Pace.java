package dev.millrace.protocol.agent;

import java.time.Duration;

/**
 * Keeps a queue short enough that its messages, and so a barrier behind them, do not wait long. As with TCP's window, the
 * budget starts small and grows only while it is what holds the sender back, so a trickle does not earn room for a burst.
 *
 * @param mostBytes the budget of a queue whose receiver is quick
 */
public record Pace(long mostBytes, Clock clock) {
    static final long LEAST_BYTES = 1 << 10;

    private static final long WAIT_NANOS = Duration.ofMillis(200).toNanos();

    /**
     * The budget once a message has been taken. It moves towards what the receiver gets through in {@link #WAIT_NANOS}.
     *
     * @param queuedBytes what the queue held when the message had been added
     */
    long budgetAfter(long queuedBytes, long waitedNanos, boolean wasFull, long budgetBytes) {
        long fitting = (long) ((double) queuedBytes * WAIT_NANOS / Math.max(1, waitedNanos));
        long least = waitedNanos > WAIT_NANOS ? Math.max(LEAST_BYTES, budgetBytes / 2) : budgetBytes;
        long most = wasFull ? Math.min(mostBytes, 2 * budgetBytes) : budgetBytes;
        return Math.max(least, Math.min(fitting, most));
    }
}
