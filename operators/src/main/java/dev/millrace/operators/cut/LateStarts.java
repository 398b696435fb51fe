package dev.millrace.operators.cut;

import dev.millrace.api.internal.Aggregate;
import dev.millrace.api.internal.Step;
import dev.millrace.api.internal.WindowSpec;
import dev.millrace.operators.measure.MeasuredRow;
import dev.millrace.protocol.Receiver;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The aggregations that an upgrade started empty, each with the latest event time of a record that it can have missed.
 * Their rows up to that time are written, unlike those of a cut, but say that they are incomplete. Immutable.
 */
public final class LateStarts {
    /** The part of a manifest with an {@link #entry} for each. */
    public static final String PART = "late-starts";

    final List<byte[]> stored;
    private final Map<String, Long> horizons = new HashMap<>();

    LateStarts(List<byte[]> stored) {
        this.stored = stored;
        for (byte[] entry : stored) {
            ByteReader in = new ByteReader(entry);
            horizons.put(in.readString(), in.readSigned());
        }
    }

    /** Whether the bounds of a step's rows tell if they can lack records. */
    public static boolean canJudge(Step step) {
        return step.operation() instanceof Aggregate aggregate
                && (aggregate.windows().followsEventTime()
                        || (aggregate.windows().assignment() instanceof WindowSpec.Global
                                && !aggregate.windows().firesFacts()));
    }

    public static byte[] entry(Step step, long horizonMillis) {
        return new ByteWriter()
                .writeString(step.label())
                .writeSigned(horizonMillis)
                .toByteArray();
    }

    /** Returns {@code rows} itself unless the step started late. */
    Receiver mark(Step step, Receiver rows) {
        Long horizon = horizons.get(step.label());
        if (horizon == null || !(step.operation() instanceof Aggregate aggregate)) {
            return rows;
        }
        // A record that was missed would have joined a session that begins up to a gap after it.
        long lastStart = horizon
                + (aggregate.windows().assignment() instanceof WindowSpec.Sessions sessions ? sessions.gapMillis() : 0);
        return (value, time, stamp, origin) -> rows.accept(
                value instanceof MeasuredRow row && row.window().startMillis() <= lastStart ? row.incomplete() : value,
                time,
                stamp,
                origin);
    }
}
