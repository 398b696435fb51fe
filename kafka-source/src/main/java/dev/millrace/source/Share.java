package dev.millrace.source;

import static java.util.Objects.requireNonNull;

import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.Partition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The partitions that one of several processes reads. Each of the others has a {@link Feed} too, which is moved by what
 * its reader reports, so that watermarks, idleness, heartbeats and alignment follow the rules of a single process. A
 * report may be old, which only delays. Safe for several threads.
 */
public final class Share {
    private record Elsewhere(Feed feed, Runnable read) {}

    private final int readers;
    private final Set<Partition> own = new HashSet<>();
    private final Map<Partition, Feed> feeds = new HashMap<>();
    private final Map<Partition, Elsewhere> elsewhere = new HashMap<>();
    private final Set<Partition> heard = new HashSet<>();

    /** @param readers how many processes share the partitions */
    public Share(int readers) {
        this.readers = readers;
    }

    /**
     * What {@link InputTopics#resume} is to start from.
     *
     * @param all as last heard, with this process's own partitions as it has stored them
     * @param submitted the inputs when the job was submitted, which have the stops of a bounded run
     */
    public synchronized InputState saved(InputState all, InputState submitted, Cluster cluster) {
        Map<Partition, Long> stops = submitted.partitions().stream()
                .collect(Collectors.toMap(PartitionState::partition, PartitionState::stopOffset));
        Set<Partition> others = new HashSet<>(stops.keySet());
        others.removeAll(own);
        Map<Partition, Long> earliest = others.isEmpty() ? Map.of() : cluster.offsets(others, Cluster.Bound.EARLIEST);
        List<PartitionState> states = new ArrayList<>();
        for (PartitionState state : all.partitions()) {
            long first = earliest.getOrDefault(state.partition(), 0L);
            // Only a partition's own reader can tell whether retention has overtaken it.
            PartitionState kept = first > state.position().offset() ? state.movedTo(first) : state;
            states.add(
                    submitted.closing() && kept.stop().isEmpty()
                            ? kept.stoppingAt(stops.getOrDefault(state.partition(), 0L))
                            : kept);
        }
        boolean closing = submitted.closing()
                || states.stream().anyMatch(state -> state.stop().isPresent());
        return new InputState(closing, all.topics(), states, all.links());
    }

    /** Has this process read the partition, now or as soon as it is found. */
    public synchronized void take(Partition partition) {
        own.add(partition);
        Elsewhere found = elsewhere.remove(partition);
        if (found != null) {
            found.read.run();
        }
    }

    public synchronized void hear(Progress progress) {
        PartitionState state = progress.state();
        heard.add(state.partition());
        Elsewhere other = elsewhere.get(state.partition());
        if (other != null) {
            Feed feed = other.feed;
            feed.stableEnd = Math.max(feed.stableEnd, progress.stableEnd());
            feed.watermark = state.watermarkMillis();
            feed.offset = state.position().offset();
            feed.stopOffset = state.stopOffset();
            feed.awaitsCommits = !progress.finished();
        }
    }

    /** @param state of one of this process's partitions, just taken on its reader's thread */
    public synchronized Progress report(PartitionState state) {
        Feed feed = requireNonNull(feeds.get(state.partition()));
        return new Progress(state, feed.stableEnd, feed.isFinished());
    }

    /** The partitions that this process has found and of which it has not heard, so that nobody may be reading them. */
    public synchronized List<PartitionState> unheard() {
        return elsewhere.values().stream()
                .map(other -> other.feed.start)
                .filter(start -> !heard.contains(start.partition()))
                .toList();
    }

    synchronized void found(Feed feed, Runnable read) {
        feeds.put(feed.partition(), feed);
        if (own.contains(feed.partition())) {
            read.run();
        } else {
            elsewhere.put(feed.partition(), new Elsewhere(feed, read));
        }
    }

    /** The lead must last until the next report, and each process brings memory of its own. */
    int leadFactor() {
        return 2 * readers;
    }
}
