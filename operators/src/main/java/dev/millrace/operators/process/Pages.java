package dev.millrace.operators.process;

import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.operators.operator.SubKey;
import dev.millrace.state.codec.Codec;

/** Addresses the numbered pages of a key. A page's number is a {@code Long}. */
final class Pages {
    private Pages() {}

    static Codec<SubKey> keys(Codec<Object> keys) {
        return SubKey.codec(keys, StepCodecs.key(Long.class));
    }

    static int hash(int keyHash, long page) {
        return SubKey.hash(keyHash, Long.hashCode(page) * 0x9E3779B9);
    }
}
