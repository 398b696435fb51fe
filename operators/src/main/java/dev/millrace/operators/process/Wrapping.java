package dev.millrace.operators.process;

import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.codec.Codec;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** The codec of a fixed structure around values of another codec, whose schema it has and whose upgrades it allows. */
record Wrapping<T>(Codec<Object> inner, BiConsumer<T, ByteWriter> writer, Reader<T> reader) implements Codec<T> {
    interface Reader<T> {
        T read(ByteReader in, Function<ByteReader, Object> readInner);
    }

    /** For a structure that holds nothing of the user's. */
    static <T> Codec<T> plain(BiConsumer<T, ByteWriter> writer, Function<ByteReader, T> reader) {
        return new Wrapping<>(StepCodecs.value(Long.class), writer, (in, unused) -> reader.apply(in));
    }

    @Override
    public void write(T value, ByteWriter out) {
        writer.accept(value, out);
    }

    @Override
    public T read(ByteReader in) {
        return reader.read(in, inner::read);
    }

    @Override
    public String schema() {
        return inner.schema();
    }

    @Override
    public Function<ByteReader, T> readerFor(String storedSchema) {
        Function<ByteReader, Object> readInner = inner.readerFor(storedSchema);
        return in -> reader.read(in, readInner);
    }
}
