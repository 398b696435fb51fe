package dev.millrace.api;

/** As {@link Processor}, for two flows that share each key's state and timers. */
public interface CoProcessor<K, L, R, S, O> {
    void onLeft(L value, Context<K, S, O> context);

    void onRight(R value, Context<K, S, O> context);

    default void onTimer(String timer, Context<K, S, O> context) {}

    default void onLateLeft(L value, Context<K, S, O> context) {
        context.reportLate();
    }

    default void onLateRight(R value, Context<K, S, O> context) {
        context.reportLate();
    }
}
