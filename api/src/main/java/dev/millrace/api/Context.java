package dev.millrace.api;

import java.time.Instant;
import java.util.Optional;

/**
 * What one call of a {@link Processor} may use: the state and timers of one key. Both are checkpointed, so they
 * survive a crash. Millrace implements this, and may add methods.
 *
 * <p>A key has at most one timer of each name, so setting a name again moves the timer, also from one kind of time to
 * the other. Timers of one key and time fire in the order of their names.
 *
 * <p>When the input of a bounded run ends, every timer still set fires: those of event time, then those of the clock. So
 * that the run ends, a timer cannot then set its own name again past the last event time, nor begin a
 * succession of more than eight others. Where a timer that repeats for ever stops therefore depends on timing.
 *
 * @param <K> the type of the key
 * @param <S> the type of the key's state object
 * @param <O> the type of the results
 */
public interface Context<K, S, O> extends LocalContext<O> {
    K key();

    /** The key's state object, which behaves as {@link State#value} does. */
    Optional<S> state();

    /** Replaces the state object, and starts its time to live afresh. */
    void setState(S state);

    /** Removes the state object. Timers and declared states stay. */
    void clearState();

    /**
     * Sets a timer that fires when the watermark reaches this event time. A time at or behind {@link
     * #stampMillis()} is moved to just after it. A timer set by a timer is at least 1 ms later than that one.
     */
    void setTimer(String name, long atMillis);

    default void setTimer(String name, Instant at) {
        setTimer(name, at.toEpochMilli());
    }

    /**
     * Sets a timer that fires at this time of day, or as soon after it as the chain runs. Its event time is that of the
     * call that set it, or just after the step's watermark if that is later. Its results depend on timing.
     */
    void setClockTimer(String name, long atMillis);

    default void setClockTimer(String name, Instant at) {
        setClockTimer(name, at.toEpochMilli());
    }

    /** Does nothing if no timer of that name is set. */
    void cancelTimer(String name);

    /**
     * Sends the current record to the dead letters with the reason {@code late}, or to {@link Keyed#lateTo}.
     *
     * @throws IllegalStateException if the call is for a timer
     */
    void reportLate();
}
