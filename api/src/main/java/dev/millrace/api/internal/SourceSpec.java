package dev.millrace.api.internal;

import dev.millrace.api.Format;
import dev.millrace.api.RawRecord;
import dev.millrace.api.Undecodable;
import dev.millrace.api.WatermarkRule;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A topic that somebody else writes.
 *
 * @param maxUndecodable how many of the last {@link #UNDECODABLE_SAMPLE} records may be undecodable
 * @param writer the chain that writes the topic, whose headers and commits take the place of the timing; null if none does
 * @param holdsTable whether a step builds a table from the topic; only a plan's sources say so
 */
public record SourceSpec(
        String topic,
        Format<Object> format,
        Timing timing,
        int maxUndecodable,
        @Nullable String writer,
        boolean holdsTable) {
    public static final int UNDECODABLE_SAMPLE = 1000;

    /** Stands for a limit that is not set. */
    public static final long NEVER = Long.MAX_VALUE;

    /** The event time of the rows of a table's first snapshot, which hold from the beginning of time. */
    public static final long FIRST_SNAPSHOT = 0;

    public SourceSpec(String topic, Format<Object> format, Timing timing, int maxUndecodable) {
        this(topic, format, timing, maxUndecodable, null, false);
    }

    public SourceSpec holdingTable(boolean holds) {
        return new SourceSpec(topic, format, timing, maxUndecodable, writer, holds);
    }

    /** A topic that another chain writes. */
    public static SourceSpec writtenBy(String chain, String topic, Format<Object> format) {
        Timer none = (value, record, watermark) -> {
            throw new IllegalStateException("The event times of topic '%s' are in its headers".formatted(topic));
        };
        Timing timing = new Timing(
                none, (value, time, current) -> current, value -> false, 0, NEVER, NEVER, NEVER, null, false);
        return new SourceSpec(topic, format, timing, UNDECODABLE_SAMPLE / 2, chain, false);
    }

    /** Gives a value's event time, or throws {@link Undecodable}. */
    public interface Timer {
        /** @param watermark that of the record's partition; {@code Long.MIN_VALUE} until a record has moved it */
        long eventMillis(Object value, RawRecord record, long watermark);
    }

    /**
     * How the source tells the time.
     *
     * @param isMarker chooses values that move the watermark but are not passed on
     * @param heartbeatTopic another source of the chain
     * @param startsWithSnapshot whether a partition without a watermark may be receiving a table's first snapshot
     */
    public record Timing(
            Timer timer,
            WatermarkRule<Object> rule,
            Predicate<Object> isMarker,
            long disorderMillis,
            long maxAheadMillis,
            long maxJumpMillis,
            long quietMillis,
            @Nullable String heartbeatTopic,
            boolean startsWithSnapshot) {}
}
