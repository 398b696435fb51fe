package dev.millrace.state.rocks;

import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts and deletes on their way to RocksDB. They are laid out as its write batches and its log are, so that one native
 * call takes them all: a header, then for each a tag, the key and any value, each after its length.
 */
final class PendingWrites {
    private static final int HEADER_BYTES = 12;
    private static final int DELETE = 0;
    private static final int PUT = 1;
    private static final int CHAINS = 1 << 13;

    /** A put or a delete, as places in the buffer. */
    final class Write {
        private final int start;
        private final int keyStart;
        private final int keyEnd;
        private final int end;
        private final int hash;
        private final @Nullable Write earlier;

        private Write(int start, int keyStart, int keyEnd, int hash) {
            this.start = start;
            this.keyStart = keyStart;
            this.keyEnd = keyEnd;
            this.hash = hash;
            end = bytes.size();
            earlier = chains[hash & (CHAINS - 1)];
        }

        /** Null for a delete. Valid until the batch is taken. */
        byte @Nullable [] stored() {
            return end == keyEnd ? null : new ByteReader(bytes.array(), keyEnd, end - keyEnd).readBytes();
        }
    }

    private final ByteWriter bytes = new ByteWriter();
    private final List<Write> writes = new ArrayList<>();

    /** The writes by hash, newest first. */
    private final @Nullable Write[] chains = new Write[CHAINS];

    /** The stored value is the hash and then the given bytes. */
    void put(ByteWriter key, int hash, ByteWriter value) {
        int start = bytes.size();
        int keyEnd = bytes.writeByte(PUT).writeBytes(key).size();
        bytes.writeUnsigned((long) Integer.BYTES + value.size())
                .writeInt(hash)
                .writeRaw(value.array(), 0, value.size());
        add(new Write(start, keyEnd - key.size(), keyEnd, hash));
    }

    void delete(ByteWriter key, int hash) {
        int start = bytes.size();
        int keyEnd = bytes.writeByte(DELETE).writeBytes(key).size();
        add(new Write(start, keyEnd - key.size(), keyEnd, hash));
    }

    /** The key's last write. Reading here keeps batches large, and a large sorted batch is cheap to apply. */
    @Nullable
    Write find(ByteWriter key, int hash) {
        for (Write write = chains[hash & (CHAINS - 1)]; write != null; write = write.earlier) {
            if (write.hash == hash
                    && Arrays.equals(bytes.array(), write.keyStart, write.keyEnd, key.array(), 0, key.size())) {
                return write;
            }
        }
        return null;
    }

    int sizeBytes() {
        return bytes.size();
    }

    /** Returns the batch in order of keys, and forgets it. Writes to one key keep their order. */
    byte[] take() {
        byte[] all = bytes.array();
        writes.sort((a, b) -> Arrays.compareUnsigned(all, a.keyStart, a.keyEnd, all, b.keyStart, b.keyEnd));
        ByteBuffer batch = ByteBuffer.allocate(HEADER_BYTES + bytes.size()).order(ByteOrder.LITTLE_ENDIAN);
        batch.putLong(0).putInt(writes.size());
        for (Write write : writes) {
            batch.put(all, write.start, write.end - write.start);
            chains[write.hash & (CHAINS - 1)] = null;
        }
        bytes.clear();
        writes.clear();
        @SuppressWarnings("ByteBufferBackingArray") // Allocated above.
        byte[] serialized = batch.array();
        return serialized;
    }

    private void add(Write write) {
        writes.add(write);
        chains[write.hash & (CHAINS - 1)] = write;
    }
}
