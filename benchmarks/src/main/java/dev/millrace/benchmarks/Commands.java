package dev.millrace.benchmarks;

import static java.util.Objects.requireNonNullElse;

import dev.millrace.benchmarks.chains.Chains;
import dev.millrace.benchmarks.peers.FlinkPeer;
import dev.millrace.benchmarks.peers.LoopPeer;
import dev.millrace.benchmarks.peers.StreamsPeer;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The command line of each engine. All run on the harness's own JDK, with one heap limit and no other tuning. */
final class Commands {
    private final Options options;
    private final String bootstrapServers;

    Commands(Options options, String bootstrapServers) {
        this.options = options;
        this.bootstrapServers = bootstrapServers;
    }

    /** The run keeps its checkpoints and temporary files under {@code scratch}. */
    List<String> of(Launch launch, Path scratch) {
        var command = java(options.heap, scratch);
        command.addAll(program(launch));
        command.addAll(List.of(launch.pipeline, "--bootstrap-servers", bootstrapServers, "--name", launch.name));
        command.addAll(
                List.of("--checkpoint-dir", scratch.resolve("checkpoints").toString()));
        command.addAll(List.of("--state", launch.backend.toString()));
        launch.parameters.forEach((name, value) -> command.addAll(List.of("--param", name + "=" + value)));
        if (launch.engine.isMillrace()) {
            addMillraceOptions(command, launch);
        } else if (launch.engine == Engine.MILLRACE_ON_FLINK) {
            addMillraceOptions(command, launch);
            options.flinkOptions.forEach((key, value) -> command.addAll(List.of("--flink", key + "=" + value)));
        } else {
            addPeerOptions(command, launch);
        }
        return command;
    }

    private List<String> program(Launch launch) {
        Engine engine = launch.engine;
        var program = new ArrayList<String>();
        if (engine.isMillrace()) {
            program.addAll(options.millraceJvmOptions);
        } else {
            program.add("-Dorg.slf4j.simpleLogger.showDateTime=true");
            program.add("-Dorg.slf4j.simpleLogger.log.org.apache.kafka=warn");
            // Streams would write a line for each late record, hundreds of megabytes for a skewed backlog.
            program.add("-Dorg.slf4j.simpleLogger.log.org.apache.kafka.streams.kstream=error");
        }
        program.addAll(
                switch (engine) {
                    case MILLRACE, MILLRACE_DATABIND -> millrace(launch.pipeline);
                    case MILLRACE_ON_FLINK ->
                        List.of(
                                "-jar",
                                options.root
                                        .resolve("examples/target/millrace-examples-flink.jar")
                                        .toString(),
                                "run");
                    case FLINK, FLINK_PANES -> mainClass(FlinkPeer.class);
                    case STREAMS -> List.of("-cp", streamsClassPath(), StreamsPeer.class.getName());
                    case LOOP -> mainClass(LoopPeer.class);
                });
        return program;
    }

    /** The jar comes first on the class path, so that it alone supplies the engine and its libraries. */
    private List<String> millrace(String pipeline) {
        String jar = options.millraceJar().toString();
        if (!Chains.NAMES.contains(pipeline)) {
            return List.of("-jar", jar, "run");
        }
        String chains = System.getProperty("java.class.path").split(File.pathSeparator, 2)[0];
        return List.of("-cp", jar + File.pathSeparator + chains, Chains.class.getName(), "run");
    }

    private void addMillraceOptions(List<String> command, Launch launch) {
        if (launch.engine == Engine.MILLRACE_DATABIND) {
            command.addAll(List.of("--param", "json=databind"));
        }
        addUnlessGiven(command, "--checkpoint-interval", launch.interval.toMillis() + "ms");
        addUnlessGiven(command, "--parallelism", "2");
        // The peers wait longer than Millrace does by default, which matters on an overloaded machine.
        addUnlessGiven(command, "--connect-timeout", "1m");
        if (launch.transactionTimeout != null) {
            addUnlessGiven(command, "--transaction-timeout", launch.transactionTimeout.toMillis() + "ms");
        }
        command.addAll(List.of("--until", launch.until.toString()));
        command.addAll(options.millraceOptions);
    }

    private void addPeerOptions(List<String> command, Launch launch) {
        command.add("--checkpoint-interval=" + launch.interval);
        if (launch.transactionTimeout != null) {
            command.add("--transaction-timeout=" + launch.transactionTimeout);
        }
        if (launch.until == Launch.Until.STOPPED) {
            command.add("--live");
        }
        if (launch.engine == Engine.FLINK_PANES) {
            command.add("--panes");
        }
        if (launch.engine == Engine.STREAMS) {
            command.add("--grace=" + requireNonNullElse(options.streamsGrace, launch.grace));
        }
        (launch.engine == Engine.STREAMS ? options.streamsOptions : options.flinkOptions)
                .forEach((key, value) -> command.addAll(List.of("--set", key + "=" + value)));
    }

    /** Flink's fork of RocksDB has the same class names as the original, which takes its place here. */
    private String streamsClassPath() {
        Stream<String> shared = Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty("java.class.path"))
                .filter(entry -> !new File(entry).getName().matches("(frocksdbjni|flink)-.*"));
        return Stream.concat(
                        shared,
                        Stream.of(options.root
                                .resolve("benchmarks/target/streams/rocksdbjni.jar")
                                .toString()))
                .collect(Collectors.joining(File.pathSeparator));
    }

    /** The start of a command, to which the caller adds. */
    static List<String> java(String heap, Path temporaryDirectory) {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        return new ArrayList<>(List.of(java.toString(), "-Xmx" + heap, "-Djava.io.tmpdir=" + temporaryDirectory));
    }

    static List<String> mainClass(Class<?> main) {
        return List.of("-cp", System.getProperty("java.class.path"), main.getName());
    }

    /** Millrace refuses an option that is given twice. */
    private void addUnlessGiven(List<String> command, String option, String value) {
        if (options.millraceOptions.stream()
                .noneMatch(given -> given.equals(option) || given.startsWith(option + "="))) {
            command.addAll(List.of(option, value));
        }
    }
}
