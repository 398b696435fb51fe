package dev.millrace.operators.measure;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.datasketches.kll.KllSketch;
import org.apache.datasketches.memory.Memory;

/**
 * Checks a stored sketch's preamble against its length. DataSketches reads single numbers through {@code Unsafe} and
 * checks their bounds only in assertions, so a wrong count would make it read past the array. The positions are those of
 * its serial formats. Each method throws an unchecked exception for bytes that do not fit.
 */
final class SketchBytes {
    private static final int HLL_LIST = 0;
    private static final int HLL_SET = 1;
    private static final int HLL_COMPACT_FLAG = 8;
    private static final int HLL_BYTE_REGISTERS = 2;
    private static final int KLL_FULL_PREAMBLE_INTS = 5;
    private static final int KLL_MOST_LEVELS = 61;

    private SketchBytes() {}

    /** What {@code Union.toCompactByteArray} gave. */
    static Memory ofHll(byte[] bytes, int logRegisters) {
        ByteBuffer preamble = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        int mode = preamble.get(7) & 3;
        require(preamble.get(3) == logRegisters && preamble.get(7) >> 2 == HLL_BYTE_REGISTERS);
        if (mode == HLL_LIST || mode == HLL_SET) {
            long length = mode == HLL_LIST ? 8 + 4L * preamble.get(6) : 12 + 4L * preamble.getInt(8);
            require((preamble.get(5) & HLL_COMPACT_FLAG) != 0 && bytes.length == length);
        } else {
            require(bytes.length == 40 + (1 << logRegisters));
        }
        return Memory.wrap(bytes);
    }

    /** What {@code KllDoublesSketch.toByteArray} gave: no item, one, or levels with the least and the greatest. */
    static Memory ofKll(byte[] bytes) {
        ByteBuffer preamble = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        int version = preamble.get(1);
        require(preamble.getShort(4) == KllSketch.DEFAULT_K);
        if (preamble.get(0) == KLL_FULL_PREAMBLE_INTS) {
            int levels = preamble.get(18);
            require(version == 1 && levels >= 1 && levels <= KLL_MOST_LEVELS);
            require(bytes.length >= 20 + 4 * levels + 2 * Double.BYTES);
        } else {
            require(bytes.length == (version == 1 ? 8 : 8 + Double.BYTES));
        }
        return Memory.wrap(bytes);
    }

    private static void require(boolean fits) {
        if (!fits) {
            throw new IllegalArgumentException("its preamble does not fit its length or this build");
        }
    }
}
