package dev.millrace.source;

import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;

/**
 * How far a partition has been read, as its reader tells those in other processes.
 *
 * @param stableEnd where the committed records that are known to be there end
 * @param finished whether a bounded run has come to its end there
 */
public record Progress(PartitionState state, long stableEnd, boolean finished) {
    /** Of a partition whose reader has said nothing yet. */
    public static Progress unread(PartitionState state) {
        return new Progress(state, 0, false);
    }

    public static Progress readFrom(ByteReader in) {
        return new Progress(PartitionState.readFrom(in), in.readNatural(), in.readBoolean());
    }

    public void writeTo(ByteWriter out) {
        state.writeTo(out);
        out.writeUnsigned(stableEnd).writeBoolean(finished);
    }
}
