package dev.millrace.testbench.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.Chain;
import dev.millrace.api.internal.Graph;
import dev.millrace.formats.Json;
import dev.millrace.protocol.EventHeader;
import dev.millrace.protocol.From;
import dev.millrace.protocol.Skips;
import dev.millrace.protocol.Until;
import dev.millrace.protocol.agent.Threads;
import dev.millrace.protocol.log.InputRecord;
import dev.millrace.protocol.log.OutputRecord;
import dev.millrace.protocol.log.Partition;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.Observer;
import dev.millrace.runtime.internal.Outcome;
import dev.millrace.runtime.internal.Settings;
import dev.millrace.runtime.internal.Supervisor;
import dev.millrace.runtime.internal.replay.Launch;
import dev.millrace.runtime.internal.replay.Replay;
import dev.millrace.runtime.internal.replay.Request;
import dev.millrace.runtime.internal.upgrade.Edit;
import dev.millrace.source.ReadSettings;
import dev.millrace.state.backends.StateSettings;
import dev.millrace.state.store.Store;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** The chain {@code live} and its replays, on one in-memory Kafka and one seeded scheduler. */
final class ReplayRig {
    static final String LIVE = "live";

    private static final Duration INTERVAL = Duration.ofMillis(1);
    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    /** A record that is no early row, with all that a reader can see of it but its place. */
    record Fact(String key, String value, long time) {}

    final MemoryCluster cluster = new MemoryCluster();
    final Random random;
    final Scheduler scheduler;
    final Store directory = new MemoryStore().parent();
    Graph graph;
    Duration idleTimeout = Duration.ofDays(36_500);
    boolean acceptGaps;
    Skips skips = Skips.NONE;
    List<Edit> edits = List.of();

    private final Map<String, MemoryKafka> clients = new HashMap<>();
    private StateSettings state = StateSettings.of(StateSettings.Backend.HEAP, Path.of("unused"), 64 << 20);
    private long commits;

    ReplayRig(long seed, Chain chain) {
        random = new Random(seed);
        scheduler = new Scheduler(random, Simulation.START.toEpochMilli());
        graph = Graph.of(chain);
    }

    /** One process. */
    final class Run implements Observer {
        Map<Partition, Long> offsets = Map.of();
        Map<String, Long> withheld = Map.of();
        long read;

        private final Supervisor supervisor;
        private final Threads.Running running;

        private Run(Function<Observer, Supervisor> create) {
            supervisor = create.apply(this);
            running = scheduler.start(List.of(supervisor), failure -> {
                throw failure;
            });
        }

        void kill() {
            running.stop();
        }

        Run finish() {
            runUntil(() -> supervisor.outcome().isPresent());
            Outcome outcome = supervisor.outcome().orElseThrow();
            if (outcome.kind() != Outcome.Kind.FINISHED) {
                throw new AssertionError(outcome.message(), outcome.trace());
            }
            kill();
            return this;
        }

        Optional<Outcome> outcome() {
            return supervisor.outcome();
        }

        void assertRunning() {
            assertThat(supervisor.outcome()).isEmpty();
        }

        @Override
        public void reached(Map<Partition, Long> next, Map<String, Long> rows) {
            offsets = next;
            withheld = rows;
        }

        @Override
        public void committed(Progress progress) {
            read = progress.read();
            commits++;
        }
    }

    /** With so short a log that some of the state is in a base, and some is not. */
    void useState(StateSettings.Backend backend, Path work) {
        Scratch.loadRocks();
        state = new StateSettings(backend, work, 1 << 20, 64 << 20, 256 << 10);
    }

    Run run(Until until) {
        return run(LIVE, new From.Earliest(), until);
    }

    Run run(String name, From from, Until until) {
        return start(observer -> new Supervisor(graph, settings(name, from, until), environment(name, name), observer));
    }

    Run start(Function<Observer, Supervisor> create) {
        return new Run(create);
    }

    Replay replay(String as) {
        return new Replay(environment(LIVE, LIVE + "." + as), LIVE, as);
    }

    Launch plan(String as, Request request) {
        Graph chosen = request.layers().isEmpty() ? graph : graph.only(Set.copyOf(request.layers()));
        return replay(as).plan(chosen, settings(), request);
    }

    Run replay(String as, Request request) {
        return start(plan(as, request)::start);
    }

    /** Kills the command twice at random, and then lets it finish. */
    Run replayWithKills(String as, Request request) {
        for (int kills = 0; kills < 2; kills++) {
            Run run = replay(as, request);
            runFor(random.nextInt(80));
            run.kill();
        }
        return replay(as, request).finish();
    }

    Settings settings() {
        return settings(LIVE, new From.Earliest(), Until.STOPPED);
    }

    /** @param writer an in-memory client serves one transactional id */
    Environment environment(String name, String writer) {
        return new Environment(
                scheduler,
                scheduler,
                clients.computeIfAbsent(writer, none -> new MemoryKafka(cluster, scheduler, random)),
                directory.child(name),
                () -> new UUID(random.nextLong(), random.nextLong()));
    }

    void append(String topic, int partition, Object value) {
        append(topic, partition, null, value);
    }

    /** Its Kafka timestamp is the time of day. */
    void append(String topic, int partition, Object key, Object value) {
        MemoryLog log = cluster.log(new Partition(topic, partition));
        var record =
                new OutputRecord(topic, partition, key == null ? null : Json.write(key), Json.write(value), List.of());
        log.reveal(log.reserve(record, scheduler.epochMillis()));
    }

    long end(Partition partition) {
        return cluster.log(partition).highWatermark;
    }

    void runFor(int rounds) {
        for (int round = 0; round < rounds; round++) {
            if (!scheduler.round() || random.nextInt(4) == 0) {
                scheduler.pass(INTERVAL.multipliedBy(5));
            }
        }
    }

    void runUntil(BooleanSupplier done) {
        for (int rounds = 0; !done.getAsBoolean(); rounds++) {
            assertThat(rounds).as("rounds without an end").isLessThan(200_000);
            runFor(1);
        }
    }

    /** Runs until nothing has been committed for a while. */
    void settle() {
        for (int quiet = 0; quiet < 6; ) {
            long before = commits;
            runUntil(() -> !scheduler.round());
            quiet = commits == before ? quiet + 1 : 0;
            scheduler.pass(Duration.ofMillis(25));
        }
    }

    List<Fact> facts(String topic) {
        return cluster.read(topic).stream()
                .filter(record -> record.value() != null && !header(record).provisional())
                .map(record -> new Fact(
                        text(record.key()), text(record.value()), header(record).time()))
                .toList();
    }

    static EventHeader header(InputRecord record) {
        return EventHeader.decode(record.header(EventHeader.NAME));
    }

    static String text(byte[] bytes) {
        return bytes == null ? "" : new String(bytes, UTF_8);
    }

    private Settings settings(String name, From from, Until until) {
        return new Settings(
                        name,
                        INTERVAL,
                        TIMEOUT,
                        1 + random.nextInt(3),
                        new ReadSettings(from, until, idleTimeout, acceptGaps).skipping(skips),
                        3,
                        TIMEOUT,
                        state)
                .withEdits(edits);
    }
}
