package dev.millrace.examples.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.examples.SeaweedFs;
import dev.millrace.protocol.Refusal;
import dev.millrace.state.checkpoint.CheckpointReader;
import dev.millrace.state.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A chain whose checkpoints are on a real S3-compatible server. */
@Tag("long")
@ExtendWith(Scenario.Resolver.class)
class S3IT {
    private static final String LOCATION = "s3://" + SeaweedFs.BUCKET + "/prod";
    private static final String PATH_STYLE = "--s3-path-style";

    private static SeaweedFs server;

    private final Scenario scenario;
    private final TaxiRun taxi;
    private final Store store;

    S3IT(Scenario scenario) {
        this.scenario = scenario;
        taxi = new TaxiRun(scenario);
        store = server.open(LOCATION).child(scenario.name);
        scenario.option("--checkpoint-dir", LOCATION);
        scenario.option("--s3-endpoint", server.endpoint().toString());
        scenario.option("--s3-region", SeaweedFs.REGION);
        scenario.jvmOption("-Daws.accessKeyId=" + SeaweedFs.KEY);
        scenario.jvmOption("-Daws.secretAccessKey=" + server.secret);
        scenario.jvmOption("-Daws.disableEc2Metadata=true");
    }

    @BeforeAll
    static void start() {
        server = SeaweedFs.start();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"heap", "rocksdb"})
    void anInstanceWithAnEmptyDiskResumesExactly(String state) throws IOException {
        scenario.option("--state", state);
        scenario.option("--state-memory", "8m");
        scenario.option("--checkpoint-interval", "20ms");
        Path disk = useNewDisk("first");
        Job first = taxi.awaitProgress(taxi.start(PATH_STYLE));
        if (state.equals("rocksdb")) {
            // Otherwise the log of changes alone would restore the state.
            taxi.feedUntil(first, "a commit relied on RocksDB's files", this::lastCommitHasImages);
        }
        String abandoned = taxi.spring(first, Point.AFTER_WRITE, Trap.Action.PAUSE);
        first.process().kill();
        assertThat(store.list()).contains(abandoned);
        long committed = scenario.lastCommit().number();
        Utils.delete(disk.toFile());

        useNewDisk("second");
        taxi.feed();
        Job last = taxi.start(PATH_STYLE, "--until", "end");

        assertThat(last.assertExit(0)).doesNotContain(server.secret);
        assertThat(committed).isPositive();
        assertThat(last.resumptions()).containsExactly(committed);
        taxi.assertExact(true);
        assertThat(store.list()).doesNotContain(abandoned);
    }

    @Test
    void anOutageIsWaitedOutWhateverTheRestartLimit() {
        scenario.option("--max-restarts", "0");
        Job job = taxi.awaitProgress(taxi.start(PATH_STYLE));

        server.kill();
        try {
            taxi.feed();
            job.process()
                    .await(
                            "it had retried three times",
                            () -> job.process().stderr().split("retrying", -1).length > 3);
        } finally {
            server.resume();
        }

        taxi.stopAndAssertExact(job);
        assertThat(job.process().output())
                .contains("no answer from " + server.endpoint())
                .doesNotContain(server.secret);
    }

    @Test
    void anInstanceOnAnotherMachineTakesOverAndTheFirstEnds() throws IOException {
        Job first = taxi.awaitProgress(taxi.start(PATH_STYLE));

        useNewDisk("second");
        Job second = taxi.start(PATH_STYLE);

        first.assertRefused("A newer instance has taken over");
        taxi.stopAndAssertExact(second);
    }

    @Test
    void savepointsReplaysAndPromotionsNeedNoDiskEither() throws IOException {
        Job live = taxi.awaitProgress(taxi.start(PATH_STYLE));
        command("savepoint", "--label=before");
        taxi.awaitProgress(live).stop();

        command("replay", "--as=fix", "--from-savepoint=before", "--until=caught-up");
        command("promote", "--as=fix");
        assertThat(store.parent().children()).contains(scenario.name + ".fix");
        command("discard", "--as=fix");
        command("savepoint", "--delete=before");

        assertThat(store.parent().children()).doesNotContain(scenario.name + ".fix");
        taxi.feed();
        taxi.finishAndAssertExact(PATH_STYLE);
    }

    private void command(String word, String... arguments) {
        List<String> all = new ArrayList<>(List.of(PATH_STYLE, "--param=ods=" + taxi.ods, "--param=dwd=" + taxi.dwd));
        all.addAll(List.of(arguments));
        scenario.command(word, "taxi", all).assertExit(0);
    }

    private Path useNewDisk(String name) throws IOException {
        Path disk = Files.createDirectory(scenario.directory.resolve(name));
        scenario.option("--state-dir", disk.toString());
        return disk;
    }

    private boolean lastCommitHasImages() {
        try {
            return !new CheckpointReader(store, scenario.lastCommit()).images().isEmpty();
        } catch (Refusal superseded) {
            return false;
        }
    }
}
