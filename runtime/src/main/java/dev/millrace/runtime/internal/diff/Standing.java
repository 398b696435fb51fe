package dev.millrace.runtime.internal.diff;

import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.Partition;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.commit.Parts;
import dev.millrace.runtime.internal.kept.LastCheckpoint;
import dev.millrace.source.InputState;
import dev.millrace.state.checkpoint.CheckpointReader;
import dev.millrace.state.checkpoint.Manifest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** How far a chain had read and written at one commit. */
public record Standing(CommitRecord commit, Manifest manifest, InputState inputs) {
    public static Standing at(CommitRecord commit, Environment environment) {
        Manifest manifest = new CheckpointReader(environment.store(), commit).manifest();
        return new Standing(commit, manifest, Parts.inputs(manifest));
    }

    /** At the last commit, or nearly, of a chain that may be running. Empty if it has none. */
    public static Optional<Standing> last(String name, Environment environment, Cluster cluster) {
        return new LastCheckpoint(name, environment, cluster).read(commit -> at(commit, environment));
    }

    /** What the checkpoint's state has written to the topic. Empty if it has never written that one. */
    Optional<CommitRecord.Output> output(Cluster.TopicInfo topic) {
        return find(Parts.outputs(manifest), topic);
    }

    /** One past the last record in each partition, which may be one that a promotion has added. */
    Map<Partition, Long> ends(Cluster.TopicInfo topic) {
        Map<Partition, Long> ends = new TreeMap<>();
        Stream.concat(output(topic).stream(), find(commit.outputs(), topic).stream())
                .forEach(output -> output.ends().forEach((partition, end) -> ends.merge(partition, end, Math::max)));
        return ends;
    }

    /** For each partition that the chain reads or writes, the offset of the first record of which it knows nothing. */
    Map<Partition, Long> known() {
        Map<Partition, Long> known = new TreeMap<>(inputs.offsets());
        Parts.outputs(manifest).forEach(output -> known.putAll(output.ends()));
        return known;
    }

    /**
     * Whether the same code would by now have written here every row that the other chain has. One that closed its
     * windows has also written rows that further input would have changed.
     */
    boolean includes(Standing other, Set<String> topics) {
        Map<Partition, Long> own = inputs.offsets();
        return other.inputs.offsets().entrySet().stream()
                .filter(theirs -> topics.contains(theirs.getKey().topic()))
                .allMatch(theirs -> {
                    long lead = own.getOrDefault(theirs.getKey(), 0L) - theirs.getValue();
                    return lead == 0 || (lead > 0 && !other.inputs.closing());
                });
    }

    static Optional<CommitRecord.Output> find(List<CommitRecord.Output> outputs, Cluster.TopicInfo topic) {
        return outputs.stream()
                .filter(output ->
                        output.topic().equals(topic.name()) && output.topicId().equals(topic.id()))
                .findAny();
    }
}
