package dev.millrace.operators.operator;

import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.codec.Codec;
import java.util.List;
import java.util.function.Function;

/** Mutable lists of items. The schema is that of the items, and may change as theirs may. */
public record ListCodec<T>(Codec<T> items) implements Codec<List<T>> {
    @Override
    public void write(List<T> list, ByteWriter out) {
        out.writeList(list, item -> items.write(item, out));
    }

    @Override
    public List<T> read(ByteReader in) {
        return in.readList(() -> items.read(in));
    }

    @Override
    public String schema() {
        return items.schema();
    }

    @Override
    public Function<ByteReader, List<T>> readerFor(String storedSchema) {
        Function<ByteReader, T> readItem = items.readerFor(storedSchema);
        return in -> in.readList(() -> readItem.apply(in));
    }
}
