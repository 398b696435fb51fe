package dev.millrace.operators.operator;

import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.codec.KeyGroups;

/**
 * One of several entries that belong to a key, such as a page of its list. Splitting a large value this way lets a
 * checkpoint, and a disk backend, handle only the part that changed.
 */
public record SubKey(Object key, Object part) {
    /** Keeps the entry in its key's group, and spreads a key's parts over a hash table. */
    public static int hash(int keyHash, int partHash) {
        int belowGroup = -1 >>> Integer.numberOfTrailingZeros(KeyGroups.COUNT);
        return keyHash ^ (partHash & belowGroup);
    }

    public static Codec<SubKey> codec(Codec<Object> keys, Codec<Object> parts) {
        return new Codec<>() {
            @Override
            public void write(SubKey subKey, ByteWriter out) {
                keys.write(subKey.key, out);
                parts.write(subKey.part, out);
            }

            @Override
            public SubKey read(ByteReader in) {
                return new SubKey(keys.read(in), parts.read(in));
            }

            @Override
            public String schema() {
                return keys.schema() + " with " + parts.schema();
            }
        };
    }
}
