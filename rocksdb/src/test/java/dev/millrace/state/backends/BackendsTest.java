package dev.millrace.state.backends;

import static dev.millrace.state.backends.Rig.KEYS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.protocol.Retryable;
import dev.millrace.protocol.agent.Signal;
import dev.millrace.state.codec.Codecs;
import dev.millrace.state.keyed.StateTable;
import dev.millrace.state.keyed.TableSpec;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BackendsTest {
    record Before(long count, String dropped) {}

    record After(Optional<String> added, long count) {}

    private static final TableSpec<Long, Long> TABLE = new TableSpec<>("t", KEYS, Codecs.forValue(Long.class));
    private static final TableSpec<Long, byte[]> BLOBS = new TableSpec<>("b", KEYS, Codecs.forValue(byte[].class));
    private static final long NEVER = Long.MAX_VALUE;

    private final Random random = new Random(1);
    private Rig rig;

    @BeforeEach
    void open(@TempDir Path directory) {
        rig = new Rig(directory);
    }

    @AfterEach
    void close() {
        rig.close();
    }

    @ParameterizedTest
    @CsvSource({"HEAP,HEAP", "HEAP,ROCKSDB", "ROCKSDB,HEAP", "ROCKSDB,ROCKSDB"})
    void valuesThatNobodyTouchesAreRewrittenUnderANewSchema(StateSettings.Backend from, StateSettings.Backend to) {
        var before = new TableSpec<>("t", KEYS, Codecs.forValue(Before.class));
        var after = new TableSpec<>("t", KEYS, Codecs.forValue(After.class));
        rig.start(settings(from), 2, before);
        LongStream.range(0, 50).forEach(key -> rig.put(before, key % 3, key, new Before(key, "in the base")));
        rig.commitBase();
        LongStream.range(50, 100).forEach(key -> rig.put(before, key % 3, key, new Before(key, "in the log")));
        rig.commit();

        // The first conversion is lost in a crash.
        rig.start(settings(to), 2, after);
        rig.start(settings(to), 2, after);
        rig.commit();
        rig.start(settings(to), 2, after);

        for (long key = 0; key < 100; key++) {
            assertThat(rig.get(after, key % 3, key)).isEqualTo(new After(Optional.empty(), key));
        }
    }

    @Test
    void aTableThatIsAddedAheadOfTheOthersDoesNotTakeTheirRows() {
        rig.start(rig.rocks(0, NEVER), 1, TABLE);
        rig.put(TABLE, 0, 1, 10L);
        rig.commitBase();

        rig.start(rig.rocks(0, NEVER), 1, BLOBS, TABLE);

        assertThat(rig.get(BLOBS, 0, 1)).isNull();
        assertThat(rig.get(TABLE, 0, 1)).isEqualTo(10);
    }

    @Test
    void theHeapNeedsNoWorkingDirectoryAndLeavesRocksFilesBehindAtItsFirstCommit() {
        rig.start(rig.heap(0), 2, TABLE);
        rig.put(TABLE, 0, 1, 10L);
        rig.commitBase();
        assertThat(rig.workDirectory).doesNotExist();

        rig.start(rig.rocks(0, NEVER), 2, TABLE);
        rig.commitBase();
        assertThat(rig.baseFiles()).isNotEmpty();
        rig.start(rig.heap(NEVER), 2, TABLE);
        rig.commit();

        assertThat(rig.workDirectory).isEmptyDirectory();
        assertThat(rig.storeDirectory).isDirectoryNotContaining("glob:**.{sst,meta,base}");
        assertThat(rig.get(TABLE, 0, 1)).isEqualTo(10);
    }

    @Test
    void whatLivesAndDiesInTheCacheNeverOpensADatabase() throws IOException {
        rig.start(rig.rocks(1 << 20, NEVER), 1, TABLE);
        StateTable<Long, Long> table = rig.task(0).table(TABLE);
        for (long slice = 0; slice < 20; slice++) {
            for (long key = 0; key < 1000; key++) {
                assertThat(rig.get(TABLE, slice, key)).isNull();
                rig.put(TABLE, slice, key, key);
            }
            rig.commit();
            assertThat(table.drain(table.firstSlice(Long.MIN_VALUE), 500, (key, hash, value) -> {}))
                    .isEqualTo(500);
            table.drop(slice);
        }

        assertThat(attemptDirectory()).isDirectoryNotContaining("glob:**/db-*");
    }

    /** The sizes cover a filter that keeps growing, one that overflows, and none. */
    @ParameterizedTest
    @ValueSource(longs = {1 << 20, 16 << 10, 0})
    void aStreamOfNewKeysWithFewRepeatsIsDeduplicatedExactlyAcrossARestart(long cacheBytes) {
        rig.start(rig.rocks(cacheBytes, NEVER), 1, TABLE);
        long next = 0;
        for (int record = 0; record < 60_000; record++) {
            if (next > 0 && random.nextInt(20) == 0) {
                long repeat = random.nextLong(next);
                assertThat(rig.get(TABLE, 0, repeat)).isEqualTo(-repeat);
            } else {
                assertThat(rig.get(TABLE, 0, next)).isNull();
                rig.put(TABLE, 0, next, -next);
                next++;
            }
            if (record == 30_000) {
                rig.commitBase();
                rig.start(rig.rocks(cacheBytes, NEVER), 1, TABLE);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void droppingOrDrainingASliceFreesTheWorkingDirectoryAndTheStore(boolean drain) throws Exception {
        rig.start(rig.rocks(256 << 10, 2 << 20), 1, BLOBS);
        for (long key = 0; key < 16_000; key++) {
            rig.put(BLOBS, 0, key, blob());
        }
        rig.put(BLOBS, 1, 0, new byte[] {42});
        rig.commitBase();
        long full = 15 << 20;
        assertThat(Rig.bytesIn(rig.storeDirectory)).isGreaterThan(full);

        StateTable<Long, byte[]> table = rig.task(0).table(BLOBS);
        while (drain && table.drain(0, 100, (key, hash, value) -> {}) == 100) {
            rig.task(0).trim();
        }
        table.drop(0);

        // Compaction runs on RocksDB's threads. Only a hang takes this many rounds.
        for (int round = 0;
                round < 3000 && Math.max(Rig.bytesIn(rig.storeDirectory), databaseBytes()) > full / 4;
                round++) {
            rig.commit();
            rig.saveBase();
            Thread.sleep(10);
        }
        assertThat(databaseBytes()).isLessThan(full / 4);
        assertThat(Rig.bytesIn(rig.storeDirectory)).isLessThan(full / 4);
        rig.start(rig.rocks(0, NEVER), 1, BLOBS);
        assertThat(rig.task(0).table(BLOBS).firstSlice(Long.MIN_VALUE)).isEqualTo(1);
    }

    @Test
    void evictedChangesAskForABarrierBeforeTheyFillTheHeap() {
        rig.start(rig.rocks(256 << 10, NEVER), 1, BLOBS);
        long key = 0;
        while (!rig.task(0).needsBarrier() && key < 10_000) {
            rig.put(BLOBS, 0, key++, blob());
        }

        assertThat(key).isBetween(1_000L, 1_500L);
        rig.commit();
        assertThat(rig.task(0).needsBarrier()).isFalse();
    }

    @Test
    void aNativeFailureIsRetryableAndNoCheckpointCanFollowIt() throws IOException {
        rig.start(rig.rocks(0, NEVER), 1, TABLE);
        rig.put(TABLE, 0, 1, 10L);
        rig.commit();
        Files.writeString(attemptDirectory().resolve("db-0"), "in the way");
        rig.put(TABLE, 0, 2, 20L);

        assertThatThrownBy(() -> rig.get(TABLE, 0, 3))
                .isInstanceOf(Retryable.class)
                .hasMessageContaining("--state-dir");
        assertThatThrownBy(rig::commit).isInstanceOf(Retryable.class);
        rig.start(rig.rocks(0, NEVER), 1, TABLE);
        assertThat(rig.get(TABLE, 0, 1)).isEqualTo(10);
    }

    @Test
    void aNewAttemptRemovesAbandonedWorkingFilesAndNothingElse() throws IOException {
        rig.start(rig.rocks(0, NEVER), 1, TABLE);
        rig.put(TABLE, 0, 1, 10L);
        rig.commitBase();
        Path living = attemptDirectory();
        Path abandoned = rig.workDirectory.resolve("attempt-" + UUID.randomUUID());
        Files.writeString(Files.createDirectories(abandoned.resolve("db-0")).resolve("1.sst"), "litter");
        Files.createFile(Path.of(abandoned + ".lock"));
        Path foreign = Files.writeString(rig.workDirectory.resolve("notes.lock"), "the user's");

        new Backends(rig.rocks(0, NEVER), Map.of(Rig.STEP, List.of(TABLE)), 1, rig.store, new Signal()).close();

        try (Stream<Path> left = Files.list(rig.workDirectory)) {
            assertThat(left).containsExactlyInAnyOrder(living, Path.of(living + ".lock"), foreign);
        }
        assertThat(living.resolve("db-0")).isDirectoryContaining("glob:**.sst");
    }

    @Test
    void closingLeavesNoFileOpenAndNoneBehind() throws IOException {
        Path descriptors = Path.of("/proc/self/fd");
        assumeTrue(Files.isDirectory(descriptors), "only Linux lists open files there");
        for (int tasks = 1; tasks <= 3; tasks++) {
            rig.start(rig.rocks(0, NEVER), tasks, TABLE);
            LongStream.range(0, 100).forEach(key -> rig.put(TABLE, key, key, key));
            rig.task(0).table(TABLE).firstSlice(Long.MIN_VALUE);
            rig.commitBase();
        }

        rig.close();

        assertThat(rig.workDirectory).isEmptyDirectory();
        for (File descriptor : descriptors.toFile().listFiles()) {
            try {
                assertThat(Files.readSymbolicLink(descriptor.toPath()).toString())
                        .doesNotContain(rig.workDirectory.toString());
            } catch (NoSuchFileException closed) {
                // The listing's own.
            }
        }
    }

    private StateSettings settings(StateSettings.Backend backend) {
        return backend == StateSettings.Backend.HEAP ? rig.heap(NEVER) : rig.rocks(0, NEVER);
    }

    private byte[] blob() {
        byte[] blob = new byte[1024];
        random.nextBytes(blob);
        return blob;
    }

    private long databaseBytes() throws IOException {
        return Rig.bytesIn(attemptDirectory().resolve("db-0"));
    }

    private Path attemptDirectory() throws IOException {
        try (Stream<Path> files = Files.list(rig.workDirectory)) {
            return files.filter(Files::isDirectory).findAny().orElseThrow();
        }
    }
}
