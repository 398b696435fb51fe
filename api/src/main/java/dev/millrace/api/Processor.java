package dev.millrace.api;

/**
 * Your own logic over the records and timers of each key. One instance serves every thread, so whatever it remembers
 * belongs in the context's state.
 *
 * <p>A method may throw {@link Reject} before it has changed state, set a timer or emitted; its record or timer then
 * becomes a dead letter. A later {@code Reject}, like any other exception, halts the chain.
 *
 * <p>You implement this. Any method added later will have a default.
 *
 * @param <K> the type of the key
 * @param <T> the type of the records
 * @param <S> the type of the key's state object, or {@code Void}
 * @param <O> the type of the results
 */
@FunctionalInterface
public interface Processor<K, T, S, O> {
    /** Takes one record. Calls for one key never overlap. The value is shared, and must not be changed. */
    void onRecord(T value, Context<K, S, O> context);

    /**
     * Takes a timer of either kind, by its name. The timer is no longer set when this is called. A processor that sets
     * timers must override it: this one halts the chain.
     */
    default void onTimer(String timer, Context<K, S, O> context) {
        throw new IllegalStateException(
                "The processor has set a timer and has no onTimer. Override it; a lambda cannot.");
    }

    /**
     * Takes, in place of {@link #onRecord}, a record that is too late for {@link Processing#inTimeOrder()}. It may emit,
     * but cannot use the key's state or timers, since what it found there would depend on timing.
     */
    default void onLate(T value, Context<K, S, O> context) {
        context.reportLate();
    }
}
