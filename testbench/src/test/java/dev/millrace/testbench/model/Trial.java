package dev.millrace.testbench.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.Chain;
import dev.millrace.api.Format;
import dev.millrace.formats.Json;
import dev.millrace.protocol.Until;
import dev.millrace.protocol.log.InputRecord;
import dev.millrace.protocol.log.OutputRecord;
import dev.millrace.runtime.internal.Outcome;
import dev.millrace.runtime.internal.monitor.Ledger;
import dev.millrace.testbench.internal.OtherEngine;
import dev.millrace.testbench.internal.Simulation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.ServiceLoader;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs a chain over a log in a {@link Simulation}, and reads what it committed. */
final class Trial implements AutoCloseable {
    /** Present when another module runs these tests. */
    static final Optional<OtherEngine> OTHER_ENGINE =
            ServiceLoader.load(OtherEngine.class).findFirst();

    final Simulation simulation;
    private final Chain chain;
    private final Random random;
    private final Random storageRandom;
    private final Storage home;
    private Function<String, List<InputRecord>> committed;
    private boolean started;

    /** For a test that goes step by step. It has created the log's topics and started nothing. */
    Trial(Chain chain, Log log, long seed) {
        this(chain, log, seed, Storage.of(seed));
    }

    Trial(Chain chain, Log log, long seed, Storage home) {
        this.home = home;
        storageRandom = new Random(new SplittableRandom(seed).nextLong());
        this.chain = chain;
        simulation = new Simulation(seed);
        committed = simulation.cluster()::read;
        simulation.watch();
        random = new Random(~seed);
        use(home);
        log.topics.forEach(topic -> simulation.cluster().create(topic, log.partitions, Map.of()));
    }

    /** Runs the whole log, and closes every window. Three seeds in a row give each regime every {@link Storage}. */
    static Trial run(Chain chain, Log log, long seed, Regime regime) {
        if (OTHER_ENGINE.isPresent()) {
            return runOn(OTHER_ENGINE.get(), chain, log, seed, regime);
        }
        Trial trial = new Trial(
                chain, log, seed, Storage.of(seed + List.of(Regime.values()).indexOf(regime)));
        if (regime != Regime.BACKLOG) {
            trial.restart(Until.STOPPED);
        }
        for (Log.Entry entry : log.entries) {
            trial.append(entry.topic(), entry.partition(), entry.event());
            if (regime == Regime.RESTORE_AT_EVERY_POSITION) {
                trial.settle();
                trial.restart(Until.STOPPED);
            } else if (regime == Regime.CRASHES && trial.random.nextInt(Math.max(4, log.entries.size() / 16)) == 0) {
                trial.runAWhile();
                if (trial.random.nextBoolean()) {
                    trial.restart(Until.STOPPED);
                }
            }
        }
        for (int crashes = 0; regime == Regime.CRASHES && crashes < 3; crashes++) {
            trial.restart(Until.END);
            trial.runAWhile();
        }
        trial.finish();
        return trial;
    }

    private static Trial runOn(OtherEngine engine, Chain chain, Log log, long seed, Regime regime) {
        List<OutputRecord> input = log.entries.stream()
                .map(entry ->
                        new OutputRecord(entry.topic(), entry.partition(), null, Json.write(entry.event()), List.of()))
                .toList();
        var outputs = engine.run(chain, log.topics, log.partitions, input, regime == Regime.BACKLOG ? 0 : 2, seed);
        Trial trial = new Trial(chain, log, seed, Storage.HEAP);
        trial.committed = outputs::get;
        return trial;
    }

    void append(String topic, int partition, Object value) {
        simulation.append(topic, partition, Json.write(value));
    }

    /** Crashes the running instance, if any, and starts one at a random parallelism, now and then on another storage. */
    void restart(Until until) {
        use(started && storageRandom.nextInt(4) == 0 ? Storage.of(storageRandom.nextInt()) : home);
        started = true;
        requireBalance();
        simulation.start(chain, 1 + random.nextInt(3), until);
    }

    void settle() {
        simulation.settle();
        requireNoFailure();
    }

    void finish() {
        restart(Until.END);
        settle();
        requireBalance();
        assertThat(simulation.outcome().map(Outcome::kind)).contains(Outcome.Kind.FINISHED);
        assertThat(books().values()).as("books at the end").allMatch(books -> books.waiting() == 0);
    }

    <T> List<T> read(String topic, Class<T> type) {
        Format<T> format = Json.of(type);
        List<T> values = new ArrayList<>();
        committed.apply(topic).forEach(record -> format.decode(record, values::add));
        return values;
    }

    /** The last value of each key. */
    <T> List<T> latest(String topic, Class<T> type) {
        Format<T> format = Json.of(type);
        Map<String, T> latest = new LinkedHashMap<>();
        for (InputRecord record : committed.apply(topic)) {
            String key = new String(record.key(), UTF_8);
            if (record.value() == null) {
                latest.remove(key);
            } else {
                format.decode(record, value -> latest.put(key, value));
            }
        }
        return List.copyOf(latest.values());
    }

    /** Each as "REASON TOPIC/PARTITION@OFFSET". */
    List<String> deadLetters() {
        return committed.apply(Simulation.NAME + ".dead-letters").stream()
                .map(letter -> "%s %s/%s@%s"
                        .formatted(Stream.of("reason", "topic", "partition", "offset")
                                .map(name -> letter.header("millrace." + name))
                                .map(bytes -> bytes == null ? "-" : new String(bytes, UTF_8))
                                .toArray()))
                .toList();
    }

    @Override
    public void close() {
        simulation.close();
    }

    private void use(Storage storage) {
        // A base after every few checkpoints.
        simulation.useState(storage.backend, storage.cacheBytes, storageRandom.nextInt(4) * (128L << 10));
    }

    private void runAWhile() {
        simulation.run(random.nextInt(120));
        requireNoFailure();
    }

    /** Of every step and layer, as the last instance has committed them. */
    Map<String, Ledger> books() {
        Map<String, Ledger> books = new LinkedHashMap<>();
        simulation
                .monitor()
                .ifPresent(monitor -> monitor.status().layers().forEach(layer -> {
                    books.put(layer.name(), layer.books());
                    layer.steps().forEach(step -> books.put(step.name(), step.books()));
                }));
        return books;
    }

    /** So every operator's books are checked wherever its results are. */
    private void requireBalance() {
        assertThat(books().entrySet()).allMatch(books -> books.getValue().unaccounted() == 0, "in balance");
    }

    private void requireNoFailure() {
        simulation.outcome().filter(outcome -> outcome.kind().exitStatus() != 0).ifPresent(outcome -> {
            throw new AssertionError(outcome.message(), outcome.trace());
        });
    }
}
