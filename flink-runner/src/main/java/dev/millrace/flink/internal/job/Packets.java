package dev.millrace.flink.internal.job;

import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.protocol.log.Header;
import dev.millrace.protocol.log.OutputRecord;
import org.jspecify.annotations.Nullable;

/**
 * Everything that passes between operators is a byte array, so Flink needs no serializer of ours and never falls back on
 * Kryo. A packet is its key group or {@link #MARK}, the tag of its {@link Route} or {@link #SINK}, and then its content.
 */
public final class Packets {
    /** The tag of a record for Kafka. */
    public static final int SINK = 0;

    /** In place of a key group: the packet is a watermark. One source carries those of several topics. */
    private static final byte MARK = -1;

    private static final int HEAD_BYTES = 3;

    private Packets() {}

    /** Empties the writer and starts a packet in it. */
    static ByteWriter begin(int group, int tag, ByteWriter out) {
        return out.clear().writeByte(group).writeByte(tag >> 8).writeByte(tag);
    }

    static ByteReader content(byte[] packet) {
        return new ByteReader(packet, HEAD_BYTES, packet.length - HEAD_BYTES);
    }

    public static int group(byte[] packet) {
        return packet[0];
    }

    static int tag(byte[] packet) {
        return (packet[1] & 0xFF) << 8 | (packet[2] & 0xFF);
    }

    static byte[] mark(int tag, long watermark, ByteWriter out) {
        return begin(MARK, tag, out).writeLong(watermark).toByteArray();
    }

    static boolean isMark(byte[] packet) {
        return packet[0] == MARK;
    }

    static byte[] of(OutputRecord record, ByteWriter out) {
        begin(0, SINK, out).writeString(record.topic()).writeSigned(record.partition());
        writeNullable(record.key(), out);
        writeNullable(record.value(), out);
        return out.writeList(record.headers(), header -> writeNullable(header.value(), out.writeString(header.name())))
                .toByteArray();
    }

    public static OutputRecord output(byte[] packet) {
        ByteReader in = content(packet);
        return new OutputRecord(
                in.readString(),
                (int) in.readSigned(),
                readNullable(in),
                readNullable(in),
                in.readList(() -> new Header(in.readString(), readNullable(in))));
    }

    static void writeNullable(byte @Nullable [] bytes, ByteWriter out) {
        out.writeBoolean(bytes != null);
        if (bytes != null) {
            out.writeBytes(bytes);
        }
    }

    static byte @Nullable [] readNullable(ByteReader in) {
        return in.readBoolean() ? in.readBytes() : null;
    }
}
