package dev.millrace.runtime.internal.cli;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.Chain;
import dev.millrace.api.Layer;
import dev.millrace.api.Pipeline;
import dev.millrace.api.Source;
import dev.millrace.api.Topic;
import dev.millrace.formats.Json;
import dev.millrace.options.Arguments;
import dev.millrace.options.Invocation;
import dev.millrace.options.StopSignal;
import dev.millrace.protocol.Refusal;
import dev.millrace.runtime.internal.Environment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplayEndsTest {
    record Tick(long at) {}

    private static final Pipeline COPY = Pipeline.of(
            "copy",
            "Copies.",
            params -> Chain.of(
                    "copier",
                    Layer.of(
                            "copy",
                            in -> in.read(Source.ofMillis("in", Json.of(Tick.class), Tick::at, Duration.ZERO))
                                    .writeTo(Topic.of("out", Tick.class)))));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            diff                                   | Give either --as REPLAY, or --topic
            diff --as fix --topic a --with b       | Give either --as REPLAY, or --topic
            diff --with b                          | --topic TOPIC is required
            diff --topic a --topic c --with b      | Two different values are given for --topic
            diff --topic a --with b/c              | --with is wrong
            diff --as fix --samples 1001           | from 0 to 1000
            diff --as ../copier                    | --as is wrong
            promote                                | --as REPLAY is required
            promote --as fix                       | has no replay 'fix'
            promote --as fix --spill-dir no/where  | not a writable directory
            status --as fix                        | has no replay 'fix'
            state --as fix                         | has no replay 'fix'
            tail --topic in --from earliest        | --from does not choose what is printed. Use --last
            dead-letters --until end               | --until does not choose what is printed. Use --since
            dead-letters --since 1772323200        | or epoch milliseconds
            discard --as ..                        | --as is wrong
            discard --as commits                   | --as cannot be 'commits'
            """)
    void aMistakeIsRefusedBeforeABrokerIsAsked(String line, String message, @TempDir Path store) {
        List<String> words = new ArrayList<>(List.of(line.split(" ")));
        words.addAll(List.of("--bootstrap-servers", "unused:1", "--checkpoint-dir", store.toString()));
        Arguments<Command> arguments = Commands.parse(List.of(COPY), false, words.toArray(String[]::new));
        Host host = new Host(ReplayEndsTest::withoutKafka, new StopSignal(), System.out, System.err);

        assertThatThrownBy(() -> arguments.command().run(new Invocation(arguments, Map.of(), warning -> {}), host))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(message);
    }

    private static Environment withoutKafka(Environment real) {
        return new Environment(real.clock(), real.threads(), null, real.store(), real.ids());
    }
}
