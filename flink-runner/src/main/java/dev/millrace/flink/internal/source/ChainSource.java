package dev.millrace.flink.internal.source;

import dev.millrace.flink.internal.job.Blueprint;
import dev.millrace.flink.internal.job.Halts;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.source.InputState;
import dev.millrace.source.PartitionState;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * Reads all of a chain's inputs, and runs the stateless steps that follow them. It is one source, and not one for each
 * topic, because topics are aligned with each other and give each other heartbeats.
 */
public final class ChainSource implements Source<byte[], Split, Board> {
    private static final long serialVersionUID = 1;
    private static final int FORMAT_VERSION = 1;

    private final Blueprint blueprint;

    public ChainSource(Blueprint blueprint) {
        this.blueprint = blueprint;
    }

    /** Even under {@code --until end}, since a batch job would take no checkpoints. */
    @Override
    public Boundedness getBoundedness() {
        return Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    public SourceReader<byte[], Split> createReader(SourceReaderContext context) {
        return new ShareReader(blueprint, context);
    }

    @Override
    public SplitEnumerator<Split, Board> createEnumerator(SplitEnumeratorContext<Split> context) {
        return restoreEnumerator(
                context, new Board(new InputState(false, List.of(), List.of(), List.of()), List.of(), List.of()));
    }

    @Override
    public SplitEnumerator<Split, Board> restoreEnumerator(SplitEnumeratorContext<Split> context, Board stored) {
        return new Coordinator(context, stored, blueprint);
    }

    @Override
    public SimpleVersionedSerializer<Split> getSplitSerializer() {
        return serializer((split, out) -> split.state().writeTo(out), in -> new Split(PartitionState.readFrom(in)));
    }

    @Override
    public SimpleVersionedSerializer<Board> getEnumeratorCheckpointSerializer() {
        return serializer(Board::writeTo, Board::readFrom);
    }

    private static <T> SimpleVersionedSerializer<T> serializer(
            BiConsumer<T, ByteWriter> write, Function<ByteReader, T> read) {
        return new SimpleVersionedSerializer<>() {
            @Override
            public int getVersion() {
                return FORMAT_VERSION;
            }

            @Override
            public byte[] serialize(T value) {
                ByteWriter out = new ByteWriter();
                write.accept(value, out);
                return out.toByteArray();
            }

            @Override
            public T deserialize(int version, byte[] bytes) {
                if (version != FORMAT_VERSION) {
                    throw Halts.forFlink(
                            new Refusal("The source's state has format version %d, and this build reads %d."
                                    .formatted(version, FORMAT_VERSION)));
                }
                return read.apply(new ByteReader(bytes));
            }
        };
    }
}
