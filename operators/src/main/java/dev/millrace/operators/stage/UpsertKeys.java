package dev.millrace.operators.stage;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.Unavailable;
import dev.millrace.api.Window;
import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.RowKey;
import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Retryable;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.state.codec.KeyCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * Keeps the encoding of each upsert topic's keys from changing, which would leave a key two live rows. A format cannot be asked
 * what its bytes depend on: a serializer's settings, say, or the id that a registry gives. So the checkpoint keeps one key
 * that was written, with its bytes, and that key is encoded again at each start and before each commit.
 *
 * <p>Workers add samples. The sink thread does the rest.
 */
public final class UpsertKeys {
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Sample(String topic, String topicId, String schema, Span window, byte[] group, byte[] encoded) {}

    private record Span(long startMillis, long endMillis, boolean isFinal) implements Window {}

    /** By topic and group schema. Those of a topic that the chain does not write now are kept, in case it does again. */
    private final Map<String, Sample> samples = new ConcurrentSkipListMap<>();

    private final List<Operation.Write> writes;

    public UpsertKeys(List<Operation.Write> writes) {
        this.writes = writes.stream().filter(write -> write.topic().upsert()).toList();
    }

    /** Takes over a checkpoint's samples, less those of topics that have since been deleted. */
    public UpsertKeys restore(List<byte[]> stored, Cluster cluster) {
        List<String> topics =
                writes.stream().map(write -> write.topic().name()).distinct().toList();
        return stored.isEmpty() ? this : restore(stored, cluster.describe(topics));
    }

    /** @param found the upsert topics as they are now */
    public UpsertKeys restore(List<byte[]> stored, Map<String, Cluster.TopicInfo> found) {
        for (byte[] bytes : stored) {
            Sample sample = decode(bytes);
            Cluster.TopicInfo now = found.get(sample.topic());
            if (writesTo(sample.topic()).isEmpty() || (now != null && now.id().equals(sample.topicId()))) {
                add(sample);
            }
        }
        return this;
    }

    /**
     * The samples of a chain whose rows are moving to other topics.
     *
     * @param to by the name of the topic that they leave
     */
    public static List<byte[]> moved(List<byte[]> stored, Map<String, Cluster.TopicInfo> to) {
        List<byte[]> all = new ArrayList<>();
        for (byte[] bytes : stored) {
            Sample old = decode(bytes);
            Cluster.TopicInfo topic = to.get(old.topic());
            all.add(
                    topic == null
                            ? bytes
                            : encode(new Sample(
                                    topic.name(), topic.id(), old.schema(), old.window(), old.group(), old.encoded())));
        }
        return all;
    }

    void written(Operation.Write write, String topicId, RowKey key, byte[] encoded) {
        KeyCodec<Object> codec = codec(write);
        ByteWriter group = new ByteWriter();
        codec.write(key.key(), group);
        // With finality reversed, since a key that depends on it would leave the early rows live.
        Span window = new Span(
                key.window().startMillis(),
                key.window().endMillis(),
                !key.window().isFinal());
        Sample sample = new Sample(write.topic().name(), topicId, codec.schema(), window, group.toByteArray(), encoded);
        add(sample);
    }

    /**
     * Returns the samples as a part of a checkpoint.
     *
     * @throws Refusal if a key would now be written as other bytes
     */
    public List<byte[]> verify() {
        List<byte[]> stored = new ArrayList<>();
        for (Sample sample : samples.values()) {
            List<Operation.Write> all = writesTo(sample.topic());
            List<Operation.Write> alike = all.stream()
                    .filter(write -> codec(write).schema().equals(sample.schema()))
                    .toList();
            if (alike.isEmpty() && !all.isEmpty()) {
                throw changed(
                        sample,
                        "its rows were grouped by %s, and now by %s"
                                .formatted(sample.schema(), codec(all.get(0)).schema()));
            }
            alike.forEach(write -> requireSame(sample, write));
            stored.add(encode(sample));
        }
        return stored;
    }

    private static void requireSame(Sample sample, Operation.Write write) {
        RowKey key = new RowKey(sample.window(), codec(write).read(new ByteReader(sample.group())));
        byte[] now;
        try {
            now = new RecordEncoder(write).key(key);
        } catch (Unavailable e) {
            throw Retryable.outage(String.valueOf(e.getMessage()), e);
        } catch (RuntimeException e) {
            throw new Refusal(
                    "A key of the upsert topic '%s' cannot be encoded again: %s".formatted(sample.topic(), e), e);
        }
        if (!Arrays.equals(now, sample.encoded())) {
            throw changed(
                    sample,
                    "a key that it holds would now be written as other bytes. Its key function, its key format or the id"
                            + " of its key schema is not what it was, or the function uses isFinal()");
        }
    }

    private static Refusal changed(Sample sample, String how) {
        return new Refusal(
                ("The keys of the upsert topic '%s' have changed: %s. A key would have two live rows. Undo the"
                                + " change, or write to a new topic.")
                        .formatted(sample.topic(), how));
    }

    private void add(Sample sample) {
        samples.putIfAbsent(sample.topic() + " " + sample.schema(), sample);
    }

    private List<Operation.Write> writesTo(String topic) {
        return writes.stream()
                .filter(write -> write.topic().name().equals(topic))
                .toList();
    }

    private static KeyCodec<Object> codec(Operation.Write write) {
        return StepCodecs.key(requireNonNull(write.groupType()));
    }

    private static byte[] encode(Sample sample) {
        return new ByteWriter()
                .writeString(sample.topic())
                .writeString(sample.topicId())
                .writeString(sample.schema())
                .writeSigned(sample.window().startMillis())
                .writeSigned(sample.window().endMillis())
                .writeBoolean(sample.window().isFinal())
                .writeBytes(sample.group())
                .writeBytes(sample.encoded())
                .toByteArray();
    }

    private static Sample decode(byte[] bytes) {
        ByteReader in = new ByteReader(bytes);
        Sample sample = new Sample(
                in.readString(),
                in.readString(),
                in.readString(),
                new Span(in.readSigned(), in.readSigned(), in.readBoolean()),
                in.readBytes(),
                in.readBytes());
        in.requireEnd();
        return sample;
    }
}
