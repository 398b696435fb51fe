package dev.millrace.flink.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.core.execution.SavepointFormatType;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A savepoint of each release must open on Flink. The bytes within its tables are the local engine's, and frozen there. */
class GoldenSavepointTest {
    private static final Path GOLDEN = Path.of("src/test/golden");
    private static final String METADATA = "_metadata";

    /** Stands for the input's id, which each broker chooses anew, and is as long. */
    private static final String INPUT_ID = "the-id-of-the-input---";

    @AutoClose
    final Rig rig = new Rig();

    static List<Path> releases() throws IOException {
        try (Stream<Path> releases = Files.list(GOLDEN)) {
            return releases.toList();
        }
    }

    @BeforeEach
    void sendWhatTheSavepointHasRead() {
        rig.create("in", 2);
        Sales.send(rig, "in", 0, 1, 2, 25);
        Sales.send(rig, "in", 1, 3);
    }

    @ParameterizedTest
    @MethodSource("releases")
    void offsetsWatermarksAndWindowsCarryOn(Path release) throws IOException {
        Path savepoint = rig.directory.resolve("savepoint");
        copy(release, INPUT_ID, savepoint, inputId());
        Sales.send(rig, "in", 0, 4);
        Sales.send(rig, "in", 1, 5);

        rig.start(
                        Sales.counts(10),
                        "--until=end",
                        "--parallelism=3",
                        "--flink=execution.state-recovery.path=" + savepoint)
                .awaitEnd();

        assertThat(Sales.rows(rig)).containsExactlyInAnyOrder("a@0=4", "a@20=1");
        assertThat(rig.read(rig.name + ".dead-letters")).hasSize(1);
    }

    @Test
    @EnabledIfSystemProperty(named = "golden", matches = ".+")
    void write() throws IOException {
        Path release = GOLDEN.resolve(System.getProperty("golden"));
        assertThat(release).doesNotExist();
        Rig.Job job = rig.start(Sales.counts(10));
        job.awaitRead(List.of("in"));

        String savepoint = job.client
                .stopWithSavepoint(false, rig.directory.toString(), SavepointFormatType.CANONICAL)
                .join();

        copy(Path.of(URI.create(savepoint)), inputId(), release, INPUT_ID);
    }

    private String inputId() {
        return rig.cluster.describe(List.of("in")).get("in").id();
    }

    /** So small a savepoint is one file, which has no checksum. */
    private static void copy(Path from, String oldId, Path to, String newId) throws IOException {
        String bytes = Files.readString(from.resolve(METADATA), ISO_8859_1);
        assertThat(bytes).contains(oldId);
        assertThat(newId).hasSameSizeAs(oldId);
        Files.writeString(Files.createDirectories(to).resolve(METADATA), bytes.replace(oldId, newId), ISO_8859_1);
    }
}
