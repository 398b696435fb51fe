package dev.millrace.api;

/**
 * A measure of your own, on a mutable accumulator. One instance serves every thread, so all state belongs in the
 * accumulator. Records are added in arrival order, so a result that depends on order depends on timing. No method may
 * throw {@link Reject}.
 *
 * <p>You implement this. Any method added later will have a default.
 *
 * @param <T> the type of the records
 * @param <A> the accumulator: a class with a constructor without arguments, whose fields are checkpointed by name
 * @param <V> the result
 */
public interface Aggregator<T, A, V> {
    /** A new accumulator that holds no record. */
    A create();

    /** Adds one record. The value is shared with other steps, and must not be changed. */
    void add(A accumulator, T value);

    /** Adds {@code from} into {@code into}. It must not change {@code from}, or keep any mutable part of it. */
    void merge(A into, A from);

    /**
     * The figure for the records added so far. May be called more than once. The result must share nothing mutable with
     * the accumulator.
     */
    V finish(A accumulator);
}
