package dev.millrace.examples.crash;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.examples.JobProcess;
import java.io.IOException;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The six workloads from the Flink jar, against their models and against the local engine. */
@ExtendWith(Scenario.Resolver.class)
@Tag("long")
class FlinkKillsIT {
    private static final int RECORDS = 6_000;

    @ParameterizedTest(name = "{0} on {1}, unaligned {2}")
    @CsvSource({
        "clean, heap, false",
        "tumble, rocksdb, true",
        "slide, heap, true",
        "session, rocksdb, false",
        "join, heap, false",
        "join, rocksdb, true",
        "dedup, rocksdb, false"
    })
    void outputIsThatOfTheLocalEngineAcrossAKillAStopAndRescales(
            String workload, String state, boolean unaligned, Scenario scenario) throws IOException {
        WorkloadModel model = createInputs(workload, scenario);
        Iterator<WorkloadModel.Input> inputs = model.inputs.iterator();
        scenario.option("--state", state);
        scenario.option("--flink", "execution.checkpointing.unaligned.enabled=" + unaligned);

        WorkloadKillsIT.send(inputs, 1500, scenario);
        try (JobProcess job = start("run", workload, 2, scenario)) {
            awaitCheckpointed(job, 1500, scenario);
            WorkloadKillsIT.send(inputs, 500, scenario);
        }
        WorkloadKillsIT.send(inputs, 1500, scenario);
        try (JobProcess job = start("run", workload, 3, scenario)) {
            awaitCheckpointed(job, 3500, scenario);
            WorkloadKillsIT.send(inputs, 500, scenario);
            job.signal("TERM");
            assertThat(job.awaitExit()).as(job.output()).isZero();
        }
        assertThat(scenario.settled(scenario.out)).isNotEmpty();
        WorkloadKillsIT.send(inputs, RECORDS, scenario);
        assertEnds(start("run", workload, 1, scenario, "--until=end"));

        WorkloadKillsIT.assertExact(model, scenario);
        List<String> local = WorkloadKillsIT.command("run", workload, scenario);
        local.addAll(List.of(
                "--bootstrap-servers=" + scenario.broker.kafka.bootstrapServers(),
                "--name=" + scenario.name,
                "--checkpoint-dir=" + scenario.store().getParent()));
        try (JobProcess refused = JobProcess.start(local)) {
            assertThat(refused.awaitExit()).isEqualTo(2);
            assertThat(refused.output()).contains("holds the checkpoints of a Flink job");
        }
        assertEnds(startLocal(workload, scenario, "--as=local"));
        // Which copy of a repeated event passes dedup, and so its origin, depends on timing on either engine.
        assertSame(scenario, "local", !workload.equals("dedup"), scenario.out, scenario.deadLetters);
    }

    @Test
    void aReplayFromOffsetsWithholdsWhatTheLocalEngineDoes(Scenario scenario) throws IOException {
        WorkloadKillsIT.send(createInputs("tumble", scenario).inputs.iterator(), RECORDS, scenario);
        String offsets = "--from-offsets=%1$s:0=700,%1$s:1=500".formatted(scenario.in);

        assertEnds(start("replay", "tumble", 2, scenario, "--as=flink", offsets, "--until=end"));
        assertEnds(start("replay", "tumble", 2, scenario, "--as=flink", offsets, "--until=end"));
        assertEnds(startLocal("tumble", scenario, "--as=local", offsets));

        assertSame(scenario, "local", true, scenario.out + ".flink", scenario.name + ".flink.dead-letters");
    }

    private static WorkloadModel createInputs(String workload, Scenario scenario) {
        scenario.broker.kafka.createTopic(scenario.in, WorkloadModel.PARTITIONS);
        scenario.broker.kafka.createTopic(WorkloadKillsIT.right(scenario), WorkloadModel.PARTITIONS);
        return new WorkloadModel(workload, 1, RECORDS);
    }

    private static JobProcess start(String word, String workload, int parallelism, Scenario scenario, String... more) {
        scenario.option("--parallelism", Integer.toString(parallelism));
        List<String> command = WorkloadKillsIT.command(word, workload, scenario);
        command.addAll(scenario.options());
        command.add("--checkpoint-interval=300ms");
        command.addAll(List.of(more));
        return JobProcess.startOnFlink(command);
    }

    private static JobProcess startLocal(String workload, Scenario scenario, String... more) {
        List<String> command = WorkloadKillsIT.command("replay", workload, scenario);
        command.addAll(
                List.of("--bootstrap-servers=" + scenario.broker.kafka.bootstrapServers(), "--name=" + scenario.name));
        command.addAll(List.of("--checkpoint-dir=" + scenario.directory.resolve("local"), "--until=end"));
        command.addAll(List.of(more));
        if (more.length == 1) {
            command.add("--from=earliest");
        }
        return JobProcess.start(command);
    }

    private static void awaitCheckpointed(JobProcess job, long records, Scenario scenario) {
        job.await(
                "a checkpoint held the input",
                () -> scenario.broker.groupOffsets(scenario.name).values().stream()
                                .mapToLong(offset -> offset)
                                .sum()
                        >= records);
    }

    private static void assertEnds(JobProcess started) {
        try (JobProcess job = started) {
            assertThat(job.awaitExit()).as(job.output()).isZero();
        }
    }

    private static void assertSame(Scenario scenario, String replay, boolean withHeaders, String rows, String letters) {
        assertThat(whole(scenario.settled(rows), withHeaders))
                .isNotEmpty()
                .isEqualTo(whole(scenario.settled(scenario.out + "." + replay), withHeaders));
        assertThat(whole(scenario.settled(letters), true))
                .isEqualTo(whole(scenario.settled(scenario.name + "." + replay + ".dead-letters"), true));
    }

    private static List<String> whole(List<ConsumerRecord<byte[], byte[]>> records, boolean withHeaders) {
        return records.stream()
                .map(record -> "%d %s %s %s"
                        .formatted(
                                record.partition(),
                                record.key() == null ? null : new String(record.key(), UTF_8),
                                new String(record.value(), UTF_8),
                                Stream.of(record.headers().toArray())
                                        .filter(header -> withHeaders)
                                        .map(header -> header.key() + "="
                                                + HexFormat.of().formatHex(header.value()))
                                        .toList()))
                .sorted()
                .toList();
    }
}
