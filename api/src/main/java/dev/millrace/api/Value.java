package dev.millrace.api;

import java.util.Optional;

/**
 * One key's value of a {@link State#value}. Millrace implements this, and may add methods. It is valid only during the
 * call that got it.
 *
 * @param <V> the type of the value
 */
public interface Value<V> {
    /** Empty if none was set, or it has been cleared or has expired. */
    Optional<V> get();

    /** Replaces the value, and starts its time to live afresh. */
    void set(V value);

    void clear();
}
