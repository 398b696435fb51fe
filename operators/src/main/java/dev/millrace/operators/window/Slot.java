package dev.millrace.operators.window;

import dev.millrace.api.internal.Bounds;
import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.operators.operator.SubKey;
import dev.millrace.state.codec.Codec;

/**
 * Where one key's window is kept. A session stays under the bounds with which it began.
 *
 * @param hash of {@code entry}
 */
record Slot(SubKey entry, int hash) {
    static Slot of(Object key, int keyHash, Bounds id) {
        return new Slot(new SubKey(key, id), SubKey.hash(keyHash, hash(id)));
    }

    static Codec<SubKey> codec(Codec<Object> keys) {
        return SubKey.codec(keys, StepCodecs.key(Bounds.class));
    }

    /** Checkpoints hold it, so it cannot be a record's own hash code, which may change between JVMs. */
    static int hash(Bounds id) {
        return (int) (((id.startMillis() * 31 + id.endMillis()) * 0x9E3779B97F4A7C15L) >>> 32);
    }

    Object key() {
        return entry.key();
    }

    Bounds id() {
        return (Bounds) entry.part();
    }

    /** Mixing the same part in again takes it out. */
    int keyHash() {
        return SubKey.hash(hash, hash(id()));
    }
}
