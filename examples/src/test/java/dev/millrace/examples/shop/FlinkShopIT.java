package dev.millrace.examples.shop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.examples.JobProcess;
import dev.millrace.examples.demo.ShopComputation;
import dev.millrace.examples.demo.ShopOutput;
import dev.millrace.examples.shopdata.Event;
import dev.millrace.examples.shopdata.Generator;
import dev.millrace.examples.shopdata.Trade;
import dev.millrace.testbench.EmbeddedKafka;
import dev.millrace.testbench.Records;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shop on Flink, against a direct computation and against the local engine. */
@Tag("long")
class FlinkShopIT {
    private static final List<Event> TRADE = Trade.generate(2, 2000);
    private static final Pattern SAVEPOINT = Pattern.compile("Savepoint completed. Path: (\\S+)");

    @AutoClose
    final EmbeddedKafka kafka = EmbeddedKafka.start();

    @AutoClose
    final Generator generator;

    @AutoClose
    final Admin admin = Admin.create(Map.of("bootstrap.servers", kafka.bootstrapServers()));

    @TempDir
    Path directory;

    FlinkShopIT() throws Exception {
        generator = new Generator(kafka.bootstrapServers(), TRADE);
    }

    @Test
    void aClusterIsExactAfterAKilledTaskManagerAndAfterASavepointAndARescale() throws Exception {
        try (FlinkCluster cluster = new FlinkCluster(directory.resolve("flink"))) {
            generator.sendUpTo(20);
            String job = FlinkCluster.jobId(cluster.flink(0, submit("-d", "-p", "3")));
            awaitCheckpoint(cluster, 0);
            assertThat(cluster.flink(1, submit("-d"))).contains("A job named 'shop' is still taking checkpoints");

            generator.sendUpTo(40);
            cluster.killTaskManager();
            long before = recordsRead("shop");
            cluster.addTaskManager();
            generator.sendUpTo(60);
            awaitCheckpoint(cluster, before);
            before = recordsRead("shop");
            generator.sendUpTo(70);
            awaitCheckpoint(cluster, before);

            generator.sendUpTo(80);
            String stopped = cluster.flink(
                    0,
                    List.of(
                            "stop",
                            "--savepointPath",
                            directory.resolve("savepoints").toString(),
                            job));
            String savepoint = SAVEPOINT
                    .matcher(stopped)
                    .results()
                    .findFirst()
                    .orElseThrow()
                    .group(1);
            assertThat(cluster.flink(1, submit("-d"))).contains("give that to Flink with -s");

            generator.sendUpTo(100);
            List<String> last = submit("-p", "4", "-s", savepoint);
            last.add("--until=end");
            cluster.flink(0, last);
        }
        assertExact();
    }

    /** The steps of docs/flink.md. */
    @Test
    void aLocalChainMovesByAReplayThatDiffFindsEqual() throws Exception {
        generator.sendUpTo(60);
        try (JobProcess local = JobProcess.start(command("run"))) {
            local.awaitOutput("shop: running");
            try (JobProcess refused = JobProcess.startOnFlink(command("run"))) {
                assertThat(refused.awaitExit()).isEqualTo(2);
                assertThat(refused.output()).contains("'shop' has run on the local engine");
            }
            try (JobProcess flink = JobProcess.startOnFlink(
                    command("replay", "--as=flink", "--parallelism=2", "--checkpoint-interval=1s"))) {
                flink.await("it had a checkpoint", () -> recordsRead("shop.flink") > 0);
                generator.sendUpTo(80);
            }
            generator.sendUpTo(100);
            try (JobProcess flink = JobProcess.startOnFlink(
                    command("replay", "--as=flink", "--parallelism=3", "--checkpoint-interval=1s"))) {
                flink.await("it had caught up", () -> recordsRead("shop.flink") >= recordsRead("shop"));
                List<String> shadows = admin.listTopics().names().get().stream()
                        .filter(name -> name.endsWith(".flink"))
                        .toList();
                assertThat(shadows).contains("dws_top_ten.flink");
                for (String shadow : shadows) {
                    String topic = shadow.substring(0, shadow.lastIndexOf('.'));
                    flink.await(topic + " was equal", () -> diff(topic, shadow).contains("No difference."));
                }
                assertThat(diff("shop.dead-letters", "shop.flink.dead-letters")).contains("No difference.");
            }
            local.signal("TERM");
            assertThat(local.awaitExit()).isZero();
        }
    }

    private String diff(String topic, String with) {
        try (JobProcess diff = JobProcess.start(command("diff", "--topic=" + topic, "--with=" + with))) {
            assertThat(diff.awaitExit()).as(diff.output()).isZero();
            return diff.output();
        }
    }

    private void assertExact() {
        ShopOutput expected = ShopComputation.of(TRADE);
        assertThat(ShopOutput.read(new Records(kafka.bootstrapServers()), List.of("shop"))
                        .differencesFrom(expected))
                .isEmpty();
    }

    private void awaitCheckpoint(FlinkCluster cluster, long beyond) {
        cluster.await("a checkpoint had more input", () -> recordsRead("shop") > beyond);
    }

    private long recordsRead(String group) {
        return admin
                .listConsumerGroupOffsets(group)
                .partitionsToOffsetAndMetadata()
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .values()
                .stream()
                .mapToLong(OffsetAndMetadata::offset)
                .sum();
    }

    private List<String> submit(String... flinkOptions) {
        List<String> args = new ArrayList<>(List.of("run"));
        args.addAll(List.of(flinkOptions));
        args.add(JobProcess.FLINK_JAR.toString());
        args.addAll(command("run", "--state=rocksdb", "--checkpoint-interval=2s"));
        return args;
    }

    private List<String> command(String word, String... options) {
        List<String> args = new ArrayList<>(List.of(word, "shop", "--bootstrap-servers=" + kafka.bootstrapServers()));
        // However slow the machine, time must not advance by idleness.
        args.addAll(List.of("--checkpoint-dir=" + directory.resolve("checkpoints"), "--idle-timeout=1h"));
        args.addAll(List.of(options));
        return args;
    }
}
