package dev.millrace.operators.lookup;

import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.codec.Schemas;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A key's row from some moment on.
 *
 * @param row null if the key was removed
 * @param unknown the components to take from the version before, which may arrive later than this one
 */
record Version(Moment from, @Nullable Object row, List<String> unknown) {
    Version delayedTo(long millis) {
        return new Version(new Moment(millis, from.origin()), row, unknown);
    }

    /** The schema is that of the rows, and may change as theirs may. */
    static Codec<Version> codec(Codec<Object> rows) {
        List<String> fields = Schemas.fieldNames(rows.schema());
        return new Codec<>() {
            @Override
            public void write(Version version, ByteWriter out) {
                version.from.writeTo(out);
                out.writeBoolean(version.row != null);
                if (version.row != null) {
                    rows.write(version.row, out);
                }
                // With its place among the fields, by which it follows one that an upgrade renames.
                out.writeList(version.unknown, name -> out.writeString(name).writeUnsigned(fields.indexOf(name) + 1));
            }

            @Override
            public Version read(ByteReader in) {
                return readWith(rows::read, fields, in);
            }

            @Override
            public String schema() {
                return rows.schema();
            }

            @Override
            public Function<ByteReader, Version> readerFor(String storedSchema) {
                Function<ByteReader, Object> readRow = rows.readerFor(storedSchema);
                List<String> storedFields = Schemas.fieldNames(storedSchema);
                return in -> readWith(readRow, storedFields, in);
            }
        };
    }

    private static Version readWith(Function<ByteReader, Object> readRow, List<String> fields, ByteReader in) {
        return new Version(
                Moment.readFrom(in),
                in.readBoolean() ? readRow.apply(in) : null,
                List.copyOf(in.readList(() -> readField(fields, in))));
    }

    private static String readField(List<String> fields, ByteReader in) {
        String name = in.readString();
        int place = in.readBelow(fields.size() + 1);
        return place == 0 ? name : fields.get(place - 1);
    }
}
