package dev.millrace.testbench.internal;

import static dev.millrace.testbench.internal.ReplayRig.LIVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.From;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Until;
import dev.millrace.protocol.log.InputRecord;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.kept.SavepointName;
import dev.millrace.runtime.internal.kept.SavepointStart;
import dev.millrace.runtime.internal.kept.Savepoints;
import dev.millrace.state.backends.StateSettings.Backend;
import dev.millrace.state.store.SmallFile;
import dev.millrace.state.store.Store;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What each release stored must open whole. {@link #write} adds the files of a new release. */
class GoldenTest {
    private static final int STORED_EVENTS = 66;
    private static final int FIRST_WRONG_SALE = 25;

    private static Map<String, List<String>> uninterrupted;

    @TempDir
    Path scratch;

    @BeforeAll
    static void runUninterrupted() {
        ReplayRig rig = new ReplayRig(1, GoldenChain.chain(true));
        GoldenChain.createInputs(rig);
        GoldenChain.send(rig, 0, GoldenChain.EVENTS);
        rig.run(Until.END).finish();
        uninterrupted = rows(rig);
        assertThat(uninterrupted)
                .allSatisfy((topic, rows) -> assertThat(rows).as(topic).isNotEmpty());
    }

    static Stream<Path> chains() throws IOException {
        return Stream.concat(Golden.ofEachRelease("heap").stream(), Golden.ofEachRelease("rocksdb").stream());
    }

    static Stream<Arguments> chainsOnEachBackend() throws IOException {
        return chains().flatMap(file -> Stream.of(Backend.values()).map(backend -> Arguments.of(file, backend)));
    }

    static List<Path> promotions() throws IOException {
        return Golden.ofEachRelease("promotion");
    }

    @ParameterizedTest
    @MethodSource("chainsOnEachBackend")
    void aChainCarriesOnAsIfNeverStopped(Path file, Backend backend) throws IOException {
        ReplayRig rig = open(file);
        rig.useState(backend, scratch);

        GoldenChain.send(rig, STORED_EVENTS, GoldenChain.EVENTS);
        rig.run(Until.END).finish();

        assertUninterrupted(rig);
    }

    @ParameterizedTest
    @MethodSource("chains")
    void aNewNameStartsFromTheSavepoint(Path file) throws IOException {
        ReplayRig rig = open(file);

        new SavepointStart(SavepointName.parse("live/saved", "next"), "next", rig.environment("next", "next"))
                .prepare(new Plan(rig.graph, "next"), rig.cluster);
        GoldenChain.send(rig, STORED_EVENTS, GoldenChain.EVENTS);
        rig.run("next", new From.Earliest(), Until.END).finish();

        assertUninterrupted(rig);
    }

    @ParameterizedTest
    @MethodSource("chains")
    void everyCommitRecordIsRead(Path file) throws IOException {
        List<CommitRecord> commits = open(file)
                .cluster
                .read(CommitRecord.log(LIVE).topic())
                .stream()
                .map(CommitRecord::read)
                .toList();

        assertThat(commits).hasSizeGreaterThan(5).isSortedAccordingTo(Comparator.comparing(CommitRecord::number));
        assertThat(commits.get(commits.size() - 1).outputs())
                .extracting(CommitRecord.Output::topic)
                .containsAll(uninterrupted.keySet());
    }

    @ParameterizedTest
    @MethodSource("promotions")
    void aPromotionThatWasCutShortIsFinished(Path file) throws IOException {
        Tills tills = new Tills(2, scratch);
        Golden.read(file, tills.rig);
        assertThat(tills.lastCommit().promoting()).contains(Tills.AS);

        Tills.assertPromoted(tills.promote());

        tills.finishBesideACleanRun();
        tills.assertUpsertsAreClean();
    }

    @Test
    void aNewerCheckpointIsRefusedByName() throws IOException {
        ReplayRig rig = open(Golden.ofEachRelease("heap").get(0));
        String name = CommitRecord.read(lastCommit(rig)).checkpoint();
        Store store = rig.directory.child(LIVE);
        byte[] bytes = store.open(name).readAllBytes();
        bytes["MILLRACE".length()] = 99;
        store.replace(name, bytes);

        assertRefused(rig, name, "format version is 99");
    }

    @Test
    void aNewerCommitRecordIsRefusedByName() throws IOException {
        ReplayRig rig = open(Golden.ofEachRelease("heap").get(0));
        lastCommit(rig).value()[0] = 99;

        assertRefused(rig, "live.commits", "format version is 99");
    }

    @Test
    void aNewerSavepointIsRefusedByName() throws IOException {
        Store store = open(Golden.ofEachRelease("heap").get(0)).directory.child(LIVE);
        new SmallFile("savepoint", 99).write(store.child("savepoints").child("saved"), out -> {});

        assertThatThrownBy(() -> new Savepoints(LIVE, store).get("saved"))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll("savepoints/saved", "format version is 99");
    }

    @Test
    @EnabledIfSystemProperty(named = "golden", matches = ".+")
    void write() throws IOException {
        Path release = Golden.DIRECTORY.resolve(System.getProperty("golden"));
        Golden.write(halfway(Backend.HEAP), release.resolve("heap.zip"));
        Golden.write(halfway(Backend.ROCKSDB), release.resolve("rocksdb.zip"));
        Golden.write(promoting(), release.resolve("promotion.zip"));
    }

    private ReplayRig halfway(Backend backend) throws IOException {
        ReplayRig rig = new ReplayRig(3, GoldenChain.chain(false));
        rig.useState(backend, scratch);
        GoldenChain.createInputs(rig);
        ReplayRig.Run run = rig.run(Until.STOPPED);
        for (int from = 0; from < STORED_EVENTS; from += 11) {
            GoldenChain.send(rig, from, from + 11);
            rig.settle();
        }
        Environment environment = rig.environment(LIVE, LIVE);
        new Savepoints(LIVE, environment.store()).take("saved", environment, rig.cluster);
        run.assertRunning();
        run.kill();
        assertThat(environment.store().list().stream().anyMatch(name -> name.endsWith(".sst")))
                .isEqualTo(backend == Backend.ROCKSDB);
        return rig;
    }

    /** Killed as soon as it has barred the chain and stored its report. */
    private ReplayRig promoting() throws IOException {
        for (int changes = 1; ; changes++) {
            Tills tills = new Tills(1, scratch);
            tills.live(Tills.Jar.buggyFrom(FIRST_WRONG_SALE), FIRST_WRONG_SALE, 40);
            tills.replay(Tills.Jar.FIXED);
            Mortal mortal = new Mortal(changes);
            tills.promote(Tills.AS, mortal, mortal::isDead);
            assertThat(mortal.isDead()).isTrue();
            if (tills.lastCommit().promoting().isPresent()
                    && tills.rig.directory.child(LIVE + "." + Tills.AS).list().contains("promotion")) {
                return tills.rig;
            }
        }
    }

    private static ReplayRig open(Path file) throws IOException {
        ReplayRig rig = new ReplayRig(2, GoldenChain.chain(true));
        Golden.read(file, rig);
        return rig;
    }

    private static InputRecord lastCommit(ReplayRig rig) {
        return rig.cluster.log(CommitRecord.log(LIVE)).records.lastEntry().getValue();
    }

    private static void assertRefused(ReplayRig rig, String... texts) {
        ReplayRig.Run run = rig.run(Until.END);
        rig.runUntil(() -> run.outcome().isPresent());
        Tills.assertRefused(run.outcome(), texts);
    }

    private static void assertUninterrupted(ReplayRig rig) {
        Map<String, List<String>> rows = rows(rig);
        uninterrupted.forEach(
                (topic, expected) -> assertThat(rows.get(topic)).as(topic).isEqualTo(expected));
    }

    /** Each final row, with what its header says. */
    private static Map<String, List<String>> rows(ReplayRig rig) {
        return rig.cluster.names().stream()
                .filter(topic -> topic.startsWith("out."))
                .collect(Collectors.toMap(
                        topic -> topic,
                        topic -> rig.cluster.read(topic).stream()
                                .filter(row -> !ReplayRig.header(row).provisional())
                                .map(row ->
                                        ReplayRig.text(row.key()) + ReplayRig.text(row.value()) + ReplayRig.header(row))
                                .sorted()
                                .toList()));
    }
}
