package dev.millrace.runtime.internal.commit;

import java.time.Duration;
import java.util.Arrays;

/** Decides when the next checkpoint is due. Owned by the sink thread. */
final class Cadence {
    /** With nothing to commit, a commit this often keeps the transactional id from expiring. */
    private static final long HEARTBEAT_NANOS = Duration.ofMinutes(1).toNanos();

    /** While a bounded run only waits for its last windows. */
    private static final long FINISHING_NANOS = Duration.ofMillis(20).toNanos();

    /**
     * On a backlog, the interval is stretched so that commits take no more than one part in this many. A chain that keeps
     * up has the time to spare, and its readers are waiting.
     */
    private static final int STRETCH = 5;

    /** Until input has been committed, so that a start or a recovery shows soon, the interval is divided by this. */
    private static final int FIRST_HASTE = 4;

    private final long intervalNanos;
    private final long longestNanos;

    /** The quickest of the last few counts, so that one slow commit does not delay the next. */
    private final long[] recentCommitNanos = new long[3];

    private boolean inputCommitted;
    private int commits;
    private long stretchedNanos;
    private long requestedAtNanos;

    Cadence(Duration interval, Duration transactionTimeout, long nowNanos) {
        intervalNanos = interval.toNanos();
        longestNanos = Math.max(intervalNanos, transactionTimeout.toNanos() / 3);
        requestedAtNanos = nowNanos;
    }

    /** Zero if a checkpoint is due now. */
    long nanosUntilDue(long nowNanos, boolean changed, boolean finishing) {
        long usual = inputCommitted ? intervalNanos : intervalNanos / FIRST_HASTE;
        long wanted = finishing ? Math.min(usual, FINISHING_NANOS) : usual;
        long period = changed || finishing ? Math.min(Math.max(wanted, stretchedNanos), longestNanos) : HEARTBEAT_NANOS;
        return Math.max(0, period - (nowNanos - requestedAtNanos));
    }

    void requested(long nowNanos) {
        requestedAtNanos = nowNanos;
    }

    /** @param input whether the attempt has read any record */
    void committed(long tookNanos, boolean input, boolean backlog) {
        inputCommitted |= input;
        recentCommitNanos[commits] = tookNanos;
        commits = (commits + 1) % recentCommitNanos.length;
        stretchedNanos =
                backlog ? STRETCH * Arrays.stream(recentCommitNanos).min().orElseThrow() : 0;
    }
}
