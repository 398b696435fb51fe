package dev.millrace.operators.window;

import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.state.codec.Codec;
import java.util.function.Function;

/**
 * A codec for our own bookkeeping around values of another codec. The schema is that of those values, and may change as
 * theirs may.
 *
 * @param <T> what is stored
 * @param <I> the values inside it
 */
abstract class Enclosing<T, I> implements Codec<T> {
    final Codec<I> inner;

    Enclosing(Codec<I> inner) {
        this.inner = inner;
    }

    abstract T read(ByteReader in, Function<ByteReader, I> readInner);

    @Override
    public final T read(ByteReader in) {
        return read(in, inner::read);
    }

    @Override
    public final String schema() {
        return inner.schema();
    }

    @Override
    public Function<ByteReader, T> readerFor(String storedSchema) {
        Function<ByteReader, I> readInner = inner.readerFor(storedSchema);
        return in -> read(in, readInner);
    }
}
