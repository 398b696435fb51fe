package dev.millrace.api;

import java.util.Optional;

/**
 * Fires a window before it closes; each method returns whether to fire now. The window still fires when it closes. A
 * trigger sees records in arrival order, so <b>its firings depend on timing</b>.
 *
 * <p>One instance serves every thread, so all state belongs in the context. No method may throw {@link Reject}.
 *
 * <p>You implement this. Any method added later will have a default.
 *
 * @param <T> the type of the records
 * @param <S> what it keeps for each key and window, until that closes
 */
@FunctionalInterface
public interface Trigger<T, S> {
    /** The record is already in the window. */
    boolean onRecord(T value, Context<S> context);

    /** Takes the timer of {@link Context#setTimer}. By default the window fires. */
    default boolean onTimer(Context<S> context) {
        return true;
    }

    /** Takes the timer of {@link Context#setClockTimer}. By default the window fires. */
    default boolean onClockTimer(Context<S> context) {
        return true;
    }

    /** The state of two sessions that merge, if both have one. Of their timers, the earlier of each kind remains. */
    default S merge(S earlier, S later) {
        return later;
    }

    /**
     * One key's window, valid during one call. It has one timer of each kind, so setting a timer again moves it. Timers
     * end with the window. Millrace implements this, and may add methods.
     *
     * @param <S> the type of the trigger's state
     */
    interface Context<S> {
        Window window();

        /** The record's event time, or the time for which the timer was set. */
        long timeMillis();

        /** The time of day. */
        long clockMillis();

        /** How many records have come since the window last fired. */
        long newRecords();

        /** What the trigger has set for this key and window. It is checkpointed, as the timers are. */
        Optional<S> state();

        /**
         * Replaces the state.
         *
         * @throws IllegalStateException if the trigger was given no type of state
         */
        void setState(S state);

        void clearState();

        /** Fires once the watermark reaches this time. When an event timer sets it, it is at least 1 ms later. */
        void setTimer(long atMillis);

        /** Fires at this time of day, and at least 1 ms from now. */
        void setClockTimer(long atMillis);

        void cancelTimers();
    }
}
