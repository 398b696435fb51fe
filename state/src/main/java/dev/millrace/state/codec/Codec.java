package dev.millrace.state.codec;

import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import java.util.function.Function;

/**
 * Writes values of one type and reads them back. Thread-safe. The top-level value is never null.
 *
 * @param <T> the type of the values
 */
public interface Codec<T> {
    /** Appends the value. If this throws, {@code out} may hold part of it. */
    void write(T value, ByteWriter out);

    /** What {@link #write} would append, as a new array. */
    default byte[] toBytes(T value) {
        ByteWriter out = new ByteWriter();
        write(value, out);
        return out.toByteArray();
    }

    /**
     * Reads one value, in bounded depth and with allocation bounded by the size of the input.
     *
     * @throws MalformedBytes if {@link #write} cannot have written these bytes
     */
    T read(ByteReader in);

    /**
     * The canonical description of the encoding, which checkpoints store. It holds the names and types of fields, but
     * no class names other than the simple names of sealed variants, so moving or renaming a record is harmless.
     */
    String schema();

    /**
     * Returns a thread-safe reader of what a codec with the given schema wrote.
     *
     * @throws IncompatibleSchema if those values cannot become values of this type
     */
    default Function<ByteReader, T> readerFor(String storedSchema) {
        if (!storedSchema.equals(schema())) {
            throw new IncompatibleSchema("the stored type was %s and is now %s".formatted(storedSchema, schema()));
        }
        return this::read;
    }
}
