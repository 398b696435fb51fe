package dev.millrace.flink.internal.source;

import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.source.InputState;
import dev.millrace.source.PartitionState;
import dev.millrace.source.Progress;
import java.util.List;

/**
 * What the source's coordinator knows, and checkpoints. A reader's own splits take precedence over it.
 *
 * @param inputs the topics and upstream chains, without partitions
 * @param unassigned those that no reader holds
 */
public record Board(InputState inputs, List<Progress> progress, List<PartitionState> unassigned) {
    static Board readFrom(ByteReader in) {
        return new Board(
                InputState.decode(in.readBytes()),
                in.readList(() -> Progress.readFrom(in)),
                in.readList(() -> PartitionState.readFrom(in)));
    }

    void writeTo(ByteWriter out) {
        out.writeBytes(inputs.encode());
        out.writeList(progress, one -> one.writeTo(out));
        out.writeList(unassigned, one -> one.writeTo(out));
    }
}
