package dev.millrace.benchmarks;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** The entry point of {@code scripts/benchmark}. Progress goes to standard error and the report to standard output. */
public final class Benchmark {
    private final Options options;

    private Benchmark(Options options) {
        this.options = options;
    }

    /** Exits with 0 if every run counts, 1 if one does not, and 2 if the command line is refused. */
    public static void main(String[] args) throws IOException, InterruptedException {
        System.getProperties().putIfAbsent("org.slf4j.simpleLogger.defaultLogLevel", "error");
        var options = new Options();
        CommandLine parser = OptionParser.of(options);
        try {
            parser.parseArgs(args);
            if (options.help) {
                parser.usage(System.out);
                return;
            }
            OptionParser.validate(options);
        } catch (ParameterException e) {
            System.err.println(e.getMessage());
            System.err.println("For the options, see scripts/benchmark --help.");
            System.exit(2);
        }
        System.exit(new Benchmark(options).runAll(List.of(args)) ? 0 : 1);
    }

    private boolean runAll(List<String> args) throws IOException, InterruptedException {
        try (var workspace = Workspace.create(options.root);
                var broker = BrokerProcess.start(
                        workspace.scratch(), workspace.logs().resolve("broker.log"));
                var rig = new Rig(options, workspace, broker)) {
            workspace.report(heading(args));
            boolean passed = true;
            for (Mode mode : options.modes) {
                rig.clear(List.of());
                Measurement measurement = mode.on(options, rig);
                try {
                    measurement.run();
                } finally {
                    // Whatever went wrong, the runs that did finish are worth keeping.
                    workspace.report(measurement.caption());
                    workspace.report(measurement.results().table());
                }
                passed &= measurement.results().passed();
            }
            return passed;
        }
    }

    private String heading(List<String> args) {
        return String.format(
                Locale.ROOT,
                "`%s`: heap %s, %s %s, %d cores.",
                ("scripts/benchmark " + String.join(" ", args)).strip(),
                options.heap,
                System.getProperty("java.vm.name"),
                Runtime.version(),
                Runtime.getRuntime().availableProcessors());
    }
}
