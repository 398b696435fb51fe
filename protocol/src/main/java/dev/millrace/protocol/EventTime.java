package dev.millrace.protocol;

/** The range of event time, in epoch milliseconds. */
public final class EventTime {
    /** The watermark of a partition from which nothing has been read. */
    public static final long BEGINNING = Long.MIN_VALUE;

    /** The watermark that closes every window. */
    public static final long END = Long.MAX_VALUE;

    /** Records are admitted only this close to the epoch (over a million years), so adding durations cannot overflow. */
    public static final long LIMIT = 1L << 55;

    private EventTime() {}

    /** That far behind the watermark, unless it is at either end of time. */
    public static long trailing(long watermark, long millis) {
        return watermark == END ? END : Math.max(watermark, BEGINNING + millis) - millis;
    }
}
