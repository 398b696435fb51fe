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
import dev.millrace.protocol.From;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Until;
import dev.millrace.runtime.internal.Restarts;
import dev.millrace.runtime.internal.Settings;
import dev.millrace.source.ReadSettings;
import dev.millrace.state.backends.StateSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobTest {
    private static final String REQUIRED = "run copy --bootstrap-servers b:1 --checkpoint-dir d ";

    record Tick(long at) {}

    private static final Pipeline COPY = Pipeline.of(
            "copy",
            "Copies 100% of ${HOME}.",
            params -> Chain.of(
                    "copier",
                    Layer.of(
                            "copy",
                            in -> in.read(Source.ofMillis(
                                            params.topic("in", "a"), Json.of(Tick.class), Tick::at, Duration.ZERO))
                                    .writeTo(Topic.of(params.topic("out-topic", "b"), Tick.class)))));
    private static final Pipeline BROKEN = Pipeline.of("broken", "Writes nothing.", params -> Chain.of("broken"));

    private final List<String> warnings = new ArrayList<>();

    @Test
    void twoOptionsAreEnough() {
        Job job = job(REQUIRED, Map.of());

        assertThat(job.settings())
                .isEqualTo(new Settings(
                        "copier",
                        Duration.ofMillis(100),
                        Duration.ofSeconds(60),
                        Math.min(128, Runtime.getRuntime().availableProcessors()),
                        new ReadSettings(new From.Earliest(), Until.STOPPED, Duration.ofMinutes(1), false),
                        10,
                        Duration.ofSeconds(15),
                        StateSettings.of(StateSettings.Backend.HEAP, Path.of("d", "copier", "work"), 512 << 20)));
        assertThat(job.store().location())
                .isEqualTo(Path.of("d", "copier").toAbsolutePath().toString());
    }

    @Test
    void everyOptionReachesTheSettings() {
        Job job = job(
                "run --accept-gaps copy --bootstrap-servers b:1,[::1]:2 --checkpoint-dir d --name n --checkpoint-interval=1s"
                        + " --transaction-timeout 10s --parallelism 128 --from 1970-01-01T08:00:01+08:00"
                        + " --until caught-up --idle-timeout 2h --max-restarts 0 --connect-timeout 3s --param in=x"
                        + " --param out-topic=y --kafka client.rack=a=b,c --state rocksdb --state-dir s --state-memory 3Gi",
                Map.of());

        assertThat(job.settings())
                .isEqualTo(new Settings(
                        "n",
                        Duration.ofSeconds(1),
                        Duration.ofSeconds(10),
                        128,
                        new ReadSettings(new From.Timestamp(1_000), Until.CAUGHT_UP, Duration.ofHours(2), true),
                        0,
                        Duration.ofSeconds(3),
                        StateSettings.of(StateSettings.Backend.ROCKSDB, Path.of("s", "n", "work"), 3L << 30)));
        assertThat(job.graph().sources().get(0).topic()).isEqualTo("x");
        assertThat(job.graph().outputs().get(0).name()).isEqualTo("y");
        assertThat(kafka(job)).containsEntry("client.rack", "a=b,c").containsEntry("bootstrap.servers", "b:1,[::1]:2");
    }

    @Test
    void flagsBeatVariablesWhichBeatTheFile(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("f"), """
                name=file
                parallelism=3
                max-restarts=3
                accept-gaps=true
                param.in=file
                param.out-topic=file
                kafka.client.rack=file
                kafka.sasl.jaas.config=file
                """);
        var variables = Map.of(
                "MILLRACE_CONFIG", file.toString(),
                "MILLRACE_NAME", "variable",
                "MILLRACE_PARALLELISM", "2",
                "MILLRACE_MAX_RESTARTS", "",
                "MILLRACE_PARAM_IN", "variable",
                "MILLRACE_PARAM_OUT_TOPIC", "variable",
                "MILLRACE_KAFKA_SASL_JAAS_CONFIG", "variable");

        Job job = job(REQUIRED + "--name flag --param in=flag", variables);

        assertThat(job.settings().name()).isEqualTo("flag");
        assertThat(job.settings().parallelism()).isEqualTo(2);
        assertThat(job.settings().restarts()).isEqualTo(Restarts.upTo(3));
        assertThat(job.settings().read().acceptGaps()).isTrue();
        assertThat(job.graph().sources().get(0).topic()).isEqualTo("flag");
        assertThat(job.graph().outputs().get(0).name()).isEqualTo("variable");
        assertThat(kafka(job)).containsEntry("client.rack", "file").containsEntry("sasl.jaas.config", "variable");
    }

    @Test
    void aWrongVariableIsNamed() {
        job(REQUIRED, Map.of("MILLRACE_PORT", "hunter2", "OTHER", "x"));

        assertThat(warnings).containsExactly("The variable MILLRACE_PORT is not an option, and is ignored.");
        assertThatThrownBy(() -> job(REQUIRED, Map.of("MILLRACE_ACCEPT_GAPS", "yes")))
                .hasMessage("MILLRACE_ACCEPT_GAPS is 'yes', but must be true or false.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            --parallelism 0 | --parallelism is '0', but must be a whole number from 1 to 128
            --parallelism 129 | from 1 to 128
            --max-restarts 99999999999 | --max-restarts is
            --checkpoint-interval 5 | a whole number and ms
            --checkpoint-interval 0s | at least 1ms
            --checkpoint-interval 1m | --checkpoint-interval (1m) must be below --transaction-timeout (60s)
            --transaction-timeout 25d | at most 24d
            --state disk | --state is 'disk', but must be heap or rocksdb
            --state-memory 512 | --state-memory is '512', but must be a whole number and m or g
            --state-memory 1.5g | --state-memory is '1.5g', but must be a whole number and m or g
            --state-memory 7MB | --state-memory is '7MB', but must be at least 8m
            --until never | stopped or caught-up or end
            --from 2026-03-01T00:00 | with its offset
            --from 1969-12-31T23:59:59.999Z | 1970 or later
            --name ../x | --name is wrong
            --name a --name b | Two different values are given for --name
            --name | --name needs a value
            --name --until end | --name needs a value
            --nmae x | There is no option --nmae
            extra | Argument 7
            --param in | --param takes NAME=VALUE
            --param inn=x | There is no parameter 'inn'
            --kafka producer.acks=1 | 'producer.acks' cannot be set
            --config ~/x | only a shell
            --config nowhere.properties | nowhere.properties: there is no such file
            """)
    void aBadOptionIsRefusedByName(String options, String message) {
        assertThatThrownBy(() -> job(REQUIRED + options, Map.of()))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            copy | There is no command 'copy'. The form is 'COMMAND PIPELINE [OPTIONS]'
            run | Name a pipeline after 'run'. This jar has copy, broken.
            run cpy | There is no pipeline 'cpy'
            run copy --checkpoint-dir d | --bootstrap-servers HOST:PORT is required
            run copy --bootstrap-servers b:1 | --checkpoint-dir DIR is required
            run copy --bootstrap-servers localhost | must be HOST:PORT
            run copy --bootstrap-servers b:65536 | must be HOST:PORT
            run broken --bootstrap-servers b:1 --checkpoint-dir d | Cannot build 'broken' (at JobTest.java:
            """)
    void aBadCommandIsRefused(String command, String message) {
        assertThatThrownBy(() -> job(command, Map.of()))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                REQUIRED + "--kafka hunter2",
                REQUIRED + "--kafka =hunter2",
                REQUIRED + "--kafka ssl.key.password hunter2",
                REQUIRED + "--kafka ssl.key.password --hunter",
                REQUIRED + "--kafka sasl.jaas.config=Module required password=hunter2;",
                REQUIRED + "--kafka ssl.key.password=a -hunter2",
                REQUIRED + "--kafka ssl.key.password=hunter1 --kafka ssl.key.password=hunter2",
                REQUIRED + "--kafka transactional.id=hunter2",
                REQUIRED + "--kafak ssl.key.password=hunter2",
                REQUIRED + "--kafak=ssl.key.password=hunter2",
                REQUIRED + "--kafka.ssl.key.password=hunter2",
                REQUIRED + "-Dssl.key.password=hunter2",
                REQUIRED + "--name --kafka=ssl.key.password=hunter2",
                REQUIRED + "--name --kafak=ssl.key.password=hunter2",
                REQUIRED + "--accept-gaps=ssl.key.password=hunter2",
                REQUIRED + "--kafka ssl.key.password=a --hunter2",
                REQUIRED + "-kafka=ssl.key.password=hunter2",
                "ssl.key.password=hunter2 run copy",
                REQUIRED + "-- --kafka ssl.key.password=hunter2",
                "run --kafka ssl.key.password=a hunter2",
                "--kafka ssl.key.password=a hunter2 run copy"
            })
    void noMistakeShowsAKafkaValue(String command) {
        assertThatThrownBy(() -> job(command, Map.of()))
                .isInstanceOf(Refusal.class)
                .hasNoCause()
                .hasMessageNotContaining("hunter");
    }

    @Test
    void valuesAreNeverExpanded(@TempDir Path directory) throws IOException {
        String atFile = "@" + Files.writeString(directory.resolve("f"), "expanded");
        String password = "\"${sys:user.name} %s \\n\"";
        String[] args = {
            "run", "--bootstrap-servers", "b:1", "--checkpoint-dir", atFile, "--kafka", "ssl.key.password=" + password
        };

        Job job = Job.of(new Invocation(Commands.parse(List.of(COPY), false, args), Map.of(), warnings::add));

        assertThat(job.store().location())
                .isEqualTo(Path.of(atFile, "copier").toAbsolutePath().toString());
        assertThat(kafka(job)).containsEntry("ssl.key.password", password);
    }

    @Test
    void nothingIsServedOrMeteredWithoutAPort() {
        try (Watch watch = watch(REQUIRED + "--http-address 127.0.0.1")) {
            assertThat(watch.serving()).isNull();
            assertThat(watch.monitor().isOn()).isFalse();
        }
    }

    @Test
    void anUnfitPortIsRefusedByName() {
        assertThatThrownBy(() -> watch(REQUIRED + "--http-port 65536"))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll("--http-port", "from 0 to 65535");
    }

    private Watch watch(String command) {
        Invocation invocation =
                new Invocation(Commands.parse(List.of(COPY), true, command.split(" ")), Map.of(), warnings::add);
        Job job = Job.of(invocation);
        return Watch.open(invocation.values(), job.graph(), job.settings(), null, System.err);
    }

    private Job job(String command, Map<String, String> variables) {
        return Job.of(new Invocation(
                Commands.parse(List.of(COPY, BROKEN), true, command.split(" ")), variables, warnings::add));
    }

    private static Map<String, Object> kafka(Job job) {
        return job.clients().forClient("consumer", Map.of());
    }
}
