package dev.millrace.runtime.internal.diff;

import java.util.List;

/** What a whole comparison shows. */
public enum Likeness {
    IDENTICAL,
    DIFFERENT,
    /** No row differs so far, but some are pending. */
    UNDECIDED,
    /** There was no row to compare. */
    EMPTY;

    public static Likeness of(List<Difference> topics) {
        if (!topics.stream().allMatch(Difference::isEmpty)) {
            return DIFFERENT;
        }
        if (topics.stream().anyMatch(topic -> topic.pending() > 0)) {
            return UNDECIDED;
        }
        return topics.stream().anyMatch(topic -> topic.same() > 0) ? IDENTICAL : EMPTY;
    }
}
