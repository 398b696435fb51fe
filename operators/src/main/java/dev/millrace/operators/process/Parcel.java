package dev.millrace.operators.process;

import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.keyed.Heir;
import dev.millrace.state.keyed.TableSpec;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** One piece of state in an operator's snapshot, named as its witness is, with the schema under which it was written. */
@SuppressWarnings("ArrayRecordComponent") // Parcels are never compared.
record Parcel(String name, String schema, byte[] bytes) {
    /** An empty table, through which a checkpoint's layout refuses a change of type before anything is restored. */
    static TableSpec<Object, Object> witness(String name, Codec<Object> keys, Codec<Object> values) {
        return new TableSpec<>(name, keys, values);
    }

    static <T> Parcel of(String name, Codec<T> codec, Collection<T> items) {
        ByteWriter out = new ByteWriter();
        out.writeList(items, item -> codec.write(item, out));
        return new Parcel(name, codec.schema(), out.toByteArray());
    }

    /** The items of the parcel with that name; none if the state has been added since. */
    static <T> List<T> unpack(List<Parcel> parcels, String name, Codec<T> codec) {
        for (Parcel parcel : parcels) {
            if (parcel.name.equals(name)) {
                Function<ByteReader, T> read = codec.readerFor(parcel.schema);
                ByteReader in = new ByteReader(parcel.bytes);
                return in.readList(() -> read.apply(in));
            }
        }
        return List.of();
    }

    /** The same bytes for the state that takes them over, or empty if they are dropped. */
    Optional<Parcel> adapt(Map<String, Heir> heirs) {
        return Optional.ofNullable(heirs.get(name)).map(heir -> new Parcel(heir.table(), heir.schema(), bytes));
    }

    static Parcel readFrom(ByteReader in) {
        return new Parcel(in.readString(), in.readString(), in.readBytes());
    }

    void writeTo(ByteWriter out) {
        out.writeString(name).writeString(schema).writeBytes(bytes);
    }
}
