package dev.millrace.state.rocks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.protocol.bytes.ByteWriter;
import org.junit.jupiter.api.Test;

class PendingWritesTest {
    private static final int HASH = 7;

    private final PendingWrites pending = new PendingWrites();

    @Test
    void aKeysLastWriteIsFoundAmongOthersOfItsHash() {
        pending.put(bytes(1), HASH, bytes(10));
        pending.put(bytes(2), HASH, bytes(20));
        pending.put(bytes(1), HASH, bytes(11));
        pending.delete(bytes(2), HASH);

        assertThat(pending.find(bytes(1), HASH).stored()).containsExactly(0, 0, 0, HASH, 11);
        assertThat(pending.find(bytes(2), HASH).stored()).isNull();
        assertThat(pending.find(bytes(3), HASH)).isNull();
    }

    @Test
    void aBatchThatWasTakenIsForgotten() {
        pending.put(bytes(1), HASH, bytes(10));
        pending.take();
        pending.put(bytes(2), HASH + 1, bytes(20));

        assertThat(pending.find(bytes(1), HASH)).isNull();
        assertThat(pending.find(bytes(2), HASH)).isNull();
    }

    private static ByteWriter bytes(int only) {
        return new ByteWriter().writeByte(only);
    }
}
