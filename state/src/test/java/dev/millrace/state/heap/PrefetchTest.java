package dev.millrace.state.heap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.state.codec.Codecs;
import dev.millrace.state.codec.KeyCodec;
import dev.millrace.state.keyed.StateBackend;
import dev.millrace.state.keyed.StateTable;
import dev.millrace.state.keyed.TableSpec;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PrefetchTest {
    private static final KeyCodec<Long> KEYS = Codecs.forKey(Long.class);

    /** Enough for a slice to count as large. */
    private static final int COUNT = 20_000;

    @Test
    void changesNothingWhetherTheKeysArePresentAbsentOrDropped() {
        StateBackend state = new HeapBackend(new StateBackend.Owner("step", 0, 1));
        StateTable<Long, Long> table = state.table(new TableSpec<>("table", KEYS, Codecs.forValue(Long.class)));
        LongStream.range(0, COUNT).forEach(key -> table.put(7, key, KEYS.hash(key), -key));
        state.snapshot(false);
        int[] hashes = LongStream.range(0, 2 * COUNT).mapToInt(KEYS::hash).toArray();

        state.prefetch(hashes, hashes.length);

        assertThat(state.snapshot(false)).isEmpty();
        for (long key = 0; key < 2 * COUNT; key++) {
            assertThat(table.get(7, key, KEYS.hash(key))).isEqualTo(key < COUNT ? Long.valueOf(-key) : null);
        }
        table.drop(7);
        state.prefetch(hashes, hashes.length);
        assertThat(table.firstSlice(0)).isEqualTo(StateTable.NO_SLICE);
    }
}
