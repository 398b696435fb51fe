package dev.millrace.runtime.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.Chain;
import dev.millrace.api.Layer;
import dev.millrace.api.Pipeline;
import dev.millrace.api.Source;
import dev.millrace.api.Topic;
import dev.millrace.formats.Json;
import dev.millrace.options.Invocation;
import dev.millrace.options.StopSignal;
import dev.millrace.protocol.Refusal;
import dev.millrace.runtime.internal.inspect.topics.CommandWords;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the commands that only look do before they need a broker. */
class InspectionTest {
    record Tick(long at) {}

    private static final Pipeline PIPELINE = Pipeline.of("p", "Copies.", params -> {
        var in = Source.ofMillis(
                params.topic("in", "in"), Json.of(Tick.class), Tick::at, params.duration("disorder", Duration.ZERO));
        var unused = params.text("token", "");
        return Chain.of("copy", Layer.of("ods", layer -> layer.read(in).writeTo(Topic.of("out", Tick.class))));
    });

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    @Test
    void describeNeedsNoOption() {
        assertThat(run("describe p --json")).isZero();

        assertThat(out.toString(StandardCharsets.UTF_8))
                .startsWith("{\"chain\":\"copy\"")
                .contains("\"topic\":\"out\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            describe p --json --mermaid         | either --mermaid or --json
            status p                            | --bootstrap-servers HOST:PORT is required
            state p --key 1                     | need a --step
            state p --step s --limit 0          | from 1 to 10000
            tail p                              | topics are: copy.commits, copy.dead-letters, in, out.
            tail p --topic other                | has no topic 'other'
            tail p --topic out --last 10001     | from 0 to 10000
            tail p --topic out                  | --bootstrap-servers HOST:PORT is required
            dead-letters p --reason tardy       | decode or late
            dead-letters p --since yesterday    | a time with its offset
            dead-letters p --limit 5            | --limit needs --list
            dead-letters p --as ../other        | cannot name a chain
            """)
    void aMistakeIsNamed(String command, String message) {
        assertThatThrownBy(() -> run(command)).isInstanceOf(Refusal.class).hasMessageContaining(message);
    }

    @Test
    void theReplayCommandRepeatsTheFlagsThatCannotHoldASecretAndNamesTheRest() {
        Invocation invocation = invocation(
                "dead-letters p --bootstrap-servers b:1 --checkpoint-dir s3://me:hunter2@bucket --state rocksdb"
                        + " --until end --param in=ticks --param disorder=5s --param token=hunter2"
                        + " --kafka ssl.key.password=hunter2",
                Map.of("MILLRACE_STATE_DIR", "/from/a/variable"));

        CommandWords command = ReplayWords.of(invocation, "live");

        assertThat(String.join(" ", command.words().subList(3, command.words().size())))
                .isEqualTo("replay p --name live --bootstrap-servers b:1 --state rocksdb --param disorder=5s"
                        + " --param in=ticks");
        assertThat(command.omitted()).containsExactly("--checkpoint-dir", "--param token", "--kafka ssl.key.password");
    }

    private int run(String command) {
        var stream = new PrintStream(out, true, StandardCharsets.UTF_8);
        return Commands.ALL.stream()
                .filter(one -> one.word().equals(command.split(" ", 2)[0]))
                .findAny()
                .orElseThrow()
                .run(
                        invocation(command, Map.of()),
                        new Host(UnaryOperator.identity(), new StopSignal(), stream, stream));
    }

    private static Invocation invocation(String command, Map<String, String> variables) {
        return new Invocation(
                Commands.parse(List.of(PIPELINE), true, command.split(" ", -1)), variables, warning -> {});
    }
}
