package dev.millrace.operators.lookup;

import dev.millrace.protocol.Origin;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** When a change to a table takes effect, and the record that made it. */
record Moment(long millis, Origin.@Nullable Place origin) {
    static final Comparator<Moment> ORDER =
            Comparator.comparingLong(Moment::millis).thenComparing(Moment::origin, Origin.ORDER);

    static Moment of(long millis, @Nullable Origin origin) {
        return new Moment(millis, origin == null ? null : origin.place());
    }

    /** Whether both come from one partition, and this one earlier. */
    boolean wasWrittenBefore(Moment other) {
        return origin != null
                && other.origin != null
                && origin.source().equals(other.origin.source())
                && Origin.ORDER.compare(origin, other.origin) < 0;
    }

    static Moment readFrom(ByteReader in) {
        return new Moment(in.readSigned(), in.readBoolean() ? Origin.Place.readFrom(in, in.readBoolean()) : null);
    }

    void writeTo(ByteWriter out) {
        out.writeSigned(millis).writeBoolean(origin != null);
        if (origin != null) {
            origin.writeTo(out.writeBoolean(origin.hasPath()));
        }
    }
}
