package dev.millrace.source;

import dev.millrace.api.internal.SourceSpec;
import dev.millrace.protocol.EventTime;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All partitions of one source, whichever tasks read them. Safe for several threads. */
final class SourceFeeds {
    final SourceSpec spec;
    final String topicId;
    final UndecodableSample sample;
    final List<Feed> feeds = new CopyOnWriteArrayList<>();

    /** For each worker, the partitions that its reader has yet to take up. */
    final List<Queue<Feed>> unclaimed;

    /** Whether the source reaches a stateful step, so that its time matters. Set before any agent starts. */
    boolean feedsState;

    /** How far the time of day has moved a wholly quiet source. Written by the scout. */
    volatile long quietWatermark = EventTime.BEGINNING;

    /** Where the source's writer reports its progress. Set before any agent starts. */
    @Nullable
    SourceFeeds heartbeats;

    /** Whether a replay has chosen where each partition ends. Set before any agent starts. */
    boolean stopsChosen;

    /** How many times the usual lead its partitions may have. Set before any agent starts. */
    int leadFactor = 1;

    private final boolean closing;

    SourceFeeds(SourceSpec spec, InputState.TopicState state, boolean closing, int workers) {
        this.spec = spec;
        this.closing = closing;
        topicId = state.id();
        sample = new UndecodableSample(spec, state.undecodableAges());
        unclaimed = Stream.<Queue<Feed>>generate(ConcurrentLinkedQueue::new)
                .limit(workers)
                .toList();
    }

    /** Whether another chain writes the topic. Its commits move all partitions alike, so none is ever idle. */
    boolean isLinked() {
        return spec.writer() != null;
    }

    InputState.TopicState state() {
        return new InputState.TopicState(spec.topic(), topicId, sample.ages());
    }

    /**
     * The lowest watermark of the partitions that are not idle. If all are idle the source is silent and holds time,
     * so only partitions that have never had a record are passed over.
     *
     * <p>Every task of the source sends this downstream, whether it has partitions or not. Another task's partition may
     * be ahead of what that task has sent, but a step merges its inputs by their minimum, which includes that task's.
     */
    long watermark() {
        long lowestActive = EventTime.END;
        long lowestHeard = EventTime.BEGINNING;
        boolean anyActive = false;
        for (Feed feed : feeds) {
            long watermark = watermark(feed);
            if (watermark != EventTime.BEGINNING && (lowestHeard == EventTime.BEGINNING || watermark < lowestHeard)) {
                lowestHeard = watermark;
            }
            if (closing || !feed.isIdle()) {
                anyActive = true;
                lowestActive = Math.min(lowestActive, watermark);
            }
        }
        return Math.max(quietWatermark, anyActive ? lowestActive : lowestHeard);
    }

    long watermark(Feed feed) {
        if (!feed.isFinished()) {
            return Math.max(feed.heartbeat, feed.watermark);
        }
        // A bounded run takes all its stop offsets at one moment, so the heartbeats within them need no further check.
        boolean cutShort = stopsChosen && feed.stopOffset < feed.loadEnd;
        return closing ? EventTime.END : Math.max(cutShort ? feed.heartbeat : lastHeartbeat(), feed.watermark);
    }

    /** The highest watermark of the heartbeats, whose writer may use only one of their partitions. */
    long lastHeartbeat() {
        long highest = EventTime.BEGINNING;
        if (heartbeats != null) {
            for (Feed feed : heartbeats.feeds) {
                highest = Math.max(highest, feed.watermark);
            }
        }
        return highest;
    }

    /** The lowest watermark of the partitions that have a backlog. */
    long lowestBehind() {
        long lowest = EventTime.END;
        for (Feed feed : feeds) {
            if (feed.isBehind()) {
                lowest = Math.min(lowest, feed.watermark);
            }
        }
        return lowest;
    }
}
