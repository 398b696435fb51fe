package dev.millrace.operators.cut;

import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import java.util.List;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicLong;

/**
 * What one step has withheld. Safe for several threads.
 *
 * <p>A session that began before the cut may end at any time, so later steps learn here when it did. The time is noted
 * before the watermark passes it. A checkpoint may hold times noted after its barrier, which a recovery would note again.
 */
final class Withheld implements Doubt {
    private static final long SECOND_MILLIS = 1000;

    /** Up to the last barrier. */
    final AtomicLong rows = new AtomicLong();

    private final NavigableSet<Long> seconds = new ConcurrentSkipListSet<>();

    void note(long timeMillis) {
        seconds.add(Math.floorDiv(timeMillis, SECOND_MILLIS));
    }

    @Override
    public boolean touches(long fromMillis, long toMillis) {
        Long first = seconds.ceiling(Math.floorDiv(fromMillis, SECOND_MILLIS));
        return first != null && first <= Math.floorDiv(toMillis, SECOND_MILLIS);
    }

    void writeTo(ByteWriter out) {
        List<Long> all = List.copyOf(seconds);
        out.writeUnsigned(rows.get()).writeUnsigned(all.size());
        long previous = 0;
        for (long second : all) {
            out.writeSigned(second - previous);
            previous = second;
        }
    }

    static Withheld readFrom(ByteReader in) {
        Withheld withheld = new Withheld();
        withheld.rows.set(in.readUnsigned());
        long second = 0;
        for (int left = in.readCount(); left > 0; left--) {
            second += in.readSigned();
            withheld.seconds.add(second);
        }
        return withheld;
    }
}
