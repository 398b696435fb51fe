package dev.millrace.flink.internal.state;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.base.TypeSerializerSingleton;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** Bytes that are never changed, and are equal by their content, as the heap backend's maps need. */
public final class BytesSerializer extends TypeSerializerSingleton<ByteBuffer> {
    static final BytesSerializer INSTANCE = new BytesSerializer();

    private static final long serialVersionUID = 1;

    /** Checkpoints store this class's name. */
    public static final class Snapshot extends SimpleTypeSerializerSnapshot<ByteBuffer> {
        public Snapshot() {
            super(() -> INSTANCE);
        }
    }

    private BytesSerializer() {}

    @Override
    public boolean isImmutableType() {
        return true;
    }

    @Override
    public ByteBuffer createInstance() {
        return ByteBuffer.allocate(0);
    }

    @Override
    public ByteBuffer copy(ByteBuffer from) {
        return from;
    }

    @Override
    public ByteBuffer copy(ByteBuffer from, ByteBuffer reuse) {
        return from;
    }

    @Override
    public void copy(DataInputView source, DataOutputView target) throws IOException {
        BytePrimitiveArraySerializer.INSTANCE.copy(source, target);
    }

    @Override
    public int getLength() {
        return -1;
    }

    @Override
    public void serialize(ByteBuffer bytes, DataOutputView target) throws IOException {
        BytePrimitiveArraySerializer.INSTANCE.serialize(unwrap(bytes), target);
    }

    @Override
    public ByteBuffer deserialize(DataInputView source) throws IOException {
        return ByteBuffer.wrap(BytePrimitiveArraySerializer.INSTANCE.deserialize(source));
    }

    @Override
    public ByteBuffer deserialize(ByteBuffer reuse, DataInputView source) throws IOException {
        return deserialize(source);
    }

    @Override
    public TypeSerializerSnapshot<ByteBuffer> snapshotConfiguration() {
        return new Snapshot();
    }

    @SuppressWarnings("ByteBufferBackingArray") // Each wraps a whole array.
    static byte[] unwrap(ByteBuffer bytes) {
        return bytes.array();
    }
}
