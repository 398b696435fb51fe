package dev.millrace.operators.window;

/**
 * A span of time whose records, if of one key and on time, share all their windows.
 *
 * @param dueAt the lowest watermark that can fire one of those windows, or {@link #AT_EACH_RECORD}
 */
record Pane(long startMillis, long endMillis, long dueAt) {
    /** A record can extend a session that ends at its own time. */
    static final long AT_EACH_RECORD = Long.MIN_VALUE;

    boolean contains(long time) {
        return startMillis <= time && time < endMillis;
    }

    long dueAt(long time) {
        return dueAt == AT_EACH_RECORD ? time : dueAt;
    }
}
