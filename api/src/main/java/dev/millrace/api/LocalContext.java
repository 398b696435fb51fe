package dev.millrace.api;

import java.time.Instant;
import java.util.Map;

/**
 * What one call of a processing function may use, with or without a key. The context, and the state that it gives, are
 * valid until that call returns. Millrace implements this, and may add methods.
 *
 * @param <O> the type of the results
 */
public interface LocalContext<O> {
    /** The event time of the record or timer, which is also that of whatever is emitted. */
    long timeMillis();

    default Instant time() {
        return Instant.ofEpochMilli(timeMillis());
    }

    /**
     * The stamp that results carry. For a timer, and for a record taken in time order, it is {@link #timeMillis()} - 1.
     * Otherwise it is the record's own, which is {@code Long.MIN_VALUE} for the first of a partition.
     */
    long stampMillis();

    /** The time of day, which stands still during a call. Results that use it depend on timing. */
    long clockMillis();

    /** The value is passed on when the call has returned, and must not be changed after that. */
    void emit(O value);

    /**
     * As the other {@code emit}, to a side output.
     *
     * @throws IllegalArgumentException unless this very object was given to {@link Processing#sideOutput}
     */
    <V> void emit(SideOutput<V> output, V value);

    /**
     * The state of this call's key, or for {@link State#perTask} of its task.
     *
     * @throws IllegalArgumentException unless this very object was given to {@link Processing#with(State...)}
     */
    <V> V get(State<V> state);

    /** The rules that have reached this task, oldest first. Neither the map nor its values may be changed. */
    <I, R> Map<I, R> get(Broadcast<I, R> rules);

    /** This task's instance. */
    <R> R get(Resource<R> resource);
}
