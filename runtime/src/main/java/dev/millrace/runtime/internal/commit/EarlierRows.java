package dev.millrace.runtime.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.Partition;
import dev.millrace.state.checkpoint.Manifest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Where each output topic ended before the chain first wrote to it, which every checkpoint hands on. What lies below
 * was left by an earlier name. Timestamps could not tell the two apart, since a clock can go back.
 */
public final class EarlierRows {
    public static final String PART = "earlier-rows";

    private EarlierRows() {}

    /** Lacks a topic that the chain has yet to write, or that a promotion wrote first. */
    public static List<CommitRecord.Output> ends(Manifest manifest) {
        return Parts.outputs(manifest, PART);
    }

    /**
     * The part for an attempt's checkpoints. Call it after fencing and before writing.
     *
     * @param written what the chain has committed to the topics of this attempt
     */
    static List<byte[]> carry(Manifest restored, List<CommitRecord.Output> written, Cluster cluster) {
        List<CommitRecord.Output> ends = new ArrayList<>(ends(restored));
        List<CommitRecord.Output> untouched = written.stream()
                .filter(topic ->
                        ends.stream().noneMatch(known -> known.topicId().equals(topic.topicId())))
                .filter(topic -> topic.endOffsets().stream().allMatch(end -> end == 0))
                .toList();
        ends.addAll(now(untouched, cluster));
        return Parts.encode(ends);
    }

    /** Those of the commit's topics in which the part found rows. */
    static List<String> holders(List<byte[]> part, CommitRecord commit) {
        return part.stream()
                .map(entry -> CommitRecord.Output.readFrom(new ByteReader(entry)))
                .filter(found -> found.endOffsets().stream().anyMatch(end -> end > 0))
                .map(CommitRecord.Output::topic)
                .filter(topic -> commit.output(topic).isPresent())
                .distinct()
                .toList();
    }

    /** The same topics with their present ends. */
    static List<CommitRecord.Output> now(List<CommitRecord.Output> topics, Cluster cluster) {
        if (topics.isEmpty()) {
            return topics;
        }
        Map<Partition, Long> ends = cluster.offsets(
                topics.stream().flatMap(topic -> topic.ends().keySet().stream()).toList(),
                Cluster.Bound.HIGH_WATERMARK);
        return topics.stream()
                .map(topic -> new CommitRecord.Output(
                        topic.topic(),
                        topic.topicId(),
                        EventTime.BEGINNING,
                        topic.ends().keySet().stream()
                                .map(partition -> requireNonNull(ends.get(partition)))
                                .toList()))
                .toList();
    }
}
