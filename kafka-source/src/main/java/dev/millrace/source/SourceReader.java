package dev.millrace.source;

import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.agent.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.BooleanSupplier;

/** One task's share of one source: it takes its partitions in turn. Owned by that task. */
public final class SourceReader {
    private static final int STEP_RECORDS = 512;

    /** How far ahead all aligned partitions together may run. */
    private static final int TOTAL_LEAD_RECORDS = 1 << 17;

    private final SourceFeeds source;
    private final List<SourceFeeds> alignedWith;
    private final Queue<Feed> unclaimed;
    private final RecordDecoder decoder;
    private final Clock clock;
    private final Throttle throttle;
    private final Runnable onProgress;
    private final List<PartitionCursor> cursors = new ArrayList<>();
    private int turn;
    private long watermark = EventTime.BEGINNING;
    private long recordsRead;
    private long allowedAtNanos;

    SourceReader(
            SourceFeeds source,
            List<SourceFeeds> alignedWith,
            int worker,
            RecordDecoder decoder,
            Clock clock,
            Throttle throttle,
            Runnable onProgress) {
        this.throttle = throttle;
        allowedAtNanos = clock.nanos();
        this.clock = clock;
        this.source = source;
        this.alignedWith = alignedWith;
        this.unclaimed = source.unclaimed.get(worker);
        this.decoder = decoder;
        this.onProgress = onProgress;
    }

    /**
     * Processes a bounded number of records, stopping early if asked. Returns whether any partition moved.
     *
     * @param inStep whether to limit the lead over the aligned partitions
     */
    public boolean read(BooleanSupplier interrupt, boolean inStep) {
        claimNewPartitions();
        if (throttle.isOn() && allowedAtNanos - clock.nanos() > 0) {
            return false;
        }
        long slowest = EventTime.END;
        if (inStep) {
            for (SourceFeeds other : alignedWith) {
                slowest = Math.min(slowest, other.lowestBehind());
            }
        }
        boolean moved = false;
        int most = throttle.stepRecords(STEP_RECORDS);
        int left = most;
        for (int tried = 0; tried < cursors.size() && left > 0; tried++) {
            turn = (turn + 1) % cursors.size();
            int count = cursors.get(turn).read(decoder, left, slowest, watermark, interrupt);
            moved |= count >= 0;
            left -= Math.max(count, 0);
            // The next step then begins at the next partition, so none is favoured.
            if (count > 0 && interrupt.getAsBoolean()) {
                break;
            }
        }
        if (moved) {
            recordsRead += most - left;
            if (throttle.isOn() && left < most) {
                allowedAtNanos = throttle.pay(most - left);
            }
            decoder.publish();
            onProgress.run();
        }
        return moved;
    }

    /** How long the rate limit holds this reader back. Ask before {@link #read}, so that its end is not missed. */
    public long throttledNanos() {
        return throttle.isOn() ? Math.max(0, allowedAtNanos - clock.nanos()) : 0;
    }

    /** The source's watermark, valid after everything emitted so far. It never goes back. */
    public long watermark() {
        watermark = Math.max(watermark, source.watermark());
        return watermark;
    }

    /** Whether all of the source's tasks have processed what it held when the attempt began. */
    public boolean isLoaded() {
        return source.feeds.stream().allMatch(feed -> feed.offset >= feed.loadEnd || feed.isFinished());
    }

    public long recordsRead() {
        return recordsRead;
    }

    public List<PartitionState> snapshot() {
        claimNewPartitions();
        return cursors.stream()
                .map(cursor -> cursor.snapshot(clock.epochMillis()))
                .toList();
    }

    private void claimNewPartitions() {
        for (Feed feed = unclaimed.poll(); feed != null; feed = unclaimed.poll()) {
            int partitions =
                    alignedWith.stream().mapToInt(other -> other.feeds.size()).sum();
            cursors.add(new PartitionCursor(
                    feed,
                    TOTAL_LEAD_RECORDS * source.leadFactor / Math.max(8, partitions),
                    source.spec.timing().maxJumpMillis()));
        }
    }
}
