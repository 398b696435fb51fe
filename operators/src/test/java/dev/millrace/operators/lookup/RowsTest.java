package dev.millrace.operators.lookup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.operators.operator.ListCodec;
import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.protocol.log.Partition;
import dev.millrace.state.codec.Codecs;
import dev.millrace.state.codec.KeyCodec;
import dev.millrace.state.heap.HeapBackend;
import dev.millrace.state.keyed.StateBackend;
import dev.millrace.state.keyed.TableSpec;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a table forgets, and in which order it keeps the rest. */
class RowsTest {
    private static final KeyCodec<Object> KEYS = StepCodecs.key(Long.class);
    private static final int COUNT = 3000;

    private final StateBackend state = new HeapBackend(new StateBackend.Owner("step", 0, 1));
    private final Truncations truncations = new Truncations();

    @Test
    void oldVersionsAndDeletedKeysArePruned() {
        Rows rows = rows(true);
        putAll(rows, 1000, "a");
        long oneVersion = bytes();
        for (long time = 2000; time <= 8000; time += 1000) {
            putAll(rows, time, "b");
        }
        assertThat(bytes()).isGreaterThan(4 * oneVersion);

        prune(rows, 8999);
        assertThat(bytes()).isLessThan(oneVersion * 11 / 10);
        assertThat(get(rows, 7, 8999)).isEqualTo("b");

        putAll(rows, 9000, null);
        prune(rows, 9999);
        assertThat(bytes()).isZero();
    }

    @Test
    void withoutHistoryAKeyHasOneVersionThoughTimeStandsStill() {
        Rows rows = rows(false);
        putAll(rows, 1000, "a");
        long oneVersion = bytes();
        putAll(rows, 2000, "b");
        putAll(rows, 1500, "c");

        assertThat(bytes()).isEqualTo(oneVersion);
        assertThat(get(rows, 7, Long.MAX_VALUE)).isEqualTo("b");
    }

    @Test
    void truncatedRowsAreSweptInStepsThatARestoreMayInterrupt() {
        Rows rows = rows(true);
        putAll(rows, 1000, "old");
        truncations.add(Moment.of(2000, null), false);
        for (long key = 0; key < COUNT; key += 100) {
            put(rows, key, Moment.of(3000, null), "new");
        }

        assertThat(rows.prune(2000)).isTrue();
        rows = rows(true);
        for (long key = 0; key < COUNT; key++) {
            assertThat(get(rows, key, 3000)).isEqualTo(key % 100 == 0 ? "new" : null);
        }
        prune(rows, 4000);

        assertThat(bytes()).isLessThan(COUNT);
        assertThat(get(rows, 100, 4000)).isEqualTo("new");
    }

    @Test
    void onlyTheLastOfTheExpiredTruncationsIsKept() {
        for (long time = 1; time <= 1000; time++) {
            truncations.add(Moment.of(time, new Origin.Place(new Partition("log", 0), time)), true);
        }
        prune(rows(true), 999);

        ByteWriter stored = new ByteWriter();
        truncations.writeTo(stored);
        assertThat(stored.toByteArray()[0]).isEqualTo((byte) 2);
    }

    @Test
    void aLogsOrderHoldsEvenIfItsChangesArriveReversed() {
        Rows rows = rows(true);
        Partition partition = new Partition("log", 0);
        put(rows, 1, Moment.of(1000, new Origin.Place(partition, 2)), "second");
        put(rows, 1, Moment.of(2000, new Origin.Place(partition, 1)), "first");

        assertThat(get(rows, 1, 1999)).isNull();
        assertThat(get(rows, 1, 2000)).isEqualTo("second");
    }

    private Rows rows(boolean keepsHistory) {
        return new Rows(
                state.table(
                        new TableSpec<>("rows", KEYS, new ListCodec<>(Version.codec(StepCodecs.value(String.class))))),
                state.table(new TableSpec<>("stale", KEYS, Codecs.forValue(Boolean.class))),
                truncations,
                1000,
                keepsHistory);
    }

    private static void putAll(Rows rows, long time, String row) {
        for (long key = 0; key < COUNT; key++) {
            put(rows, key, Moment.of(time, null), row);
        }
    }

    private static void put(Rows rows, long key, Moment moment, String row) {
        rows.add(key, KEYS.hash(key), new Version(moment, row, List.of()), true);
    }

    private static Object get(Rows rows, long key, long time) {
        return rows.get(key, KEYS.hash(key), time);
    }

    private static void prune(Rows rows, long horizon) {
        for (int steps = 0; rows.prune(horizon); steps++) {
            assertThat(steps).isLessThan(100);
        }
    }

    private long bytes() {
        return state.snapshot(true).stream()
                .mapToLong(section -> section.changes().length)
                .sum();
    }
}
