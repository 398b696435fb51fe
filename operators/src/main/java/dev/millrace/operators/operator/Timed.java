package dev.millrace.operators.operator;

import dev.millrace.protocol.Origin;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.codec.Codec;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A record that waits in state. It keeps its origin's place, but not its bytes. */
public record Timed(Object value, long time, Origin.@Nullable Place origin) {
    private static final int NO_ORIGIN = 0;
    private static final int PLACE = 1;
    private static final int PLACE_AND_PATH = 2;

    /** By time, then origin, neither of which depends on timing. */
    public static final Comparator<Timed> ORDER =
            Comparator.comparingLong(Timed::time).thenComparing(Timed::origin, Origin.ORDER);

    /** As {@link #ORDER}, then by the values' bytes: the rows of a window have no origin, and a join's pairs can share one. */
    public static Comparator<Timed> totalOrder(Codec<Object> values) {
        return ORDER.thenComparing(timed -> values.toBytes(timed.value), Arrays::compareUnsigned);
    }

    public static Timed of(Object value, long time, @Nullable Origin origin) {
        return new Timed(value, time, origin == null ? null : origin.place());
    }

    /** The schema is that of the values, and may change as theirs may. */
    public static Codec<Timed> codec(Codec<Object> values) {
        return new Codec<>() {
            @Override
            public void write(Timed timed, ByteWriter out) {
                values.write(timed.value, out);
                out.writeSigned(timed.time);
                if (timed.origin == null) {
                    out.writeByte(NO_ORIGIN);
                } else {
                    timed.origin.writeTo(out.writeByte(timed.origin.hasPath() ? PLACE_AND_PATH : PLACE));
                }
            }

            @Override
            public Timed read(ByteReader in) {
                return readRest(values.read(in), in);
            }

            @Override
            public String schema() {
                return values.schema();
            }

            @Override
            public Function<ByteReader, Timed> readerFor(String storedSchema) {
                Function<ByteReader, Object> readValue = values.readerFor(storedSchema);
                return in -> readRest(readValue.apply(in), in);
            }
        };
    }

    private static Timed readRest(Object value, ByteReader in) {
        long time = in.readSigned();
        int form = in.readBelow(PLACE_AND_PATH + 1);
        return new Timed(value, time, form == NO_ORIGIN ? null : Origin.Place.readFrom(in, form == PLACE_AND_PATH));
    }
}
