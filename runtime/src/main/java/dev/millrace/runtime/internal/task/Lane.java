package dev.millrace.runtime.internal.task;

import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.agent.Channel;
import org.jspecify.annotations.Nullable;

/** The sending end of the queue from one task to another. Owned by the sender. */
final class Lane {
    private static final long LARGE_BATCH_BYTES = 256 << 10;

    private final Channel<Message> channel;

    /** Half the queue's budget, which another thread writes. It is read once a batch, and not for each record. */
    private long batchLimitBytes;

    private Batch batch = new Batch(0);
    private long watermark = EventTime.BEGINNING;
    private long sentWatermark = EventTime.BEGINNING;

    Lane(Channel<Message> channel) {
        this.channel = channel;
        batchLimitBytes = channel.budgetBytes() / 2;
    }

    boolean hasRoom() {
        return channel.hasRoom();
    }

    void add(Object key, int hash, Object value, long time, long stamp, @Nullable Origin origin) {
        batch.add(key, hash, value, time, stamp, origin);
        if (batch.size == Batch.LIMIT || (batch.bytes >= batchLimitBytes && isWorthCutting())) {
            flush();
        }
    }

    /** Once the queue is full, small batches would only make one step's large output dearer. */
    private boolean isWorthCutting() {
        return batch.bytes >= LARGE_BATCH_BYTES || channel.hasRoom();
    }

    /** The watermark travels with the next batch. */
    void advance(long watermark) {
        this.watermark = watermark;
    }

    void flush() {
        if (batch.size > 0 || watermark > sentWatermark) {
            Batch full = batch;
            batch = new Batch(Math.min(Batch.LIMIT, full.size + full.size / 4));
            full.watermark = watermark;
            sentWatermark = watermark;
            channel.add(full, full.bytes);
            batchLimitBytes = channel.budgetBytes() / 2;
        }
    }

    void send(Barrier barrier) {
        channel.add(barrier, 0);
    }
}
