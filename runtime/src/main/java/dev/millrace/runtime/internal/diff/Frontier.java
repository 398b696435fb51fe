package dev.millrace.runtime.internal.diff;

import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.Partition;
import dev.millrace.source.PartitionState;
import java.util.Map;
import java.util.Optional;

/**
 * Which rows of one topic a chain has come to, so that it has either written them or never will.
 *
 * @param offsets of its inputs
 * @param stateful as in {@link Ancestry}
 */
public record Frontier(Map<Partition, Long> offsets, long watermark, boolean stateful) {
    /** Of a chain that has never written the topic. */
    static final Frontier NOWHERE = new Frontier(Map.of(), EventTime.BEGINNING, true);

    /** @param other the chain with which it is compared */
    static Frontier of(Standing side, Cluster.TopicInfo topic, Ancestry ancestry, Standing other) {
        Optional<CommitRecord.Output> output = side.output(topic);
        if (output.isEmpty()) {
            return NOWHERE;
        }
        long watermark = output.get().watermark();
        if (side.inputs().closing()) {
            watermark = Math.min(watermark, beforeClosing(side, ancestry, other.known()));
        }
        return new Frontier(side.inputs().offsets(), watermark, ancestry.stateful());
    }

    /** A chain that closed its windows at the end of its input cut short those that the other went on to fill. */
    private static long beforeClosing(Standing side, Ancestry ancestry, Map<Partition, Long> others) {
        long lowest = EventTime.END;
        for (PartitionState state : side.inputs().partitions()) {
            if (ancestry.inputs().contains(state.partition().topic())
                    && others.getOrDefault(state.partition(), 0L)
                            > state.position().offset()) {
                long trail = ancestry.trailMillis();
                lowest = Math.min(lowest, Math.max(state.watermarkMillis(), EventTime.BEGINNING + trail) - trail);
            }
        }
        return lowest;
    }

    /** Whether the row's input record is one that the chain has committed. */
    boolean hasRead(Written row) {
        Origin origin = row.origin();
        return origin != null && origin.offset() < offsets.getOrDefault(origin.source(), 0L);
    }

    /** Whether the chain reads the row's partition, and has yet to commit its input record. */
    boolean isBefore(Written row) {
        Origin origin = row.origin();
        return origin != null && offsets.containsKey(origin.source()) && !hasRead(row);
    }

    public boolean hasPassed(Written row) {
        Origin origin = row.origin();
        Long next = origin == null ? null : offsets.get(origin.source());
        if (origin != null && next != null && (!stateful || origin.offset() >= next)) {
            return origin.offset() < next;
        }
        // A step that holds a row which is behind its stamp holds its watermark at that stamp.
        return row.time() <= watermark && row.header().stamp() < watermark;
    }
}
