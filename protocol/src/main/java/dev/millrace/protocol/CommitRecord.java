package dev.millrace.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.protocol.bytes.MalformedBytes;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.InputRecord;
import dev.millrace.protocol.log.Partition;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;

/**
 * The last record of every transaction. Once Kafka has committed it, the checkpoint that it names is the chain's state.
 * The layout is in {@code docs/stored-formats.md}.
 *
 * @param chain chosen at random when the name first ran
 * @param finished whether a run with {@code --until end} has closed every window
 * @param promoting the replay whose rows are being copied into the chain's topics, which therefore no longer agree with
 *     the checkpoint. Such a record repeats the number and checkpoint of the one before.
 */
public record CommitRecord(
        UUID chain,
        long number,
        String checkpoint,
        long timeMillis,
        boolean finished,
        List<Output> outputs,
        Optional<String> promoting) {
    private static final int VERSION = 1;
    private static final int OPEN = 0;
    private static final int FINISHED = 1;
    private static final int PROMOTING = 2;

    public CommitRecord(
            UUID chain, long number, String checkpoint, long timeMillis, boolean finished, List<Output> outputs) {
        this(chain, number, checkpoint, timeMillis, finished, outputs, Optional.empty());
    }

    /**
     * @param watermark no later record of the topic is on time at or below this
     * @param endOffsets for each partition, one past the last record that the chain has committed; 0 if none
     */
    public record Output(String topic, String topicId, long watermark, List<Long> endOffsets) {
        public static Output readFrom(ByteReader in) {
            return new Output(in.readString(), in.readString(), in.readSigned(), in.readList(in::readNatural));
        }

        public void writeTo(ByteWriter out) {
            out.writeString(topic).writeString(topicId).writeSigned(watermark);
            out.writeList(endOffsets, out::writeUnsigned);
        }

        /** {@link #endOffsets} by partition, in order, in a new map. */
        public Map<Partition, Long> ends() {
            Map<Partition, Long> ends = new TreeMap<>();
            for (int index = 0; index < endOffsets.size(); index++) {
                ends.put(new Partition(topic, index), endOffsets.get(index));
            }
            return ends;
        }

        /** As {@link #ends()}, for the partitions that the topic has now. One that was added since ends at 0. */
        public Map<Partition, Long> endsIn(Cluster.TopicInfo now) {
            Map<Partition, Long> ends = new TreeMap<>();
            for (Partition partition : now.partitions()) {
                ends.put(partition, partition.index() < endOffsets.size() ? endOffsets.get(partition.index()) : 0L);
            }
            return ends;
        }
    }

    /** Where a chain of this name keeps its commits. */
    public static Partition log(String chain) {
        return new Partition(chain + ".commits", 0);
    }

    /** @throws Refusal if the record is not a commit record of a known version */
    public static CommitRecord read(InputRecord record) {
        try {
            return decode(Objects.requireNonNullElse(record.value(), new byte[0]));
        } catch (MalformedBytes e) {
            throw new Refusal(
                    "The record at %s is not a commit record that this build can read: %s."
                            .formatted(record.describe(), e.getMessage()),
                    e);
        }
    }

    public Optional<Output> output(String topic) {
        return outputs.stream().filter(output -> output.topic().equals(topic)).findAny();
    }

    /** @throws Refusal if the chain of this name may not go on from this record */
    public void requireNoPromotion(String name) {
        promoting.ifPresent(replay -> {
            throw new Refusal(
                    ("Replay '%1$s' is being promoted, and the topics of '%2$s' already hold some of its rows."
                                    + " Wait for that, or if it was cut short, repeat 'promote --as %1$s'.")
                            .formatted(replay, name));
        });
    }

    /** The minute, so that compaction keeps a sparse history. */
    public byte[] key() {
        return Long.toString(Math.floorDiv(timeMillis, 60_000)).getBytes(UTF_8);
    }

    public byte[] encode() {
        ByteWriter out = new ByteWriter()
                .writeByte(VERSION)
                .writeUuid(chain)
                .writeUnsigned(number)
                .writeString(checkpoint)
                .writeSigned(timeMillis)
                .writeUnsigned(promoting.isPresent() ? PROMOTING : finished ? FINISHED : OPEN);
        promoting.ifPresent(out::writeString);
        return out.writeList(outputs, output -> output.writeTo(out)).toByteArray();
    }

    /** @throws MalformedBytes if the bytes are not a commit record of a known version */
    public static CommitRecord decode(byte[] bytes) {
        ByteReader in = new ByteReader(bytes);
        in.requireVersion(VERSION);
        UUID chain = in.readUuid();
        long number = in.readNatural();
        String checkpoint = in.readString();
        long timeMillis = in.readSigned();
        int state = in.readBelow(PROMOTING + 1);
        Optional<String> promoting = state == PROMOTING ? Optional.of(in.readString()) : Optional.empty();
        List<Output> outputs = in.readList(() -> Output.readFrom(in));
        in.requireEnd();
        return new CommitRecord(chain, number, checkpoint, timeMillis, state == FINISHED, outputs, promoting);
    }
}
