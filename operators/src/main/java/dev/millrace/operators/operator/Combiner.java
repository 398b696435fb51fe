package dev.millrace.operators.operator;

import dev.millrace.protocol.Origin;
import org.jspecify.annotations.Nullable;

/**
 * Adds up a step's records in a task that feeds it, ahead of the shuffle. It is emptied before every barrier, so no
 * checkpoint holds any of it, and it never holds a watermark back. Owned by the sending task.
 */
public interface Combiner {
    /**
     * Offers a record. If this throws, the record has not been taken.
     *
     * @return false if the record is to be sent as it is
     */
    boolean absorb(Object key, int hash, Object value, long time, long stamp, @Nullable Origin origin);

    /** Sends whatever must precede this watermark. */
    void release(long watermark);

    void releaseAll();

    /** The way to the operator that owns a key, which receives the value with its own watermark as the stamp. */
    interface Target {
        void send(Object key, int hash, Object value, long time);
    }
}
