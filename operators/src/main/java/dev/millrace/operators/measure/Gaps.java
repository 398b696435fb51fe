package dev.millrace.operators.measure;

import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import java.util.BitSet;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The measures, by index, that have missed some of a window's records. Immutable. Null stands for none. */
final class Gaps {
    private final BitSet measures;

    private Gaps(BitSet measures) {
        this.measures = measures;
    }

    static @Nullable Gaps of(int count, IntPredicate missed) {
        BitSet measures = new BitSet();
        IntStream.range(0, count).filter(missed).forEach(measures::set);
        return measures.isEmpty() ? null : new Gaps(measures);
    }

    static boolean has(@Nullable Gaps gaps, int measure) {
        return gaps != null && gaps.measures.get(measure);
    }

    Gaps with(@Nullable Gaps other) {
        if (other == null || other.measures.equals(measures)) {
            return this;
        }
        BitSet both = (BitSet) measures.clone();
        both.or(other.measures);
        return new Gaps(both);
    }

    static void write(@Nullable Gaps gaps, ByteWriter out) {
        out.writeBoolean(gaps != null);
        if (gaps != null) {
            out.writeBytes(gaps.measures.toByteArray());
        }
    }

    static @Nullable Gaps read(ByteReader in) {
        return in.readBoolean() ? new Gaps(BitSet.valueOf(in.readBytes())) : null;
    }
}
