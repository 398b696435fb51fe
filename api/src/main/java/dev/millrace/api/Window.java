package dev.millrace.api;

import java.time.Instant;

/**
 * A span of time that includes its start and not its end, in epoch milliseconds. A global window runs from {@code
 * Long.MIN_VALUE} to {@code Long.MAX_VALUE}, and a count window spans its records' event times. Millrace implements
 * this, and may add methods.
 */
public interface Window {
    long startMillis();

    long endMillis();

    /** Whether no later firing replaces this one. It is false for early rows, and while the allowed lateness lasts. */
    boolean isFinal();

    default Instant start() {
        return Instant.ofEpochMilli(startMillis());
    }

    default Instant end() {
        return Instant.ofEpochMilli(endMillis());
    }
}
