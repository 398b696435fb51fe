package dev.millrace.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** The entry point of {@code scripts/benchmark}. Progress goes to standard error and the report to standard output. */
public final class Benchmark {
    /** Starts another command line, which runs on the same broker. */
    private static final String THEN = "--then";

    private record Job(List<String> args, Options options) {}

    private Benchmark() {}

    /** Exits with 0 if every run counts, 1 if one does not, and 2 if the command line is refused. */
    public static void main(String[] args) throws IOException, InterruptedException {
        System.getProperties().putIfAbsent("org.slf4j.simpleLogger.defaultLogLevel", "error");
        var jobs = new ArrayList<Job>();
        for (List<String> line : split(List.of(args))) {
            var options = new Options();
            CommandLine parser = OptionParser.of(options);
            try {
                parser.parseArgs(line.toArray(String[]::new));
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
            jobs.add(new Job(line, options));
        }
        System.exit(runAll(jobs) ? 0 : 1);
    }

    static List<List<String>> split(List<String> args) {
        var lines = new ArrayList<List<String>>();
        List<String> rest = args;
        for (int at = rest.indexOf(THEN); at >= 0; at = rest.indexOf(THEN)) {
            lines.add(rest.subList(0, at));
            rest = rest.subList(at + 1, rest.size());
        }
        lines.add(rest);
        return lines;
    }

    private static boolean runAll(List<Job> jobs) throws IOException, InterruptedException {
        try (var workspace = Workspace.create(jobs.get(0).options.root);
                var broker = BrokerProcess.start(
                        workspace.scratch(), workspace.logs().resolve("broker.log"))) {
            boolean passed = true;
            for (int index = 0; index < jobs.size(); index++) {
                Job job = jobs.get(index);
                workspace.report(heading(job.args, job.options));
                try (var rig = new Rig(job.options, workspace.of(index), broker)) {
                    for (Mode mode : job.options.modes) {
                        rig.clear(List.of());
                        passed &= run(mode.on(job.options, rig), workspace);
                    }
                }
            }
            return passed;
        }
    }

    private static boolean run(Measurement measurement, Workspace workspace) throws IOException, InterruptedException {
        try {
            measurement.run();
        } finally {
            // Whatever went wrong, the runs that did finish are worth keeping.
            workspace.report(measurement.caption());
            workspace.report(measurement.results().table());
        }
        return measurement.results().passed();
    }

    private static String heading(List<String> args, Options options) {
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
