package dev.millrace.examples.crash;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.millrace.examples.SeaweedFs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands {@code savepoint} and {@code reset}, and {@code run --from-savepoint}, as an operator types them. */
@Tag("long")
@ExtendWith(Scenario.Resolver.class)
class SavepointIT {
    private final Scenario scenario;

    /** The options that say where the checkpoints are. */
    private List<String> store;

    SavepointIT(Scenario scenario) {
        this.scenario = scenario;
        store = List.of("--checkpoint-dir", scenario.store().getParent().toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"heap", "rocksdb"})
    void oneOfABusyChainIsMovedAsAFolderAndANewNameCarriesOnFromIt(String backend) throws IOException {
        TaxiRun taxi = new TaxiRun(scenario);
        scenario.option("--state", backend);
        JsonNode saved = saveWhileBusy(taxi);
        assertThat(command("savepoint", "taxi", "--list").assertExit(0))
                .contains("busy ", saved.get("committed").asText());

        Path elsewhere = scenario.directory.resolve("elsewhere");
        Path folder = Files.createDirectories(elsewhere.resolve("old/savepoints"));
        Files.move(Path.of(saved.get("location").asText()), folder.resolve("moved"));
        Utils.delete(scenario.store().toFile());
        store = List.of("--checkpoint-dir", elsewhere.toString());

        assertCarriesOn(taxi, saved, "old/moved");
    }

    @Test
    void oneCanBeTakenOfABusyChainOnS3() throws IOException {
        try (SeaweedFs server = SeaweedFs.start()) {
            scenario.jvmOption("-Daws.accessKeyId=" + SeaweedFs.KEY);
            scenario.jvmOption("-Daws.secretAccessKey=" + server.secret);
            scenario.jvmOption("-Daws.disableEc2Metadata=true");
            store = with(
                    List.of("--checkpoint-dir", "s3://" + SeaweedFs.BUCKET + "/prod", "--s3-path-style"),
                    "--s3-endpoint",
                    server.endpoint().toString(),
                    "--s3-region",
                    SeaweedFs.REGION,
                    "--state-dir",
                    scenario.directory.toString());
            TaxiRun taxi = new TaxiRun(scenario);

            assertCarriesOn(taxi, saveWhileBusy(taxi), scenario.name + "/busy");
        }
    }

    @Test
    void resetSaysWhatItWillDoAndIsTheWayOutOfALostStoreAndBackToASavepoint() throws IOException {
        Notes notes = new Notes(scenario, 1);
        List<String> ids = new ArrayList<>(notes.sendPlain(0, 30));
        notes.start("--until", "caught-up").assertExit(0);
        Utils.delete(scenario.store().toFile());
        ids.addAll(notes.sendPlain(0, 10));

        command("reset", "obey", "--yes").assertRefused("Say where to go on");
        command("reset", "obey", "--from", "earliest")
                .assertRefused(
                        "missing or damaged",
                        "partition 0, offset 0 (at least 30 offsets are read again)",
                        "duplicates",
                        "Nothing was changed");
        assertThat(scenario.store()).doesNotExist();
        assertThat(command("reset", "obey", "--to-group-offsets", "--yes").assertExit(0))
                .contains("partition 0, offset 30\n");
        notes.start("--until", "caught-up").assertExit(0);
        notes.assertCopied(ids);

        command("savepoint", "obey", "--label", "good").assertExit(0);
        List<String> again = notes.sendPlain(0, 5);
        ids.addAll(again);
        Job running = notes.start();
        running.process().await("it caught up", () -> notes.copied().size() == ids.size());
        assertThat(command("reset", "obey", "--to-savepoint", "good", "--yes").assertExit(0))
                .contains("offset 40 (5 offsets are read again)");
        running.assertRefused("A newer instance has taken over");
        command("savepoint", "obey", "--delete", "good").assertExit(0);
        notes.start("--until", "caught-up").assertExit(0);

        ids.addAll(again);
        notes.assertCopied(ids);
        Job listing = command("savepoint", "obey", "--retained", "--json");
        listing.assertExit(0);
        assertThat(new ObjectMapper().readTree(listing.process().stdout()).findValuesAsText("offset"))
                .containsExactly("30");
    }

    /** Runs the chain to its end, and returns the savepoint that was taken on the way. */
    private JsonNode saveWhileBusy(TaxiRun taxi) throws IOException {
        Job live = taxi.awaitProgress(
                taxi.start(with(store, "--checkpoint-interval", "10ms").toArray(String[]::new)));
        Job saving = command("savepoint", "taxi", "--label", "busy", "--json");
        taxi.feedUntil(live, "the savepoint was taken", () -> !saving.process().isAlive());
        saving.assertExit(0);
        taxi.stopAndAssertExact(live);
        assertThat(live.resumptions()).hasSize(1);
        taxi.finishAndAssertExact(store.toArray(String[]::new));
        return new ObjectMapper().readTree(saving.process().stdout());
    }

    private void assertCarriesOn(TaxiRun taxi, JsonNode saved, String savepoint) {
        String next = scenario.name + ".next";
        List<String> run = with(List.of("run", "taxi", "--name", next, "--from-savepoint", savepoint));
        run.addAll(store);
        run.addAll(List.of("--idle-timeout", "1h", "--param", "in=" + scenario.in, "--connect-timeout", "2m"));
        run.addAll(List.of("--bootstrap-servers", scenario.broker.kafka.bootstrapServers()));
        // A template's layer is named after its topic.
        run.addAll(List.of("--rename-state", scenario.out + "/summary=" + next + ".dws/summary"));
        for (String layer : List.of("ods", "dwd", "dws")) {
            run.addAll(List.of("--param", layer + "=" + next + "." + layer));
        }
        assertThat(scenario.launch(with(run, "--until", "caught-up")).assertExit(0))
                .contains("starting from savepoint " + savepoint);
        assertThat(scenario.launch(with(run, "--until", "end")).assertExit(0)).doesNotContain("starting from");

        long read = saved.get("offsets").findValues("offset").stream()
                .mapToLong(JsonNode::asLong)
                .sum();
        List<String> all = lines(taxi.ods);
        List<String> later = lines(next + ".ods");
        assertThat(read).isBetween(1L, taxi.fedCount() - 1);
        assertThat(later).isNotEmpty().doesNotHaveDuplicates().hasSizeLessThan(all.size());
        assertThat(all.containsAll(later)).isTrue();
        // The first of these windows were open in the savepoint, so they are right only with its state.
        assertThat(lines(next + ".dws")).isNotEmpty().isSubsetOf(lines(scenario.out));
    }

    private Job command(String word, String pipeline, String... arguments) {
        List<String> all = new ArrayList<>(List.of(word, pipeline, "--name", scenario.name));
        all.addAll(List.of("--param", "in=" + scenario.in, "--param", "out=" + scenario.out));
        all.addAll(List.of("--bootstrap-servers", scenario.broker.kafka.bootstrapServers()));
        all.addAll(with(store, "--connect-timeout", "2m"));
        return scenario.launch(with(all, arguments));
    }

    private List<String> lines(String topic) {
        return scenario.settled(topic).stream().map(Lines::output).toList();
    }

    private static List<String> with(List<String> first, String... more) {
        List<String> all = new ArrayList<>(first);
        all.addAll(List.of(more));
        return all;
    }
}
