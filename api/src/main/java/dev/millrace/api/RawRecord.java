package dev.millrace.api;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A record as Kafka holds it. Its arrays are shared and must not be changed.
 *
 * <p>Millrace implements this. So may you, to wrap one or to test a format: any method added later will have a default.
 */
public interface RawRecord {
    String topic();

    int partition();

    long offset();

    /** The Kafka timestamp in epoch milliseconds, or -1 if the record has none. */
    long timestampMillis();

    /** Null if the record has none. */
    byte @Nullable [] key();

    /** Null for a tombstone. */
    byte @Nullable [] value();

    /** The value of the last header of this name. Null if there is none, or it has no value. */
    byte @Nullable [] header(String name);

    /** Passes on each header's name and value, in order. */
    void forEachHeader(BiConsumer<String, byte @Nullable []> action);
}
