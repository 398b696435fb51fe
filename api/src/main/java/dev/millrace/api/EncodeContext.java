package dev.millrace.api;

import org.jspecify.annotations.Nullable;

/**
 * Where an encoded value is going. Valid only during the call that is given it.
 *
 * <p>Millrace implements this. So may you, to wrap one or to test a format: any method added later will have a default.
 */
public interface EncodeContext {
    /** The topic's declared name, also when a replay writes to its shadow. */
    String topic();

    /** Whether the bytes will be the record's key. The key is encoded before the value. */
    default boolean isKey() {
        return false;
    }

    /** Adds a header to the record. The name {@code millrace} is taken. */
    default void addHeader(String name, byte @Nullable [] value) {
        throw new UnsupportedOperationException("Headers cannot be written here");
    }
}
