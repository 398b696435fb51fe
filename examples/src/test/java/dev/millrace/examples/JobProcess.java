package dev.millrace.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** A job in a JVM of its own, with its output captured. Closing it kills it. */
public final class JobProcess implements AutoCloseable {
    public static final Path JAR = Path.of(System.getProperty("millrace.jar", "target/millrace-examples.jar"));
    public static final Path FLINK_JAR = JAR.resolveSibling("millrace-examples-flink.jar");
    public static final Path ROOT =
            Path.of(System.getProperty("millrace.root", "..")).toAbsolutePath().normalize();

    /** Only a hung job takes this long. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Path directory;
    private final Process process;

    private JobProcess(List<String> javaArguments, Map<String, String> environment) {
        try {
            directory = Files.createTempDirectory("millrace-job-");
            var command = new ArrayList<>(List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-Xmx256m",
                    // These jobs are short, and start sooner without the optimising compiler.
                    "-XX:TieredStopAtLevel=1",
                    // A killed JVM leaves its unpacked native libraries behind.
                    "-Djava.io.tmpdir=" + directory));
            command.addAll(javaArguments);
            var builder = new ProcessBuilder(command)
                    .redirectOutput(directory.resolve("stdout").toFile())
                    .redirectError(directory.resolve("stderr").toFile());
            // The JVM announces its option variables on standard error.
            builder.environment().keySet().removeIf(name -> name.matches("MILLRACE_.*|.*JAVA.*_OPTIONS"));
            builder.environment().putAll(environment);
            process = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Starts the examples jar. */
    public static JobProcess start(String... args) {
        return start(List.of(args));
    }

    public static JobProcess start(List<String> args) {
        return start(args, Map.of());
    }

    public static JobProcess start(List<String> args, Map<String, String> environment) {
        return new JobProcess(concat(List.of("-jar", JAR.toString()), args), environment);
    }

    /** Starts the examples jar that has Flink inside. */
    public static JobProcess startOnFlink(List<String> args) {
        return new JobProcess(concat(List.of("-XX:+UseSerialGC", "-jar", FLINK_JAR.toString()), args), Map.of());
    }

    /** @param javaArguments all that follows the word {@code java} */
    public static JobProcess startJava(List<String> javaArguments, Map<String, String> environment) {
        return new JobProcess(javaArguments, environment);
    }

    /** Starts a main class of the tests, with only the examples jar beside it. */
    public static JobProcess startMain(Class<?> main, List<String> jvmOptions, List<String> args) {
        String classPath = JAR + java.io.File.pathSeparator + JAR.resolveSibling("test-classes");
        return new JobProcess(concat(concat(jvmOptions, List.of("-cp", classPath, main.getName())), args), Map.of());
    }

    /** Starts a main class of the examples jar, with one more jar beside it. */
    public static JobProcess startBeside(Path jar, Class<?> main, List<String> args, Map<String, String> environment) {
        String classPath = JAR + java.io.File.pathSeparator + jar;
        return new JobProcess(concat(List.of("-cp", classPath, main.getName()), args), environment);
    }

    /** Starts a program that is among the tests' libraries. */
    public static JobProcess startFromTestClassPath(String main, List<String> args, Map<String, String> environment) {
        return new JobProcess(concat(List.of("-cp", System.getProperty("java.class.path"), main), args), environment);
    }

    public String stdout() {
        return read("stdout");
    }

    public String stderr() {
        return read("stderr");
    }

    /** Standard error, then standard output. */
    public String output() {
        return stderr() + stdout();
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Returns the exit status. */
    public int awaitExit() {
        return awaitExit(PATIENCE);
    }

    public int awaitExit(Duration patience) {
        if (!exitsWithin(process, patience)) {
            throw new AssertionError("The job is still running after %s:%n%s".formatted(patience, output()));
        }
        return process.exitValue();
    }

    /** Returns once the job has printed the text, and fails if it exits first. */
    public void awaitOutput(String text) {
        await("it printed '" + text + "'", () -> output().contains(text));
    }

    /** Returns once the condition holds, and fails if the job exits first. */
    public void await(String what, BooleanSupplier condition) {
        await(what, condition, PATIENCE);
    }

    public void await(String what, BooleanSupplier condition, Duration patience) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            boolean over =
                    exitsWithin(process, Duration.ofMillis(20)) || System.nanoTime() - start > patience.toNanos();
            if (over && !condition.getAsBoolean()) {
                throw new AssertionError("The job ended or hung before %s:%n%s".formatted(what, output()));
            }
        }
    }

    /** Sends SIGKILL and waits for the process to go. */
    public void kill() {
        process.destroyForcibly();
        awaitExit();
    }

    /** Sends a signal such as {@code TERM}, {@code STOP} or {@code CONT}. */
    public void signal(String name) {
        try {
            var kill =
                    new ProcessBuilder("sh", "-c", "kill -s \"$0\" \"$1\"", name, Long.toString(process.pid())).start();
            if (!exitsWithin(kill, PATIENCE) || kill.exitValue() != 0) {
                throw new AssertionError("Could not send SIG%s to the job:%n%s".formatted(name, output()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        kill();
        try {
            org.apache.kafka.common.utils.Utils.delete(directory.toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String read(String stream) {
        try {
            return new String(Files.readAllBytes(directory.resolve(stream)), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean exitsWithin(Process process, Duration time) {
        try {
            return process.waitFor(time.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    private static List<String> concat(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
