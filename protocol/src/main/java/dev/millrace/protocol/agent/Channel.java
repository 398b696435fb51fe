package dev.millrace.protocol.agent;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A queue from one agent to another, bounded in bytes. The bound is kept by the sender, which starts a step only while
 * {@link #hasRoom()}. Adding never fails or blocks, so a barrier is never held up by a full queue and tasks that share
 * a thread cannot block each other. A queue can exceed its budget by the output of one step.
 *
 * @param <M> the type of the messages, which the sender gives away
 */
public final class Channel<M> {
    private record Weighed<M>(M message, long bytes, long queuedBytes, long addedNanos) {}

    private final Queue<Weighed<M>> messages = new ConcurrentLinkedQueue<>();
    private final AtomicLong queuedBytes = new AtomicLong();
    private final @Nullable Pace pace;
    private final Signal sender;
    private final Signal receiver;

    /** Written by the receiver. */
    private volatile long budgetBytes;

    public Channel(long budgetBytes, Signal sender, Signal receiver) {
        this(budgetBytes, null, sender, receiver);
    }

    /** A queue whose budget follows the speed of its receiver. */
    public Channel(Pace pace, Signal sender, Signal receiver) {
        this(Pace.LEAST_BYTES, pace, sender, receiver);
    }

    private Channel(long budgetBytes, @Nullable Pace pace, Signal sender, Signal receiver) {
        this.budgetBytes = budgetBytes;
        this.pace = pace;
        this.sender = sender;
        this.receiver = receiver;
    }

    public long budgetBytes() {
        return budgetBytes;
    }

    public boolean hasRoom() {
        // The budget first. Bytes from before a poll and a budget from after it could show a full queue that is empty.
        long budget = budgetBytes;
        return queuedBytes.get() < budget;
    }

    public void add(M message, long bytes) {
        long queued = queuedBytes.addAndGet(bytes);
        messages.add(new Weighed<>(
                message, bytes, queued, pace == null ? 0 : pace.clock().nanos()));
        receiver.raise();
    }

    public @Nullable M poll() {
        Weighed<M> next = messages.poll();
        if (next == null) {
            return null;
        }
        long budget = budgetBytes;
        boolean wasFull = queuedBytes.getAndAdd(-next.bytes()) >= budget;
        if (pace != null) {
            budgetBytes =
                    pace.budgetAfter(next.queuedBytes(), pace.clock().nanos() - next.addedNanos(), wasFull, budget);
        }
        if (wasFull) {
            sender.raise();
        }
        return next.message();
    }
}
