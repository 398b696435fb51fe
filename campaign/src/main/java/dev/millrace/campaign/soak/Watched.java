package dev.millrace.campaign.soak;

import dev.millrace.campaign.process.Child;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A {@link SoakChain} process on one backend, and the means to measure it. Linux only, since it reads {@code /proc}. */
final class Watched implements AutoCloseable {
    private static final int HEAP_MIB = 128;
    private static final double MIB = 1 << 20;
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Pattern ANNOUNCED = Pattern.compile("status at (http://127\\.0\\.0\\.1:\\d+)/");

    final String name;

    private final HttpClient http = HttpClient.newHttpClient();
    private final Path directory;
    private final Duration retention;
    private final List<String> command;
    private Child process;
    private String server = "";

    /** @param duration of the soak, within which retained checkpoints must come and go many times */
    Watched(String backend, String bootstrapServers, Path parent, Duration duration) throws IOException {
        name = backend;
        directory = parent.resolve(backend);
        retention = duration.dividedBy(12);
        command = Child.java(HEAP_MIB + "m");
        command.addAll(List.of(
                // The whole heap is resident from the start, so that the rest of the resident size is native.
                "-Xms" + HEAP_MIB + "m",
                "-XX:+AlwaysPreTouch",
                // Otherwise a full collection may leave dead objects in place, and count them.
                "-XX:MarkSweepDeadRatio=0",
                "-Djava.io.tmpdir=" + Files.createDirectories(directory.resolve("work/tmp")),
                "-D" + SoakChain.HEAP_FILE_PROPERTY + "=" + directory.resolve("heap"),
                "-cp",
                System.getProperty("java.class.path"),
                SoakChain.class.getName(),
                "run",
                "--name=" + name,
                "--param=prefix=" + name,
                "--bootstrap-servers=" + bootstrapServers,
                "--checkpoint-dir=" + directory.resolve("checkpoints"),
                "--state-dir=" + directory.resolve("work"),
                "--state=" + backend,
                "--state-memory=8m",
                "--parallelism=2",
                "--checkpoint-interval=1s",
                "--retain-every=" + duration.dividedBy(60).toSeconds() + "s",
                "--retain-for=" + retention.toSeconds() + "s"));
        process = start("--http-port=0");
    }

    void awaitServing() throws IOException, InterruptedException {
        long startNanos = System.nanoTime();
        Matcher announced = ANNOUNCED.matcher("");
        while (!announced.reset(process.output()).find()) {
            pause("serve its status", startNanos);
        }
        server = announced.group(1);
    }

    /** As a dashboard and an open status page would. Returns the metrics. */
    String scrape() throws IOException, InterruptedException {
        requireAlive();
        var unused = get("/status.json");
        return get("/metrics");
    }

    Sample sample(double seconds, Phase phase) throws IOException, InterruptedException {
        String metrics = scrape();
        Map<Gauge, Double> values = new EnumMap<>(Gauge.class);
        values.put(Gauge.HEAP_MIB, liveHeapBytes() / MIB);
        Path proc = Path.of("/proc", Long.toString(process.pid()));
        String status = Files.readString(proc.resolve("status"));
        values.put(Gauge.NATIVE_MIB, sum(status, "VmRSS:") / 1024.0 - HEAP_MIB);
        values.put(Gauge.THREADS, (double) sum(status, "Threads:"));
        try (Stream<Path> descriptors = Files.list(proc.resolve("fd"))) {
            values.put(Gauge.DESCRIPTORS, (double) descriptors.count());
        }
        List<BasicFileAttributes> checkpoints = files(directory.resolve("checkpoints"));
        // Twice, since the oldest retained checkpoint needs a base that is older still.
        FileTime needed = FileTime.from(Instant.now().minus(retention.multipliedBy(2)));
        values.put(Gauge.CHECKPOINTS_MIB, mib(checkpoints));
        values.put(Gauge.OLD_CHECKPOINT_FILES, (double) checkpoints.stream()
                .filter(file -> file.lastModifiedTime().compareTo(needed) < 0)
                .count());
        values.put(Gauge.WORK_MIB, mib(files(directory.resolve("work"))));
        return new Sample(
                seconds,
                phase,
                sum(metrics, "millrace_commit_seconds_count"),
                sum(metrics, "millrace_restarts_total"),
                sum(metrics, "millrace_lag_offsets"),
                values);
    }

    /** Stops the process, and has a new one read the rest of the input and close every window. */
    void finish() throws IOException, InterruptedException {
        process.terminate();
        requireSuccess();
        process = start("--until=end");
        requireSuccess();
    }

    private Child start(String flag) {
        List<String> whole = new ArrayList<>(command);
        whole.add(flag);
        // As docs/state.md advises. It also keeps the figures from depending on the number of cores.
        return Child.start(whole, Map.of("MALLOC_ARENA_MAX", "2"), log());
    }

    private long liveHeapBytes() throws IOException, InterruptedException {
        Path file = directory.resolve("heap");
        Files.deleteIfExists(file);
        long startNanos = System.nanoTime();
        while (!Files.exists(file)) {
            pause("measure its heap", startNanos);
        }
        return Long.parseLong(Files.readString(file));
    }

    private String get(String path) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create(server + path))
                .timeout(PATIENCE)
                .build();
        HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() != 200) {
            throw new IOException("The chain '%s' answered %s with %d.".formatted(name, path, response.statusCode()));
        }
        return response.body();
    }

    /** Of the numbers on the lines that begin with the name, each after its labels. */
    private static long sum(String text, String name) {
        return Pattern.compile("(?m)^" + name + "(?:\\{.*})?\\s+(\\S+)")
                .matcher(text)
                .results()
                .mapToLong(line -> (long) Double.parseDouble(line.group(1)))
                .sum();
    }

    private static double mib(List<BasicFileAttributes> files) {
        return files.stream().mapToLong(BasicFileAttributes::size).sum() / MIB;
    }

    private static List<BasicFileAttributes> files(Path root) throws IOException {
        List<BasicFileAttributes> files = new ArrayList<>();
        Files.walkFileTree(root, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                files.add(attributes);
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
                // The chain deletes files all the time.
                return e instanceof NoSuchFileException ? FileVisitResult.CONTINUE : super.visitFileFailed(file, e);
            }
        });
        return files;
    }

    private void pause(String goal, long startNanos) throws IOException, InterruptedException {
        requireAlive();
        if (System.nanoTime() - startNanos > PATIENCE.toNanos()) {
            throw new IOException("The chain '%s' did not %s. See %s.".formatted(name, goal, log()));
        }
        Thread.sleep(50);
    }

    private void requireAlive() throws IOException {
        if (!process.isAlive()) {
            throw new IOException("The chain '%s' has ended. See %s.".formatted(name, log()));
        }
    }

    private void requireSuccess() throws IOException, InterruptedException {
        if (process.awaitExit(PATIENCE) != 0) {
            throw new IOException("The chain '%s' did not end cleanly. See %s.".formatted(name, log()));
        }
    }

    private Path log() {
        return directory.resolveSibling(name + ".log");
    }

    @Override
    public void close() {
        process.kill();
    }
}
