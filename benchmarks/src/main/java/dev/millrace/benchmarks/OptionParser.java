package dev.millrace.benchmarks;

import java.nio.file.Files;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.IsolationLevel;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;

/** Reads a command line into {@link Options}, and checks them. */
final class OptionParser {
    private static final int MAX_STEADY_RECORDS = 50_000_000;
    private static final int MAX_LAYERS = 100;
    private static final int MAX_PADDING = 100_000;
    private static final int MAX_RUNS = 100;
    private static final int MIN_RATE = 1_000;
    private static final int MAX_ITEMS = 2_000_000;
    private static final int MAX_PARTITIONS = 1_000;
    private static final Pattern DURATION = Pattern.compile("([1-9]\\d{0,5})(ms|s|m|h)");

    private OptionParser() {}

    static CommandLine of(Options options) {
        return new CommandLine(options)
                .setExpandAtFiles(false)
                .setAllowOptionsAsOptionParameters(true)
                .registerConverter(Duration.class, OptionParser::duration)
                .registerConverter(Mode.class, text -> named(text, Mode.values()))
                .registerConverter(IsolationLevel.class, text -> named(text, IsolationLevel.values()))
                .registerConverter(Workload.class, text -> named(text, Workload.values()))
                .registerConverter(Engine.class, text -> named(text, Engine.values()))
                .registerConverter(Backend.class, text -> named(text, Backend.values()));
    }

    /** Refuses, before any work is done, what cannot be run. */
    static void validate(Options options) {
        require(options.recordsOr(1) > 0, "--records must be at least 1.");
        require(options.runs >= 1 && options.runs <= MAX_RUNS, "--runs must be from 1 to %d.".formatted(MAX_RUNS));
        require(
                options.layers >= 1 && options.layers <= MAX_LAYERS,
                "--layers must be from 1 to %d.".formatted(MAX_LAYERS));
        require(
                options.padding >= 0 && options.padding <= MAX_PADDING,
                "--padding must be from 0 to %d.".formatted(MAX_PADDING));
        require(
                options.orders >= 1 && options.orders <= Options.MAX_ORDERS,
                "--orders must be from 1 to %d.".formatted(Options.MAX_ORDERS));
        require(options.sendRate >= MIN_RATE, "--send-rate must be at least %d.".formatted(MIN_RATE));
        require(options.duration.toSeconds() >= 1, "--duration must be at least 1s.");
        require(
                (double) options.sendRate
                                * options.warmUp.plus(options.duration).toSeconds()
                        <= MAX_STEADY_RECORDS,
                "--send-rate, --warm-up and --duration must come to at most %d records.".formatted(MAX_STEADY_RECORDS));
        require(
                options.modes.equals(Set.of(Mode.THROUGHPUT))
                        || !options.liveEngines().isEmpty(),
                "Nothing to run: only throughput has engines other than millrace, flink and streams.");
        require(
                options.engines.contains(Engine.MILLRACE)
                        || !(options.modes.contains(Mode.SHOP)
                                || options.modes.contains(Mode.BACKPRESSURE)
                                || options.padding > 0),
                "shop, backpressure and --padding need millrace among the --engines.");
        require(options.items >= 1 && options.items <= MAX_ITEMS, "--items must be from 1 to %d.".formatted(MAX_ITEMS));
        require(options.users >= 1, "--users must be at least 1.");
        // Each of an engine's two threads needs a partition.
        require(
                options.partitions >= 2 && options.partitions <= MAX_PARTITIONS,
                "--partitions must be from 2 to %d.".formatted(MAX_PARTITIONS));
        // Below this, the payments that wait for a free position could become late.
        require(
                options.rate >= MIN_RATE && options.rate <= Options.MAX_RATE,
                "--rate must be from %d to %d.".formatted(MIN_RATE, Options.MAX_RATE));
        require(
                options.heap.matches("[1-9]\\d*[mMgG]"),
                "--heap must be a size such as 256m or 2g, not '%s'.".formatted(options.heap));
        require(
                !options.modes.contains(Mode.THROUGHPUT) || !options.trials().isEmpty(),
                "Nothing to run: dedup needs rocksdb, so does streams for session and join, flink-panes runs only slide, loop runs only clean and tumble on the heap, and --layers needs millrace.");
        require(
                options.engines.stream().noneMatch(Engine::isMillrace) || Files.isRegularFile(options.millraceJar()),
                "%s does not exist. Build it with mvn -DskipTests package, or leave millrace out of --engines."
                        .formatted(options.millraceJar()));
        require(
                Files.exists(Usage.OWN_STATISTICS),
                "The benchmark reads CPU time and memory from /proc. Run it on Linux.");
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new ParameterException(new CommandLine(new Options()), message);
        }
    }

    private static <T> T named(String text, T[] choices) {
        return Arrays.stream(choices)
                .filter(choice -> choice.toString().equalsIgnoreCase(text.strip()))
                .findFirst()
                .orElseThrow(() ->
                        new TypeConversionException("'%s' is not one of %s".formatted(text, Arrays.toString(choices))));
    }

    private static Duration duration(String text) {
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
