package dev.millrace.operators.window;

import dev.millrace.api.internal.Bounds;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.codec.Codec;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * One key's window in the general operator.
 *
 * @param <B> what it holds of its records
 */
final class OpenWindow<B> {
    long start;
    long end;
    B body;

    /** The event times of its records. */
    long lowestTime = Long.MAX_VALUE;

    long highestTime = Long.MIN_VALUE;

    /** Since the last firing. */
    long newRecords;

    /** Whether the watermark has fired it, so that only the allowed lateness keeps it open. */
    boolean overdue;

    long earlyAt = Agenda.NEVER;
    long triggerEventAt = Agenda.NEVER;
    long triggerClockAt = Agenda.NEVER;

    /** Its entries in the two agendas, which are at or before everything that is due for it. */
    long eventTimer = Agenda.NEVER;

    long clockTimer = Agenda.NEVER;

    /** The bounds under which this session, or those that it has absorbed, last gave a row. */
    final List<Bounds> written = new ArrayList<>(0);

    OpenWindow(long start, long end, B body) {
        this.start = start;
        this.end = end;
        this.body = body;
    }

    /** Takes over all but the body and the timers. */
    void absorb(OpenWindow<B> other) {
        end = Math.max(end, other.end);
        lowestTime = Math.min(lowestTime, other.lowestTime);
        highestTime = Math.max(highestTime, other.highestTime);
        newRecords += other.newRecords;
        earlyAt = Math.min(earlyAt, other.earlyAt);
        triggerEventAt = Math.min(triggerEventAt, other.triggerEventAt);
        triggerClockAt = Math.min(triggerClockAt, other.triggerClockAt);
        written.addAll(other.written);
    }

    static <B> Codec<OpenWindow<B>> codec(Codec<B> bodies) {
        return new Enclosing<>(bodies) {
            @Override
            public void write(OpenWindow<B> window, ByteWriter out) {
                inner.write(window.body, out.writeSigned(window.start).writeSigned(window.end));
                out.writeSigned(window.lowestTime).writeSigned(window.highestTime);
                out.writeUnsigned(window.newRecords).writeBoolean(window.overdue);
                writeTime(window.earlyAt, out);
                writeTime(window.triggerEventAt, out);
                writeTime(window.triggerClockAt, out);
                writeTime(window.eventTimer, out);
                writeTime(window.clockTimer, out);
                out.writeList(
                        window.written,
                        bounds -> out.writeSigned(bounds.startMillis()).writeSigned(bounds.endMillis()));
            }

            @Override
            OpenWindow<B> read(ByteReader in, Function<ByteReader, B> readInner) {
                OpenWindow<B> window = new OpenWindow<>(in.readSigned(), in.readSigned(), readInner.apply(in));
                window.lowestTime = in.readSigned();
                window.highestTime = in.readSigned();
                window.newRecords = in.readUnsigned();
                window.overdue = in.readBoolean();
                window.earlyAt = readTime(in);
                window.triggerEventAt = readTime(in);
                window.triggerClockAt = readTime(in);
                window.eventTimer = readTime(in);
                window.clockTimer = readTime(in);
                window.written.addAll(in.readList(() -> new Bounds(in.readSigned(), in.readSigned())));
                return window;
            }
        };
    }

    private static void writeTime(long time, ByteWriter out) {
        out.writeBoolean(time != Agenda.NEVER);
        if (time != Agenda.NEVER) {
            out.writeSigned(time);
        }
    }

    private static long readTime(ByteReader in) {
        return in.readBoolean() ? in.readSigned() : Agenda.NEVER;
    }
}
