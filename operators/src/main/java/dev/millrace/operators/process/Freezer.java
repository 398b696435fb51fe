package dev.millrace.operators.process;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.shape.Shape;
import dev.millrace.api.internal.shape.Shapes;
import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.codec.Codec;
import java.util.Optional;
import java.util.function.Function;

/**
 * Turns a user's value into a form that state can hold and nobody can change: the value itself if its type is immutable,
 * otherwise its bytes. As a codec, it writes either form as the type's own codec would write the value. Thread-safe.
 */
final class Freezer implements Codec<Object> {
    private final Codec<Object> codec;
    private final boolean mutable;

    Freezer(Class<?> type) {
        codec = StepCodecs.value(type);
        mutable = isMutable(Shapes.ofValue(type));
    }

    boolean isMutable() {
        return mutable;
    }

    Object freeze(Object value) {
        requireNonNull(value, "State cannot hold null.");
        return mutable ? codec.toBytes(value) : value;
    }

    Object thaw(Object frozen) {
        return mutable ? codec.read(new ByteReader((byte[]) frozen)) : frozen;
    }

    @Override
    public void write(Object frozen, ByteWriter out) {
        if (mutable) {
            byte[] bytes = (byte[]) frozen;
            out.writeRaw(bytes, 0, bytes.length);
        } else {
            codec.write(frozen, out);
        }
    }

    @Override
    public Object read(ByteReader in) {
        return freeze(codec.read(in));
    }

    @Override
    public String schema() {
        return codec.schema();
    }

    @Override
    public Function<ByteReader, Object> readerFor(String storedSchema) {
        return codec.readerFor(storedSchema).andThen(this::freeze);
    }

    private static boolean isMutable(Shape shape) {
        if (shape instanceof Shape.Struct struct) {
            return !struct.type().isRecord() || struct.members().stream().anyMatch(member -> isMutable(member.shape()));
        } else if (shape instanceof Shape.Sealed sealed) {
            return sealed.variants().stream().anyMatch(Freezer::isMutable);
        } else if (shape instanceof Shape.Container container) {
            return container.type() != Optional.class || isMutable(container.element());
        }
        // A recursion stands for a type that is being judged already.
        return shape instanceof Shape.ArrayOf || shape instanceof Shape.MapOf;
    }
}
