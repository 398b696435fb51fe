package dev.millrace.archetype;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testbench.EmbeddedKafka;
import dev.millrace.testbench.Records;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Does what a new user does, outside the checkout. */
@Tag("long")
class NewProjectIT {
    @TempDir
    static Path home;

    private static Path project;

    @BeforeAll
    static void generateAndPackage() throws Exception {
        maven(
                home,
                "org.apache.maven.plugins:maven-archetype-plugin:3.4.1:generate",
                "-DarchetypeCatalog=local",
                "-DarchetypeGroupId=dev.millrace",
                "-DarchetypeArtifactId=millrace-archetype",
                "-DarchetypeVersion=" + System.getProperty("millrace.version"),
                "-DgroupId=com.example",
                "-DartifactId=my-shop");
        project = home.resolve("my-shop");
        maven(project, "package", "-DskipTests", "-Pflink");
        maven(project, "package", "-DskipTests", "-Plinux-x64");
        Files.move(project.resolve("target/my-shop.jar"), home.resolve("linux-x64.jar"));

        assertThat(maven(project, "package"))
                .contains("Tests run: 2, Failures: 0, Errors: 0")
                .doesNotContain("overlapping");
    }

    @Test
    void theProjectHasItsReadmeAndIgnoresItsBuild() {
        assertThat(project.resolve("README.md"))
                .content()
                .contains("target/my-shop.jar")
                .doesNotContain("${");
        assertThat(project.resolve(".gitignore")).content().contains("target/");
    }

    @Test
    void theSampleRunsOnTheEmbeddedBroker() throws Exception {
        assertThat(maven(project, "-q", "test-compile", "exec:java"))
                .contains(
                        "ShopHour[hour=2025-03-01T09:00:00Z, shop=north, sales=2, revenue=19.75]",
                        "the amount is missing or negative");
    }

    @Test
    void theJarHoldsNoBrokerFlinkOrTestCode() throws IOException {
        try (JarFile jar = new JarFile(project.resolve("target/my-shop.jar").toFile())) {
            assertThat(jar.stream().map(JarEntry::getName))
                    .contains("com/example/Warehouse.class")
                    .noneMatch(name -> name.matches("(kafka|scala|org/apache/kafka/(metadata|raft|storage|streams)"
                            + "|org/apache/flink|org/junit|org/testcontainers|dev/millrace/(testbench|flink))/.*\\.class"
                            + "|com/example/(Sample|WarehouseTest|OnFlink)\\.class"));
        }
    }

    @Test
    void aProfileKeepsOnlyOnePlatformsNativeLibraries() throws IOException {
        assertThat(nativeLibraries(home.resolve("linux-x64.jar")))
                .hasSize(4)
                .contains("librocksdbjni-linux64.so")
                .allMatch(name -> name.matches(".*(linux64|linux/amd64|Linux/x86_64).*"));
        assertThat(nativeLibraries(project.resolve("target/my-shop.jar")))
                .contains("librocksdbjni-linux64.so", "librocksdbjni-osx-arm64.jnilib", "librocksdbjni-win64.dll");
    }

    @Test
    void theJarForFlinkHoldsNeitherFlinkNorRocksDb() throws IOException {
        try (JarFile jar =
                new JarFile(project.resolve("target/my-shop-flink.jar").toFile())) {
            assertThat(jar.getManifest().getMainAttributes().getValue("Main-Class"))
                    .isEqualTo("com.example.OnFlink");
            assertThat(jar.stream().map(JarEntry::getName))
                    .contains("org/apache/flink/connector/kafka/sink/KafkaSink.class")
                    .noneMatch(name -> name.matches("org/apache/flink/runtime/.*|.*rocksdb.*"));
        }
    }

    @Test
    void theJarRunsAloneOnABroker() throws Exception {
        assertRuns("-jar", "target/my-shop.jar", "run", "--name", "alone");
    }

    @Test
    void theJarForFlinkRunsBesideFlinksOwn() throws Exception {
        String classPath = System.getProperty("millrace.flink.libs") + File.pathSeparator + "target/my-shop-flink.jar";
        assertRuns("-cp", classPath, "com.example.OnFlink", "run", "--name", "on-flink");
    }

    private static void assertRuns(String... program) throws Exception {
        try (EmbeddedKafka kafka = EmbeddedKafka.start()) {
            assertRuns(kafka, program);
        }
    }

    private static void assertRuns(EmbeddedKafka kafka, String... program) throws Exception {
        Records records = new Records(kafka.bootstrapServers());
        kafka.createTopic("orders", 1);
        records.send("orders", Files.readAllLines(project.resolve("sample/orders.jsonl")));
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();

        run(
                project,
                Stream.concat(Stream.of(java), Stream.of(program)).toList(),
                "--checkpoint-dir",
                "checkpoints",
                "--bootstrap-servers",
                kafka.bootstrapServers(),
                "--until",
                "end");

        assertThat(records.readCommitted("dws_shop_hour"))
                .extracting(ConsumerRecord::value)
                .containsExactlyInAnyOrder(
                        "{\"hour\":\"2025-03-01T09:00:00Z\",\"shop\":\"north\",\"sales\":2,\"revenue\":19.75}",
                        "{\"hour\":\"2025-03-01T09:00:00Z\",\"shop\":\"south\",\"sales\":1,\"revenue\":8.00}",
                        "{\"hour\":\"2025-03-01T10:00:00Z\",\"shop\":\"north\",\"sales\":1,\"revenue\":30.00}");
    }

    private static List<String> nativeLibraries(Path file) throws IOException {
        try (JarFile jar = new JarFile(file.toFile())) {
            return jar.stream()
                    .map(JarEntry::getName)
                    .filter(name -> name.matches(".*\\.(so|dll|dylib|jnilib)"))
                    .toList();
        }
    }

    private static String maven(Path directory, String... arguments) throws Exception {
        String script = System.getProperty("os.name").startsWith("Windows") ? "mvn.cmd" : "mvn";
        String mvn =
                Path.of(System.getProperty("millrace.maven"), "bin", script).toString();
        String repository = "-Dmaven.repo.local=" + System.getProperty("millrace.repository");
        return run(directory, List.of(mvn, "-B", "-ntp", repository), arguments);
    }

    /** Returns all that the command printed. */
    private static String run(Path directory, List<String> program, String... arguments) throws Exception {
        List<String> command = new ArrayList<>(program);
        command.addAll(List.of(arguments));
        Path log = Files.createTempFile(home, "command-", ".log");
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            boolean ended = process.waitFor(10, TimeUnit.MINUTES);
            String output = Files.readString(log);
            assertThat(ended && process.exitValue() == 0)
                    .withFailMessage("%s failed:%n%s", command, output)
                    .isTrue();
            return output;
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }
}
