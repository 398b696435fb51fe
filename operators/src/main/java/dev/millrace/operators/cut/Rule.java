package dev.millrace.operators.cut;

import dev.millrace.protocol.EventTime;
import java.time.Instant;

/**
 * Which results of one port of a step are withheld.
 *
 * @param incomplete asked with a window's first and last millisecond, or with an unmatched row's deadline
 * @param unforeseen whether later steps cannot work out the times of those results by themselves
 */
record Rule(int port, Subject subject, Doubt incomplete, boolean unforeseen) {
    enum Subject {
        WINDOWS("every window", "windows that start"),
        UNMATCHED_LEFT("every unmatched left row", "unmatched left rows that fall due"),
        UNMATCHED_RIGHT("every unmatched right row", "unmatched right rows that fall due");

        private final String all;
        private final String some;

        Subject(String all, String some) {
            this.all = all;
            this.some = some;
        }
    }

    String describe() {
        long last = incomplete.lastMillis();
        return last == EventTime.LIMIT
                ? subject.all
                : "%s at or before %s".formatted(subject.some, Instant.ofEpochMilli(last));
    }
}
