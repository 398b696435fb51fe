package dev.millrace.runtime.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.options.ConfigFile;
import dev.millrace.options.Option;
import dev.millrace.options.Values;
import dev.millrace.protocol.Refusal;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigFileTest {
    private static final String CLEAN =
            "checkpoint-dir=/数据/my dir\nkafka.sasl.jaas.config=Module required password=\"a #b\";\n";

    @TempDir
    Path directory;

    static Stream<String> sameFile() {
        return Stream.of(
                CLEAN,
                CLEAN.strip(),
                "\uFEFF" + CLEAN.replace("\n", "\r\n"),
                CLEAN.replace("\n", "\r"),
                CLEAN.replace("\n", " \t\n\n  ").replace("dir=", "dir = "),
                CLEAN.replace("dir=", "dir: "),
                "# 注释 C:\\users \\\n! too\n" + CLEAN,
                CLEAN + CLEAN,
                CLEAN.replace("数", "\\u6570"),
                CLEAN.replace("required ", "required \\ \r\n    "));
    }

    @ParameterizedTest
    @MethodSource("sameFile")
    void howAFileWasSavedDoesNotMatter(String text) throws IOException {
        Values values = read(text.getBytes(UTF_8));

        assertThat(values.get(Option.CHECKPOINT_DIR).text()).isEqualTo("/数据/my dir");
        assertThat(values.under(Values.KAFKA))
                .isEqualTo(Map.of("sasl.jaas.config", "Module required password=\"a #b\";"));
    }

    @Test
    void escapesAreThoseOfProperties() throws IOException {
        Values values = read("checkpoint-dir=C\\:\\\\new \\#1\\\\\nname=n".getBytes(UTF_8));

        assertThat(values.get(Option.CHECKPOINT_DIR).text()).isEqualTo("C:\\new #1\\");
        assertThat(values.get(Option.NAME).text()).isEqualTo("n");
    }

    static Stream<List<String>> mistakes() {
        return Stream.of(
                List.of("checkpoint-dir=C:\\data\\new", "single backslash"),
                List.of("checkpoint-dir=C:\\users", "single backslash"),
                List.of("checkpoint-dir=D:\\\nuntil=end", "single backslash"),
                List.of("kafka.ssl.key.password=hunter\\2", "single backslash"),
                List.of("checkpoint-dir=/data # big disk", "# after its value"),
                List.of("checkpoint-dir=\"/data\"", "quotes"),
                List.of("name=other", "Two different values are given for 'name' on line 1"),
                List.of("paralelism=2", "unknown key 'paralelism'"),
                List.of("--until=end", "unknown key '--until'"),
                List.of("ssl.key.password=hunter2", "unknown key 'ssl.key.password'"),
                List.of("hunter", "not KEY=VALUE"),
                List.of("hunter==", "not KEY=VALUE"),
                List.of("kafka.ssl.key.password＝hunter2", "not KEY=VALUE"),
                List.of("kafka.ssl.key.password\"hunter2\"", "not KEY=VALUE"),
                List.of("config=other", "another file"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void whatWouldBeMisreadIsRefusedByLineWithoutItsValue(List<String> mistake) {
        assertThatThrownBy(() -> read(("name=n\n\n" + mistake.get(0)).getBytes(UTF_8)))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("ine 3 of " + directory)
                .hasMessageContaining(mistake.get(1))
                .hasMessageNotContaining("hunter");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16", "UTF-16LE", "GBK"})
    void anotherEncodingIsNamed(String charset) {
        assertThatThrownBy(() -> read(CLEAN.getBytes(Charset.forName(charset))))
                .hasMessageContaining("Save it as UTF-8");
    }

    @Test
    void aHugeFileIsRefused() {
        assertThatThrownBy(() -> read("\n".repeat((1 << 20) + 1).getBytes(UTF_8)))
                .hasMessageContaining("1 MiB");
    }

    private Values read(byte[] bytes) throws IOException {
        return ConfigFile.read(Files.write(directory.resolve("job.properties"), bytes));
    }
}
