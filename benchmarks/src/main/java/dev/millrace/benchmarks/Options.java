package dev.millrace.benchmarks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.IsolationLevel;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;

/** What the user asked for. */
@Command(
        name = "scripts/benchmark",
        sortOptions = false,
        usageHelpWidth = 110,
        description = "Runs Millrace and its peers on the reference workloads, checks their output and prints a table.")
final class Options {
    static final int USUAL_RECORDS = 10_000_000;
    static final Duration BATCH_INTERVAL = Duration.ofSeconds(1);
    static final Duration LIVE_INTERVAL = Duration.ofMillis(100);
    /** Loaded ahead of a steady input, so that the engine can show that it is running. */
    static final int PRIMING_RECORDS = 1_000;

    private static final int MAX_STEADY_RECORDS = 50_000_000;
    private static final int MAX_LAYERS = 100;
    private static final int MAX_PADDING = 100_000;
    private static final int MAX_ORDERS = 200_000;
    private static final int MAX_RUNS = 100;
    private static final int MIN_RATE = 1_000;
    private static final int MAX_RATE = 100_000;
    private static final int MAX_ITEMS = 2_000_000;
    private static final int MAX_PARTITIONS = 1_000;
    private static final Pattern DURATION = Pattern.compile("([1-9]\\d{0,5})(ms|s|m|h)");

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

    CommandLine parser() {
        return new CommandLine(this)
                .setExpandAtFiles(false)
                .setAllowOptionsAsOptionParameters(true)
                .registerConverter(Duration.class, Options::duration)
                .registerConverter(Mode.class, text -> named(text, Mode.values()))
                .registerConverter(IsolationLevel.class, text -> named(text, IsolationLevel.values()))
                .registerConverter(Workload.class, text -> named(text, Workload.values()))
                .registerConverter(Engine.class, text -> named(text, Engine.values()))
                .registerConverter(Backend.class, text -> named(text, Backend.values()));
    }

    /** Only dedup has written all its output while it still holds all its state. */
    boolean timesRecovery(Trial trial) {
        return recovery && trial.engine() == Engine.MILLRACE && trial.workload() == Workload.DEDUP;
    }

    /** Refuses, before any work is done, what cannot be run. */
    void validate() {
        require(recordsOr(1) > 0, "--records must be at least 1.");
        require(runs >= 1 && runs <= MAX_RUNS, "--runs must be from 1 to %d.".formatted(MAX_RUNS));
        require(layers >= 1 && layers <= MAX_LAYERS, "--layers must be from 1 to %d.".formatted(MAX_LAYERS));
        require(padding >= 0 && padding <= MAX_PADDING, "--padding must be from 0 to %d.".formatted(MAX_PADDING));
        require(orders >= 1 && orders <= MAX_ORDERS, "--orders must be from 1 to %d.".formatted(MAX_ORDERS));
        require(sendRate >= MIN_RATE, "--send-rate must be at least %d.".formatted(MIN_RATE));
        require(duration.toSeconds() >= 1, "--duration must be at least 1s.");
        require(
                (double) sendRate * warmUp.plus(duration).toSeconds() <= MAX_STEADY_RECORDS,
                "--send-rate, --warm-up and --duration must come to at most %d records.".formatted(MAX_STEADY_RECORDS));
        require(
                modes.equals(Set.of(Mode.THROUGHPUT)) || !liveEngines().isEmpty(),
                "Nothing to run: only throughput has engines other than millrace, flink and streams.");
        require(
                engines.contains(Engine.MILLRACE)
                        || !(modes.contains(Mode.SHOP) || modes.contains(Mode.BACKPRESSURE) || padding > 0),
                "shop, backpressure and --padding need millrace among the --engines.");
        require(items >= 1 && items <= MAX_ITEMS, "--items must be from 1 to %d.".formatted(MAX_ITEMS));
        require(users >= 1, "--users must be at least 1.");
        // Each of an engine's two threads needs a partition.
        require(
                partitions >= 2 && partitions <= MAX_PARTITIONS,
                "--partitions must be from 2 to %d.".formatted(MAX_PARTITIONS));
        // Below this, the payments that wait for a free position could become late.
        require(rate >= MIN_RATE && rate <= MAX_RATE, "--rate must be from %d to %d.".formatted(MIN_RATE, MAX_RATE));
        require(heap.matches("[1-9]\\d*[mMgG]"), "--heap must be a size such as 256m or 2g, not '%s'.".formatted(heap));
        require(
                !modes.contains(Mode.THROUGHPUT) || !trials().isEmpty(),
                "Nothing to run: dedup needs rocksdb, so does streams for session and join, flink-panes runs only slide, loop runs only clean and tumble on the heap, and --layers needs millrace.");
        require(
                engines.stream().noneMatch(Engine::isMillrace) || Files.isRegularFile(millraceJar()),
                "%s does not exist. Build it with mvn -DskipTests package, or leave millrace out of --engines."
                        .formatted(millraceJar()));
        require(
                Files.exists(Usage.OWN_STATISTICS),
                "The benchmark reads CPU time and memory from /proc. Run it on Linux.");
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

    private void require(boolean condition, String message) {
        if (!condition) {
            throw new ParameterException(new CommandLine(new Options()), message);
        }
    }

    static <T> T named(String text, T[] choices) {
        return Arrays.stream(choices)
                .filter(choice -> choice.toString().equalsIgnoreCase(text.strip()))
                .findFirst()
                .orElseThrow(() ->
                        new TypeConversionException("'%s' is not one of %s".formatted(text, Arrays.toString(choices))));
    }

    static Duration duration(String text) {
        Matcher parts = DURATION.matcher(text);
        if (!parts.matches()) {
            throw new TypeConversionException("'%s' is not a duration such as 500ms, 90s, 10m or 1h".formatted(text));
        }
        ChronoUnit unit = switch (parts.group(2)) {
            case "ms" -> ChronoUnit.MILLIS;
            case "s" -> ChronoUnit.SECONDS;
            case "m" -> ChronoUnit.MINUTES;
            default -> ChronoUnit.HOURS;
        };
        return Duration.of(Long.parseLong(parts.group(1)), unit);
    }
}
