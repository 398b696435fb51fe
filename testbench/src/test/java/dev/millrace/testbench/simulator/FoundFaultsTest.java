package dev.millrace.testbench.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.internal.Graph;
import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Retryable;
import dev.millrace.protocol.Until;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.InputRecord;
import dev.millrace.protocol.log.LogWriter;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.Observer;
import dev.millrace.runtime.internal.Supervisor;
import dev.millrace.runtime.internal.commit.Claim;
import dev.millrace.runtime.internal.diff.Spill;
import dev.millrace.runtime.internal.promote.Discard;
import dev.millrace.runtime.internal.promote.Promotion;
import dev.millrace.runtime.internal.replay.Replay;
import dev.millrace.runtime.internal.replay.Request;
import dev.millrace.runtime.internal.replay.Start;
import dev.millrace.runtime.internal.replay.Stop;
import dev.millrace.sink.CommitLog;
import dev.millrace.sink.OutputTopics;
import dev.millrace.sink.Transactions;
import dev.millrace.state.store.DirectoryStore;
import dev.millrace.state.store.SmallFile;
import dev.millrace.state.store.Store;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each fault of the engine that the simulator's model has shown, set up by hand. */
class FoundFaultsTest {
    @ParameterizedTest
    @ValueSource(strings = {"checkpoints", "checkpoints/chain"})
    void aDirectoryThatAKilledProcessMadeSurvivesALossOfPowerOnceItHoldsAFile(String made) throws IOException {
        Random random = new Random(1);
        for (int trial = 0; trial < 20; trial++) {
            ModelDisk disk = new ModelDisk(random, new Coverage());
            disk.createDirectory(ModelDisk.ROOT.resolve("checkpoints"));
            if (made.contains("/")) {
                disk.sync(ModelDisk.ROOT);
                disk.createDirectory(ModelDisk.ROOT.resolve(made));
            }
            Store store = new DirectoryStore(ModelDisk.ROOT.resolve("checkpoints/chain"), disk);

            store.replace("owner", new byte[] {1});
            disk.losePower();

            assertThat(store.open("owner")).hasBinaryContent(new byte[] {1});
        }
    }

    /** A savepoint's note was such a file: its repeated command said that it existed, and then it was gone. */
    @Test
    void aSmallFileThatWasSeenOrDeletedStaysSoThroughALossOfPower() throws IOException {
        Random random = new Random(1);
        SmallFile file = new SmallFile("note", 1);
        Path directory = ModelDisk.ROOT.resolve("chain");
        for (int trial = 0; trial < 20; trial++) {
            ModelDisk disk = new ModelDisk(random, new Coverage());
            Store store = new DirectoryStore(directory, disk);
            new SmallFile("draft", 1).write(store, out -> out.writeByte(7));
            disk.rename(directory.resolve("draft"), directory.resolve("note"));

            assertThat(file.read(store, ByteReader::readByte)).isPresent();
            disk.losePower();
            assertThat(file.read(store, ByteReader::readByte)).isPresent();

            file.delete(store);
            disk.losePower();
            assertThat(file.read(store, ByteReader::readByte)).isEmpty();

            store.destroy();
            disk.losePower();
            assertThat(disk.isDirectory(directory)).isFalse();
        }
    }

    @Test
    void aStaleInstanceThatFencesItsRecoveringSuccessorWritesNothing() {
        Random random = new Random(1);
        List<String> trace = new ArrayList<>();
        World world = new World(random, trace::add, id -> trace.add("commit"));
        Input input = new Input(random);
        Producer producer = new Producer(input, world.kafka, random, world.coverage);
        while (!producer.isDone()) {
            producer.step();
        }
        Fleet fleet = new Fleet(world, "chain", new Design(random, input).graph(false), Path.of("unused"), false);
        world.setTrap(
                "before LogWriter.fence",
                0,
                stale -> stale.freezeDuring(() -> {
                    world.setTrap("after LogWriter.fence", 0, Machine::kill);
                    fleet.start();
                    world.run(100, () -> false);
                }));

        fleet.start();
        world.run(300, () -> false);
        fleet.tend();

        assertThat(trace)
                .anyMatch(line -> line.contains("fenced by stale instance"))
                .anyMatch(line -> line.contains("chain#1 ends, refused: A newer instance"))
                .doesNotContain("commit");
    }

    @Test
    void aReplacedPromotionDoesNotTakeItsSuccessorsWorkForDamage() {
        Stopped stopped = new Stopped();
        Machine operator = stopped.machine("operator");
        stopped.replayToItsEnd(operator);
        Runnable successorCommits = () -> {
            stopped.fleet.start();
            stopped.world.run(1000, () -> false);
        };
        Promotion promotion = stopped.promotion(operator, phase -> {
            if (phase == Promotion.Phase.FENCING) {
                stopped.world.setTrap("before LogReader.seek", 0, stale -> stale.freezeDuring(successorCommits));
            }
        });

        operator.boot(promotion);
        stopped.world.run(10_000, () -> promotion.outcome().isPresent());

        assertThat(promotion.outcome().orElseThrow().message()).startsWith("A newer instance");
    }

    @Test
    void aReplayWhoseFirstCommitIsNotYetVisibleIsNotTakenForLost() {
        Stopped stopped = new Stopped();
        Machine first = stopped.machine("first");
        stopped.startReplay(first);
        stopped.world.network.armed.add(Fault.MARKERS_LATE);
        // The first is that of the owner, and the second that of the mark.
        stopped.world.setTrap("after Disk.rename", 1, Machine::kill);
        stopped.world.run(300, first::isDead);

        assertThatThrownBy(() -> stopped.startReplay(stopped.machine("second")))
                .isInstanceOf(Retryable.class)
                .hasMessageContaining("yet to show the first commit");
    }

    @Test
    void aReplayIsNotDiscardedWhileItsPromotionsFirstCommitIsNotYetVisible() {
        Stopped stopped = new Stopped();
        Machine operator = stopped.machine("operator");
        stopped.replayToItsEnd(operator);
        operator.boot(stopped.promotion(operator, phase -> {
            if (phase == Promotion.Phase.PREPARING) {
                stopped.world.network.armed.add(Fault.MARKERS_LATE);
                stopped.world.setTrap("after LogWriter.commit", 0, Machine::kill);
            }
        }));
        stopped.world.run(10_000, operator::isDead);
        Machine next = stopped.machine("next");
        Discard discard = new Discard(stopped.replay(next), stopped.fleet.settings(), next.cluster());

        assertThatThrownBy(() -> discard.run(false))
                .isInstanceOf(Retryable.class)
                .hasMessageContaining("yet to decide");
        stopped.world.run(100, () -> false);
        assertThatThrownBy(() -> discard.run(false)).hasMessageContaining("is being promoted");
    }

    @Test
    void nothingIsCommittedOnTopOfAnOldEndOfTheCommitLog() {
        Stopped stopped = new Stopped();
        Environment environment = stopped.machine("next").environment("chain");
        Cluster cluster = stopped.world.cluster;
        OutputTopics topics =
                OutputTopics.prepare(cluster, "chain", List.of(), 1, 1 << 20).orElseThrow();
        List<InputRecord> commits = stopped.world.cluster.read("chain.commits");
        CommitRecord older = CommitRecord.read(commits.get(commits.size() - 2));
        var stale = new CommitLog.Tail(
                Optional.of(older), commits.get(commits.size() - 1).offset());
        LogWriter writer = new Claim("chain", environment).fence(Duration.ofSeconds(10), 1 << 20);
        var transactions = new Transactions(writer, topics, stale, List.of(), environment.clock());

        assertThatThrownBy(() -> transactions.commit(older))
                .isInstanceOf(Retryable.class)
                .hasMessageContaining("out of date");
        assertThat(stopped.world.cluster.read("chain.commits")).hasSameSizeAs(commits);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 2})
    void nothingIsRefusedForWhatAnOldEndOfTheCommitLogShows(long oldEnd) {
        Stopped stopped = new Stopped();
        Environment environment = stopped.machine("next").environment("chain");
        Cluster cluster = stopped.world.cluster;
        new Claim("chain", environment).fence(Duration.ofSeconds(10), 1 << 20).close();
        Cluster formerLeader = (Cluster) Proxy.newProxyInstance(
                Cluster.class.getClassLoader(),
                new Class<?>[] {Cluster.class},
                (proxy, method, args) -> method.getName().equals("offsets") && args[1] == Cluster.Bound.HIGH_WATERMARK
                        ? Map.of(CommitRecord.log("chain"), oldEnd)
                        : method.invoke(cluster, args));
        Consumer<Optional<CommitRecord>> refuse = last -> {
            throw new Refusal("emptied");
        };

        try (CommitLog old = new CommitLog("chain", environment.kafka(), formerLeader, environment.clock());
                CommitLog current = new CommitLog("chain", environment.kafka(), cluster, environment.clock())) {
            assertThatThrownBy(() -> old.tail(refuse)).isInstanceOf(Retryable.class);
            assertThatThrownBy(() -> current.tail(refuse)).isInstanceOf(Refusal.class);
        }
    }

    @Test
    void rowsWrittenAfterTheClockWentBackAreStillTheLiveChainsOwn() {
        Stopped stopped = new Stopped(world -> world.setTrap(
                "after Disk.rename", 1, marked -> world.scheduler.setClock(world.scheduler.epochMillis() - 3_600_000)));
        Machine operator = stopped.machine("operator");
        stopped.replayToItsEnd(operator);
        Promotion promotion = stopped.promotion(operator, phase -> {});

        operator.boot(promotion);
        stopped.world.run(10_000, () -> promotion.outcome().isPresent());

        assertThat(promotion.effects()).isNotEmpty().allMatch(effect -> effect.written() == 0 && effect.lacking() == 0);
    }

    /** A chain that has committed some of its input, and was then killed. */
    private static final class Stopped {
        private static final Request FROM_START = new Request(new Start.OwnStart(), new Stop.AsRun(Until.CAUGHT_UP));

        final Random random = new Random(1);
        final World world = new World(random, line -> {}, id -> {});
        final Graph graph;
        final Fleet fleet;

        Stopped() {
            this(world -> {});
        }

        Stopped(Consumer<World> beforeStart) {
            beforeStart.accept(world);
            Input input = new Input(random);
            new Producer(input, world.kafka, random, world.coverage).step();
            graph = new Design(random, input).graph(false);
            fleet = new Fleet(world, "chain", graph, Path.of("unused"), false);
            fleet.start();
            world.run(300, () -> false);
            fleet.kill();
        }

        Machine machine(String label) {
            return new Machine(world, label);
        }

        Replay replay(Machine on) {
            return new Replay(on.environment("chain"), "chain", "again");
        }

        Supervisor startReplay(Machine on) {
            Supervisor replaying =
                    replay(on).plan(graph, fleet.settings(), FROM_START).start(new Observer() {});
            on.boot(replaying);
            return replaying;
        }

        void replayToItsEnd(Machine on) {
            Supervisor replaying = startReplay(on);
            world.run(10_000, () -> replaying.outcome().isPresent());
        }

        Promotion promotion(Machine on, Consumer<Promotion.Phase> onPhase) {
            Promotion.Options options = new Promotion.Options(new Spill(Path.of("unused")), false, 10);
            return new Promotion(replay(on), graph, fleet.settings(), options, new Observer() {}, onPhase);
        }
    }
}
