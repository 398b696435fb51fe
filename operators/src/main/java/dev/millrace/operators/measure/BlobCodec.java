package dev.millrace.operators.measure;

import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.protocol.bytes.MalformedBytes;
import dev.millrace.state.codec.Codec;
import java.util.function.Function;

/** State that a library serializes in a format of its own. */
record BlobCodec<T>(String schema, Function<T, byte[]> toBytes, Function<byte[], T> fromBytes) implements Codec<T> {
    @Override
    public void write(T value, ByteWriter out) {
        out.writeBytes(toBytes.apply(value));
    }

    @Override
    public T read(ByteReader in) {
        byte[] bytes = in.readBytes();
        try {
            return fromBytes.apply(bytes);
        } catch (RuntimeException e) {
            throw new MalformedBytes("a value is no " + schema + ": " + e);
        }
    }
}
