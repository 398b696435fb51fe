package dev.millrace.templates;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.UpsertTopic;

/**
 * A {@link Dws} over the final rows of another: minutes into hours, or shops into regions. This is the application layer,
 * ADS. A row counts in the window that holds its own window's last millisecond, so let the smaller windows nest in the
 * larger. Add up sums and counts only: a sum of distinct counts, or of sliding windows, counts things twice.
 *
 * @param <I> the finer row
 * @param <K> the key
 * @param <O> the coarser row
 */
public abstract class RollUpDws<I, K, O> extends Dws<I, K, O> {
    /** Reads the final rows of {@code rows}. */
    protected RollUpDws(UpsertTopic<I> rows, UpsertTopic<O> out) {
        super(in -> in.finals(rows), out);
        requireNonNull(rows);
    }
}
