package dev.millrace.api;

/**
 * Says how far one record moves its partition's watermark. It must depend on its arguments alone. One instance serves
 * every thread.
 *
 * <p>You implement this. Any method added later will have a default.
 *
 * @param <T> the type of the records
 */
@FunctionalInterface
public interface WatermarkRule<T> {
    /**
     * Returns the promise that no later record of the partition has an event time at or before the result. A result
     * below {@code currentMillis} changes nothing.
     *
     * @param currentMillis {@link Long#MIN_VALUE} until the watermark first moves
     */
    long watermarkMillis(T value, long eventMillis, long currentMillis);
}
