package dev.millrace.examples.shop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.examples.JobProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A job manager and task managers on loopback, each a process with nothing but Flink on its class path. */
final class FlinkCluster implements AutoCloseable {
    private static final String LIBS = System.getProperty("millrace.flink.libs");
    private static final Pattern JOB_ID = Pattern.compile("JobID (\\p{XDigit}{32})");

    /** The memory settings are those that the distribution's scripts would work out. */
    private static final String CONFIG = """
            jobmanager.rpc.address: 127.0.0.1
            jobmanager.bind-host: 127.0.0.1
            jobmanager.rpc.port: %d
            rest.address: 127.0.0.1
            rest.bind-address: 127.0.0.1
            rest.port: %d
            taskmanager.host: 127.0.0.1
            taskmanager.bind-host: 127.0.0.1
            taskmanager.numberOfTaskSlots: 2
            taskmanager.cpu.cores: 1
            taskmanager.memory.framework.heap.size: 128m
            taskmanager.memory.framework.off-heap.size: 128m
            taskmanager.memory.task.heap.size: 512m
            taskmanager.memory.task.off-heap.size: 0m
            taskmanager.memory.network.min: 128m
            taskmanager.memory.network.max: 128m
            taskmanager.memory.managed.size: 256m
            taskmanager.memory.jvm-metaspace.size: 256m
            taskmanager.memory.jvm-overhead.min: 192m
            taskmanager.memory.jvm-overhead.max: 192m
            heartbeat.interval: 1s
            pekko.ask.timeout: 60s
            client.timeout: 120s
            """;

    private final Path directory;
    private final List<JobProcess> taskManagers = new ArrayList<>();
    private final JobProcess jobManager;

    FlinkCluster(Path directory) throws IOException {
        this.directory = Files.createDirectories(directory);
        try (ServerSocket rpc = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                ServerSocket rest = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Files.writeString(
                    directory.resolve("config.yaml"), CONFIG.formatted(rpc.getLocalPort(), rest.getLocalPort()));
        }
        jobManager = start(
                "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint",
                List.of("--configDir", directory.toString()));
        addTaskManager();
        addTaskManager();
    }

    void addTaskManager() {
        taskManagers.add(start(
                "org.apache.flink.runtime.taskexecutor.TaskManagerRunner",
                List.of("--configDir", directory.toString())));
    }

    void killTaskManager() {
        taskManagers.remove(0).close();
    }

    /** Runs Flink's own command line, and returns what it printed. */
    String flink(int status, List<String> args) {
        try (JobProcess client = start("org.apache.flink.client.cli.CliFrontend", args)) {
            assertThat(client.awaitExit(Duration.ofMinutes(5)))
                    .as("%s%n%s", client.output(), logs())
                    .isEqualTo(status);
            return client.output();
        }
    }

    static String jobId(String submitted) {
        return JOB_ID.matcher(submitted).results().findFirst().orElseThrow().group(1);
    }

    void await(String what, BooleanSupplier condition) {
        try {
            jobManager.await(what, condition, Duration.ofMinutes(4));
        } catch (AssertionError e) {
            throw new AssertionError(logs(), e);
        }
    }

    private String logs() {
        return jobManager.output()
                + taskManagers.stream().map(JobProcess::output).collect(Collectors.joining());
    }

    private JobProcess start(String main, List<String> args) {
        List<String> command = new ArrayList<>(List.of("-Xmx768m", "-XX:+UseSerialGC"));
        // Flink's own scripts open this package, among others.
        command.addAll(List.of("--add-opens=java.base/java.util=ALL-UNNAMED", "-cp", LIBS, main));
        command.addAll(args);
        return JobProcess.startJava(command, Map.of("FLINK_CONF_DIR", directory.toString()));
    }

    @Override
    public void close() {
        taskManagers.forEach(JobProcess::close);
        jobManager.close();
    }
}
