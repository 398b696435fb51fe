package dev.millrace.source;

import dev.millrace.api.internal.SourceSpec;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.protocol.log.Partition;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The operator state of all of a chain's sources. It does not say which task read what, so any parallelism can resume it.
 *
 * @param closing whether a run with {@code --until end} has fixed its stop offsets
 */
public record InputState(
        boolean closing, List<TopicState> topics, List<PartitionState> partitions, List<LinkState> links) {
    /** @param undecodableAges how many records ago each recent undecodable one was read */
    public record TopicState(String name, String id, List<Integer> undecodableAges) {}

    public InputState withPartitions(Collection<PartitionState> latest) {
        return new InputState(
                closing,
                topics,
                latest.stream()
                        .sorted(Comparator.comparing(PartitionState::partition))
                        .toList(),
                links);
    }

    /** With the topics and upstream chains that only the other state has, and with no partitions. */
    public InputState withTopicsOf(InputState other) {
        InputState added = other.without(topics.stream().map(TopicState::name).collect(Collectors.toSet()));
        return new InputState(
                false,
                Stream.concat(topics.stream(), added.topics.stream()).toList(),
                List.of(),
                Stream.concat(links.stream(), added.links.stream()).toList());
    }

    /** The same place in the inputs, without the end of any run. */
    public InputState unbounded() {
        return new InputState(
                false,
                topics,
                partitions.stream()
                        .map(state -> state.stoppingAt(PartitionState.NO_STOP))
                        .toList(),
                links);
    }

    /** As if these topics had never been read. */
    public InputState without(Set<String> dropped) {
        return new InputState(
                closing,
                topics.stream().filter(topic -> !dropped.contains(topic.name())).toList(),
                partitions.stream()
                        .filter(state -> !dropped.contains(state.partition().topic()))
                        .toList(),
                links.stream().filter(link -> !dropped.contains(link.topic())).toList());
    }

    /** With these partitions at other offsets. */
    public InputState movedTo(Map<Partition, Long> offsets) {
        return withPartitions(partitions.stream()
                .map(state -> state.movedTo(
                        offsets.getOrDefault(state.partition(), state.position().offset())))
                .toList());
    }

    public Map<Partition, Long> offsets() {
        return partitions.stream()
                .collect(Collectors.toMap(
                        PartitionState::partition, state -> state.position().offset()));
    }

    /** Meaningful in a bounded run. */
    public long offsetsLeft() {
        return partitions.stream()
                .filter(state -> state.stopOffset() != PartitionState.NO_STOP)
                .mapToLong(state ->
                        Math.max(0, state.stopOffset() - state.position().offset()))
                .sum();
    }

    public byte[] encode() {
        ByteWriter out = new ByteWriter().writeBoolean(closing);
        out.writeList(
                topics,
                topic -> out.writeString(topic.name())
                        .writeString(topic.id())
                        .writeList(topic.undecodableAges(), (Integer age) -> out.writeUnsigned(age)));
        out.writeList(partitions, partition -> partition.writeTo(out));
        if (!links.isEmpty()) {
            out.writeList(links, link -> link.writeTo(out));
        }
        return out.toByteArray();
    }

    public static InputState decode(byte[] bytes) {
        ByteReader in = new ByteReader(bytes);
        InputState state = new InputState(
                in.readBoolean(),
                in.readList(() -> new TopicState(
                        in.readString(),
                        in.readString(),
                        in.readList(() -> in.readBelow(SourceSpec.UNDECODABLE_SAMPLE)))),
                in.readList(() -> PartitionState.readFrom(in)),
                in.remaining() == 0 ? List.of() : in.readList(() -> LinkState.readFrom(in)));
        in.requireEnd();
        return state;
    }
}
