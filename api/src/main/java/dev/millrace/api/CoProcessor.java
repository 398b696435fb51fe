package dev.millrace.api;

/**
 * As {@link Processor}, for two flows that share each key's state and timers.
 *
 * <p>You implement this. Any method added later will have a default.
 *
 * @param <K> the type of the key
 * @param <L> the type of the left records
 * @param <R> the type of the right records
 * @param <S> the type of the key's state object, or {@code Void}
 * @param <O> the type of the results
 */
public interface CoProcessor<K, L, R, S, O> {
    /** Takes a record of the flow on which {@link Keyed#coProcess} was called. */
    void onLeft(L value, Context<K, S, O> context);

    /** Takes a record of the other flow. */
    void onRight(R value, Context<K, S, O> context);

    /** As {@link Processor#onTimer}. */
    default void onTimer(String timer, Context<K, S, O> context) {
        throw new IllegalStateException("The processor has set a timer and has no onTimer. Override it.");
    }

    /** As {@link Processor#onLate}, in place of {@link #onLeft}. */
    default void onLateLeft(L value, Context<K, S, O> context) {
        context.reportLate();
    }

    /** As {@link Processor#onLate}, in place of {@link #onRight}. */
    default void onLateRight(R value, Context<K, S, O> context) {
        context.reportLate();
    }
}
