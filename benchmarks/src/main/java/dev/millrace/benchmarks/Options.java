package dev.millrace.benchmarks;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.IsolationLevel;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What the user asked for. */
@Command(
        name = "scripts/benchmark",
        sortOptions = false,
        usageHelpWidth = 110,
        description = "Runs Millrace and its peers on the reference workloads, checks their output and prints a table.",
        footer = "Options after --then make another command line, which runs on the same broker.")
final class Options {
    static final int USUAL_RECORDS = 10_000_000;
    static final Duration BATCH_INTERVAL = Duration.ofSeconds(1);
    static final Duration LIVE_INTERVAL = Duration.ofMillis(100);
    /** Loaded ahead of a steady input, so that the engine can show that it is running. */
    static final int PRIMING_RECORDS = 1_000;

    static final int MAX_ORDERS = 200_000;
    static final int MAX_RATE = 100_000;

    @Option(
            names = "--mode",
            split = ",",
            paramLabel = "NAME",
            description = "Of ${COMPLETION-CANDIDATES} (default: throughput).")
    Set<Mode> modes = new LinkedHashSet<>(List.of(Mode.THROUGHPUT));

    @Option(names = "--records", paramLabel = "N", description = "Input records (default for throughput: 10000000).")
    @Nullable
    Integer chosenRecords;

    @Option(
            names = "--workloads",
            split = ",",
            paramLabel = "NAME",
            description = "Of ${COMPLETION-CANDIDATES} (default: all).")
    Set<Workload> workloads = new LinkedHashSet<>(List.of(Workload.values()));

    @Option(
            names = "--engines",
            split = ",",
            paramLabel = "NAME",
            description = "Of ${COMPLETION-CANDIDATES} (default: all).")
    Set<Engine> engines = new LinkedHashSet<>(EnumSet.complementOf(EnumSet.of(Engine.MILLRACE_ON_FLINK)));

    @Option(
            names = "--state",
            split = ",",
            paramLabel = "NAME",
            description = "Of ${COMPLETION-CANDIDATES} (default: both).")
    Set<Backend> backends = new LinkedHashSet<>(List.of(Backend.values()));

    @Option(
            names = "--heap",
            paramLabel = "SIZE",
            description = "Every engine's heap limit (default: ${DEFAULT-VALUE}).")
    String heap = "2g";

    @Option(
            names = "--runs",
            paramLabel = "N",
            description = "Runs of each row; the median is shown (default: ${DEFAULT-VALUE}).")
    int runs = 1;

    @Option(
            names = "--time-limit",
            paramLabel = "DURATION",
            description = "When to stop a run, such as 90s (default: 10m).")
    Duration timeLimit = Duration.ofMinutes(10);

    @Option(
            names = "--interval",
            paramLabel = "DURATION",
            description = "Time between checkpoints or commits (default: 1s; 100ms for latency and footprint).")
    @Nullable
    Duration chosenInterval;

    @Option(names = "--cut-off", description = "Stop a peer once it has taken longer than another peer did.")
    boolean cutOff;

    @Option(
            names = "--layers",
            paramLabel = "N",
            description = "Topics that the rows of clean pass through (default: ${DEFAULT-VALUE}).")
    int layers = 1;

    @Option(
            names = "--send-rate",
            paramLabel = "N",
            description = "Records a second of a steady input (default: ${DEFAULT-VALUE}).")
    int sendRate = 5_000;

    @Option(
            names = "--warm-up",
            paramLabel = "DURATION",
            description = "Steady input that is not measured (default: 15s).")
    Duration warmUp = Duration.ofSeconds(15);

    @Option(
            names = "--duration",
            paramLabel = "DURATION",
            description = "How long to measure latency, footprint or backpressure (default: 15s).")
    Duration duration = Duration.ofSeconds(15);

    @Option(
            names = "--isolation",
            split = ",",
            paramLabel = "LEVEL",
            description = "Latency's readers, of ${COMPLETION-CANDIDATES} (default: read_committed).")
    Set<IsolationLevel> isolationLevels = new LinkedHashSet<>(List.of(IsolationLevel.READ_COMMITTED));

    @Option(
            names = "--padding",
            paramLabel = "BYTES",
            description = "More state for each id in the kill mode, on Millrace only (default: ${DEFAULT-VALUE}).")
    int padding;

    @Option(
            names = "--delay",
            paramLabel = "DURATION",
            description = "The slow step's time for a record (default: 1ms).")
    Duration delay = Duration.ofMillis(1);

    @Option(names = "--orders", paramLabel = "N", description = "The shop's orders (default: ${DEFAULT-VALUE}).")
    int orders = MAX_ORDERS;

    @Option(names = "--distinct-ids", description = "Give dedup an input with no repeats.")
    boolean distinctIds;

    @Option(
            names = "--recovery",
            description = "After Millrace's dedup, time a second process that restores its state.")
    boolean recovery;

    @Option(
            names = "--rate",
            paramLabel = "N",
            description = "Records in a second of event time (default: ${DEFAULT-VALUE}).")
    int rate = 10_000;

    @Option(names = "--items", paramLabel = "N", description = "Different items (default: ${DEFAULT-VALUE}).")
    int items = Generator.Keys.USUAL.items();

    @Option(names = "--users", paramLabel = "N", description = "Different users (default: ${DEFAULT-VALUE}).")
    int users = Generator.Keys.USUAL.users();

    @Option(names = "--hot-key", description = "Give half of all events to one item and one user.")
    boolean hotKey;

    @Option(
            names = "--partitions",
            paramLabel = "N",
            description = "Partitions of each input and output (default: ${DEFAULT-VALUE}).")
    int partitions = 4;

    @Option(names = "--seed", paramLabel = "N", description = "The generator's seed (default: ${DEFAULT-VALUE}).")
    long seed = 1;

    @Option(
            names = "--millrace-jvm-option",
            paramLabel = "ARG",
            description = "One more argument for Millrace's JVM. Repeatable.")
    List<String> millraceJvmOptions = new ArrayList<>();

    @Option(
            names = "--millrace-option",
            paramLabel = "ARG",
            description = "One more argument for Millrace's run command. Repeatable.")
    List<String> millraceOptions = new ArrayList<>();

    @Option(names = "--millrace-jar", paramLabel = "FILE", description = "Another build of the examples jar.")
    @Nullable
    Path otherMillraceJar;

    @Option(
            names = "--flink-option",
            paramLabel = "KEY=VALUE",
            description = "Sets or overrides a Flink option. Repeatable.")
    Map<String, String> flinkOptions = new LinkedHashMap<>();

    @Option(
            names = "--streams-option",
            paramLabel = "KEY=VALUE",
            description = "Sets or overrides a Kafka Streams property. Repeatable.")
    Map<String, String> streamsOptions = new LinkedHashMap<>();

    @Option(
            names = "--streams-grace",
            paramLabel = "DURATION",
            description = "The grace period of Kafka Streams (default: the input's whole span of event time).")
    @Nullable
    Duration streamsGrace;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    /** The repository, which the script names. */
    final Path root = Path.of(System.getProperty("benchmark.root", "")).toAbsolutePath();

    /** Only dedup has written all its output while it still holds all its state. */
    boolean timesRecovery(Trial trial) {
        return recovery && trial.engine() == Engine.MILLRACE && trial.workload() == Workload.DEDUP;
    }

    List<Trial> trials() {
        var trials = new ArrayList<Trial>();
        for (Workload workload : workloads) {
            for (Backend backend : workload.backendsAmong(backends)) {
                for (Engine engine : engines) {
                    if (engine.runs(workload, backend) && (layersOf(workload) == 1 || engine == Engine.MILLRACE)) {
                        trials.add(new Trial(workload, backend, engine));
                    }
                }
            }
        }
        return trials;
    }

    /** The engines of every mode but throughput. */
    List<Engine> liveEngines() {
        return engines.stream()
                .filter(Set.of(Engine.MILLRACE, Engine.FLINK, Engine.STREAMS)::contains)
                .toList();
    }

    int layersOf(Workload workload) {
        return workload == Workload.CLEAN ? layers : 1;
    }

    Dataset datasetOf(Workload workload) {
        boolean repeats = !(distinctIds && workload == Workload.DEDUP);
        return new Dataset(generator(recordsOr(USUAL_RECORDS), rate, repeats), workload == Workload.JOIN);
    }

    Dataset events(int records, boolean repeats) {
        return new Dataset(generator(records, rate, repeats), false);
    }

    /** Events without repeats, whose time keeps pace with the clock at up to 100,000 a second. */
    Dataset steadyInput() {
        int records = PRIMING_RECORDS
                + Math.toIntExact(sendRate * warmUp.plus(duration).toMillis() / 1_000);
        return new Dataset(generator(records, Math.min(sendRate, MAX_RATE), false), false);
    }

    int recordsOr(int usual) {
        return chosenRecords != null ? chosenRecords : usual;
    }

    Duration intervalOr(Duration usual) {
        return chosenInterval != null ? chosenInterval : usual;
    }

    Path millraceJar() {
        return otherMillraceJar != null ? otherMillraceJar : root.resolve("examples/target/millrace-examples.jar");
    }

    private Generator generator(int records, int eventRate, boolean repeats) {
        return new Generator(seed, records, eventRate, repeats, new Generator.Keys(items, users, hotKey));
    }
}
