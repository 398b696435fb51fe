package dev.millrace.source;

import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.agent.Channel;
import dev.millrace.protocol.log.LogReader.Fetched;
import dev.millrace.protocol.log.Partition;
import org.jspecify.annotations.Nullable;

/**
 * One partition, where its fetcher, its reader and the other tasks meet. Each volatile field has one writer, named
 * beside it; any thread may read it. If another process reads the partition, the {@link Share} writes in place of
 * the fetcher and the reader.
 */
final class Feed {
    static final long NOT_IDLE = -1;

    final PartitionState start;
    final Channel<Fetched> queue;

    /** Null unless another chain writes the partition. */
    final @Nullable Milestones milestones;

    /** Where a bounded run ends. With milestones that is learnt on the way, and written by the reader. */
    volatile long stopOffset;

    /** Whether the writer's commits up to the stop have yet to give their watermark. Written by the reader. */
    volatile boolean awaitsCommits;

    /** Where the partition ended when the attempt began. */
    final long loadEnd;

    /** Written by the fetcher. */
    volatile long stableEnd;

    /** The next offset to process. Written by the reader, after {@link #watermark}. */
    volatile long offset;

    /** Written by the reader. */
    volatile long watermark;

    /** The high watermark at which the partition was found quiet for the idle timeout. Written by the scout. */
    volatile long idleAt = NOT_IDLE;

    /** The heartbeats' watermark, up to which this partition is known to be complete. Written by the scout. */
    volatile long heartbeat = EventTime.BEGINNING;

    Feed(PartitionState start, long stableEnd, Channel<Fetched> queue, @Nullable Milestones milestones) {
        this.start = start;
        this.stableEnd = stableEnd;
        loadEnd = stableEnd;
        this.queue = queue;
        this.milestones = milestones;
        awaitsCommits = milestones != null;
        stopOffset = start.stopOffset();
        offset = start.position().offset();
        watermark = start.watermark().millis();
    }

    Partition partition() {
        return start.partition();
    }

    boolean isFinished() {
        return !awaitsCommits && offset >= stopOffset;
    }

    /** Whether committed records are known to be waiting. */
    boolean isBehind() {
        return waiting() > 0;
    }

    /** In offsets, some of which may be markers. */
    long waiting() {
        return Math.max(0, Math.min(stableEnd, stopOffset) - offset);
    }

    boolean isIdle() {
        return idleAt >= stableEnd && offset >= idleAt;
    }
}
