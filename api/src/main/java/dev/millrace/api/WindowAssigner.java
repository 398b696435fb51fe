package dev.millrace.api;

import java.time.Instant;

/**
 * Windows of your own, such as calendar months. One instance serves every thread, and must always give a record the
 * same windows.
 *
 * <p>You implement this. Any method added later will have a default.
 *
 * @param <T> the type of the records
 */
@FunctionalInterface
public interface WindowAssigner<T> {
    /**
     * Names each window of the record. A record that gets none becomes a dead letter, as if this threw {@link Reject}.
     *
     * @param timeMillis the record's event time, or the time of day for windows of processing time
     */
    void assign(T value, long timeMillis, Spans windows);

    /** Takes the windows of one record, during one call. Millrace implements this, and may add methods. */
    interface Spans {
        /** The window includes its start and not its end, which must be later. */
        void add(long startMillis, long endMillis);

        default void add(Instant start, Instant end) {
            add(start.toEpochMilli(), end.toEpochMilli());
        }
    }
}
