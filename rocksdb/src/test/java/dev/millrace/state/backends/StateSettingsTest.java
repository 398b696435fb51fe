package dev.millrace.state.backends;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.protocol.Refusal;
import dev.millrace.state.backends.StateSettings.Backend;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateSettingsTest {
    @Test
    void aWorkDirectoryThatCannotBeMadeIsRefusedAndTheCheckMakesNothing(@TempDir Path root) throws IOException {
        Path file = Files.createFile(root.resolve("file"));

        StateSettings.of(Backend.ROCKSDB, root.resolve("new/work"), 8 << 20).requireUsable();
        StateSettings.of(Backend.HEAP, file.resolve("work"), 8 << 20).requireUsable();

        assertThat(root.resolve("new")).doesNotExist();
        assertThatThrownBy(StateSettings.of(Backend.ROCKSDB, file.resolve("name/work"), 8 << 20)::requireUsable)
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll(file + " is no directory", "--state-dir");
    }
}
