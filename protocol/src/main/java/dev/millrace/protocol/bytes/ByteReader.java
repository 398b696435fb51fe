package dev.millrace.protocol.bytes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * Reads what {@link ByteWriter} wrote. Every method throws {@link MalformedBytes} on bytes that cannot be right, and
 * none allocates more than the input could fill. Owned by one thread.
 */
public final class ByteReader {
    static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private final byte[] bytes;
    private final int end;
    private int position;

    public ByteReader(byte[] bytes) {
        this(bytes, 0, bytes.length);
    }

    public ByteReader(byte[] bytes, int offset, int length) {
        this.bytes = bytes;
        this.position = Objects.checkFromIndexSize(offset, length, bytes.length);
        this.end = offset + length;
    }

    /** From 0 to 255. */
    public int readByte() {
        return bytes[advance(1)] & 0xFF;
    }

    public boolean readBoolean() {
        return readBelow(2) == 1;
    }

    public int readInt() {
        return (int) INT.get(bytes, advance(Integer.BYTES));
    }

    public long readLong() {
        return (long) LONG.get(bytes, advance(Long.BYTES));
    }

    public long readUnsigned() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            int next = readByte();
            if (shift == 63 && next > 1) {
                break;
            }
            value |= (long) (next & 0x7F) << shift;
            if (next < 0x80) {
                if (next == 0 && shift > 0) {
                    throw new MalformedBytes("a number is padded with zeros");
                }
                return value;
            }
        }
        throw new MalformedBytes("a number has more than 64 bits");
    }

    public long readSigned() {
        long zigzag = readUnsigned();
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    /** An unsigned number that a {@code long} holds without turning negative, as an offset is. */
    public long readNatural() {
        long value = readUnsigned();
        if (value < 0) {
            throw new MalformedBytes("found %d where no negative number belongs".formatted(value));
        }
        return value;
    }

    /** An unsigned number that must be less than {@code bound}. */
    public int readBelow(int bound) {
        long value = readUnsigned();
        if (value < 0 || value >= bound) {
            throw new MalformedBytes("found %d where a number below %d belongs".formatted(value, bound));
        }
        return (int) value;
    }

    /** The count of items that follow, each of at least one byte. */
    public int readCount() {
        long count = readUnsigned();
        if (count < 0 || count > remaining()) {
            throw new MalformedBytes("a count of %d exceeds the %d bytes left".formatted(count, remaining()));
        }
        return (int) count;
    }

    public String readString() {
        int length = readCount();
        if (isAscii(length)) {
            return new String(bytes, advance(length), length, ISO_8859_1);
        }
        char[] chars = new char[length];
        for (int i = 0; i < chars.length; i++) {
            chars[i] = (char) readBelow(Character.MAX_VALUE + 1);
        }
        return new String(chars);
    }

    public byte[] readBytes() {
        return readRaw(readCount());
    }

    /** As {@link #readBytes()}, without the copy. */
    public ByteReader readSlice() {
        int length = readCount();
        return new ByteReader(bytes, advance(length), length);
    }

    public UUID readUuid() {
        return new UUID(readLong(), readLong());
    }

    public <T> List<T> readList(Supplier<T> readItem) {
        List<T> items = new ArrayList<>();
        for (int left = readCount(); left > 0; left--) {
            items.add(readItem.get());
        }
        return items;
    }

    /** Reads the byte with which a stored format begins. */
    public void requireVersion(int known) {
        int version = readByte();
        if (version != known) {
            throw new MalformedBytes(
                    "its format version is %d, and this build reads version %d".formatted(version, known));
        }
    }

    public byte[] readRaw(int length) {
        int start = advance(length);
        return Arrays.copyOfRange(bytes, start, start + length);
    }

    public int remaining() {
        return end - position;
    }

    public void requireEnd() {
        if (remaining() > 0) {
            throw new MalformedBytes(remaining() + " bytes follow the end");
        }
    }

    /** Such chars take one byte each. */
    private boolean isAscii(int length) {
        int bits = 0;
        for (int i = position; i < position + length; i++) {
            bits |= bytes[i];
        }
        return bits >= 0;
    }

    private int advance(int length) {
        if (length > remaining()) {
            throw new MalformedBytes("the bytes end too early");
        }
        int start = position;
        position += length;
        return start;
    }
}
