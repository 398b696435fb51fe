package dev.millrace.api;

import java.util.function.Consumer;

/**
 * Turns Kafka records into values and back. One instance serves every thread at once.
 *
 * <p>You implement this. Any method added later will have a default.
 *
 * @param <T> the type of the values
 */
public interface Format<T> {
    /** The class of the values. */
    Class<T> type();

    /**
     * Passes the record's values, zero or more, to {@code out} before returning. If this throws, values already passed
     * are discarded. Any exception but these and {@link Reject} halts the chain.
     *
     * @throws Undecodable if the record is bad data, which makes it a dead letter
     * @throws Unavailable if a service does not answer, which the chain waits out
     */
    void decode(RawRecord record, Consumer<? super T> out);

    /**
     * Finds out whether values can be written to a topic, before the chain writes anything or replaces a running instance.
     * It may be called again. Any exception but {@link Unavailable} stops the chain with that exception's message.
     */
    default void prepare(EncodeContext to) {}

    /**
     * Returns the bytes of a Kafka key or value, which the caller then owns.
     *
     * @param to valid only during the call
     * @throws Unavailable if a service does not answer, which the chain waits out
     */
    byte[] encode(T value, EncodeContext to);
}
