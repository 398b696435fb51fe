package dev.millrace.state.backends;

import static dev.millrace.state.backends.Rig.KEYS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.checkpoint.CheckpointWriter;
import dev.millrace.state.checkpoint.SectionWriter;
import dev.millrace.state.checkpoint.StoredFile;
import dev.millrace.state.codec.Codecs;
import dev.millrace.state.codec.KeyGroups;
import dev.millrace.state.keyed.TableSpec;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CheckpointFilesTest {
    private static final TableSpec<Long, Long> TABLE = new TableSpec<>("t", KEYS, Codecs.forValue(Long.class));
    private static final long NEVER = Long.MAX_VALUE;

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
    @ValueSource(strings = {"checkpoint", "base"})
    void everyTruncationExtensionAndFlippedBitOfEveryFileIsRefusedByName(String kind) throws IOException {
        baseAndLog();

        assertThat(files(kind)).hasSize(kind.equals("base") ? 1 : 2);
        for (Path file : files(kind)) {
            byte[] sound = Files.readAllBytes(file);
            for (int length = 0; length <= sound.length + 1; length++) {
                if (length != sound.length) {
                    Files.write(file, Arrays.copyOf(sound, length));
                    assertRefused(file, () -> rig.reader().verify());
                }
            }
            for (int bit = 0; bit < sound.length * 8; bit++) {
                Files.write(file, flipped(sound, bit), StandardOpenOption.WRITE, StandardOpenOption.CREATE);
                truncate(file, sound.length);
                assertRefused(file, () -> rig.reader().verify());
            }
            Files.delete(file);
            assertRefused(file, () -> rig.reader().verify());
            Files.write(file, sound);
        }
        assertThatCode(() -> rig.reader().verify()).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sst", "meta"})
    void aMissingOrShortFileOfABaseFailsThePreflightAndAnAlteredOneFailsTheRestore(String kind) throws IOException {
        baseAndLog();

        assertThat(files(kind)).isNotEmpty();
        for (Path file : files(kind)) {
            byte[] sound = Files.readAllBytes(file);
            Files.delete(file);
            assertRefused(file, () -> rig.reader().verify());
            assertRefused(file, () -> rig.start(rig.rocks(0, NEVER), 1, TABLE));
            Files.write(file, Arrays.copyOf(sound, sound.length - 1));
            assertRefused(file, () -> rig.reader().verify());
            for (int bit : new int[] {0, sound.length * 4, sound.length * 8 - 1}) {
                Files.write(file, flipped(sound, bit));
                assertRefused(file, () -> rig.start(rig.rocks(0, NEVER), 1, TABLE));
                assertRefused(file, () -> rig.start(rig.heap(NEVER), 2, TABLE));
            }
            Files.write(file, sound);
        }
        rig.start(rig.rocks(0, NEVER), 1, TABLE);
        assertThat(rig.get(TABLE, 0, 1)).isEqualTo(10);
    }

    @Test
    void aSoundFileUnderAnotherNameIsRefused() throws IOException {
        baseAndLog();
        List<Path> log = files("checkpoint");

        Files.copy(log.get(0), log.get(1), StandardCopyOption.REPLACE_EXISTING);

        assertRefused(log.get(1), () -> rig.reader().verify());
    }

    @Test
    void aBaseSharesTheTableFilesOfTheOneBeforeAcrossARestart() {
        rig.start(rig.rocks(1 << 20, NEVER), 1, TABLE);
        rig.put(TABLE, 0, 1, 10L);
        rig.commitBase();
        List<StoredFile> first = tableFiles();

        rig.start(rig.rocks(1 << 20, NEVER), 1, TABLE);
        rig.put(TABLE, 0, 2, 20L);
        rig.commitBase();

        assertThat(first).hasSize(1);
        assertThat(tableFiles()).hasSize(2).containsAll(first);
        assertThat(files("sst")).hasSize(2);
    }

    @Test
    void commitsGoOnWhileABaseIsBeingSavedAndDoNotDependOnIt() {
        rig.start(rig.rocks(0, 0), 1, TABLE);
        for (long key = 0; key < 5; key++) {
            rig.put(TABLE, 0, key, key);
            rig.commit();
        }
        rig.saveBase();

        assertThat(rig.baseFiles()).isEmpty();
        rig.start(rig.rocks(0, 0), 1, TABLE);
        assertThat(LongStream.range(0, 5).mapToObj(key -> rig.get(TABLE, 0, key)))
                .containsExactly(0L, 1L, 2L, 3L, 4L);
    }

    @Test
    void theFilesOfABaseThatNoCommitNamesYetSurviveASweep() {
        rig.start(rig.rocks(0, NEVER), 1, TABLE);
        rig.put(TABLE, 0, 1, 10L);
        rig.writer().requestBase();
        rig.commit();
        rig.commitWithoutTidying();
        rig.saveBase();

        rig.writer().deleteUnneeded();
        rig.commit();

        assertThat(tableFiles()).hasSize(1);
        rig.start(rig.rocks(0, NEVER), 1, TABLE);
        assertThat(rig.get(TABLE, 0, 1)).isEqualTo(10);
    }

    @Test
    void aZombieThatTidiesLateDeletesNothingThatItsSuccessorNeeds() {
        rig.start(rig.rocks(0, NEVER), 1, TABLE);
        rig.put(TABLE, 0, 1, 10L);
        rig.writer().requestBase();
        rig.commit();
        rig.saveBase();
        rig.commitWithoutTidying();
        CheckpointWriter zombie = rig.writer();
        rig.start(rig.rocks(0, NEVER), 1, TABLE);
        rig.put(TABLE, 0, 2, 20L);
        rig.commitBase();

        zombie.deleteUnneeded();

        rig.start(rig.heap(NEVER), 3, TABLE);
        assertThat(List.of(rig.get(TABLE, 0, 1), rig.get(TABLE, 0, 2))).containsExactly(10L, 20L);
    }

    @ParameterizedTest
    @EnumSource
    void theStoreDoesNotGrowWithTheNumberOfCheckpoints(StateSettings.Backend backend) throws IOException {
        long fourFiles = 256 << 10;
        rig.start(backend == StateSettings.Backend.HEAP ? rig.heap(fourFiles) : rig.rocks(0, fourFiles), 1, TABLE);
        for (long round = 0; round < 40; round++) {
            rig.put(TABLE, 0, 1, round);
            rig.commit();
            rig.saveBase();

            assertThat(files("checkpoint")).hasSizeLessThan(8);
            assertThat(files("base")).hasSizeLessThan(3);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aCheckpointHoldsOnlyWhatChangedAndStillExists(StateSettings.Backend backend) {
        rig.start(backend == StateSettings.Backend.HEAP ? rig.heap(NEVER) : rig.rocks(1 << 20, NEVER), 1, TABLE);
        LongStream.range(0, 1000).forEach(key -> rig.put(TABLE, 0, key, key));
        rig.commit();

        LongStream.range(0, 1000).forEach(value -> rig.put(TABLE, 0, 7, value));
        rig.get(TABLE, 0, 8);
        rig.put(TABLE, 0, 5000, 1L);
        rig.task(0).table(TABLE).remove(0, 5000L, KEYS.hash(5000L));
        rig.put(TABLE, 1, 1, 1L);
        rig.task(0).table(TABLE).drop(1);

        ByteWriter key = new ByteWriter();
        ByteWriter value = new ByteWriter();
        KEYS.write(7L, key);
        TABLE.values().write(999L, value);
        SectionWriter expected = new SectionWriter(Rig.STEP, "t", 0, KeyGroups.COUNT);
        expected.put(0, KEYS.hash(7L), key, value);
        assertThat(rig.task(0).snapshot(false)).usingRecursiveComparison().isEqualTo(expected.take());
    }

    private void baseAndLog() {
        rig.start(rig.rocks(0, NEVER), 1, TABLE);
        rig.put(TABLE, 0, 1, 10L);
        rig.commitBase();
        for (long key = 2; key <= 3; key++) {
            rig.put(TABLE, 0, key, key * 10);
            rig.commit();
        }
        rig.close();
    }

    private List<StoredFile> tableFiles() {
        return rig.baseFiles().stream()
                .filter(file -> file.name().endsWith(".sst"))
                .toList();
    }

    private List<Path> files(String kind) {
        return Stream.of(rig.storeDirectory.toFile().list())
                .filter(name -> name.endsWith("." + kind))
                .sorted()
                .map(rig.storeDirectory::resolve)
                .toList();
    }

    private static void truncate(Path file, long length) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.truncate(length);
        }
    }

    private static byte[] flipped(byte[] bytes, int bit) {
        byte[] copy = bytes.clone();
        copy[bit / 8] ^= (byte) (1 << (bit % 8));
        return copy;
    }

    private static void assertRefused(Path file, Runnable reading) {
        assertThatThrownBy(reading::run)
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("'" + file.getFileName() + "'");
    }
}
