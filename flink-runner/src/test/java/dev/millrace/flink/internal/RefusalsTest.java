package dev.millrace.flink.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.millrace.api.Chain;
import dev.millrace.api.Layer;
import dev.millrace.api.Processing;
import dev.millrace.api.Source;
import dev.millrace.api.Table;
import dev.millrace.api.Topic;
import dev.millrace.api.Windows;
import dev.millrace.flink.internal.Sales.Sale;
import dev.millrace.formats.Json;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.log.Partition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is refused before a job is submitted. None of it creates a topic. */
class RefusalsTest {
    @AutoClose
    final Rig rig = new Rig();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            --until=caught-up                                   | --until caught-up cannot run on Flink
            --http-port=0                                       | --http-port has no meaning on Flink
            --transaction-timeout=1h                            | transaction.max.timeout.ms is 900000
            --transaction-timeout=50ms                          | below --transaction-timeout (50 ms)
            --flink=execution.checkpointing.mode=AT_LEAST_ONCE  | but a chain needs EXACTLY_ONCE
            --flink=pipeline.max-parallelism=64                 | but a chain needs 128
            --flink=pipeline.object-reuse=perhaps               | A Flink setting is wrong
            --flink=unaligned                                   | --flink takes NAME=VALUE
            --kafka=isolation.level=read_uncommitted            | 'isolation.level' cannot be set
            --checkpoint-dir=nowhere:/checkpoints               | Flink has no file system
            --param=size=1h                                     | size
            """)
    void anOptionThatCannotHold(String option, String message) {
        assertRefused(Sales.counts(10), message, option);
    }

    @Test
    void theLatestRowOfATable() {
        var table = Table.ofCompacted(
                Source.ofCompacted("shops", Json.of(String.class), Json.of(Sale.class)), Duration.ofHours(1));

        assertRefused(
                Sales.chain(sales -> sales.lookupLatest("shop", table, Sale::shop, (sale, row) -> sale.shop())),
                "cannot run on Flink: lookupLatest");
    }

    @Test
    void aStepWhoseInputHasNoKnownClass() {
        assertRefused(
                Sales.chain(sales -> sales.map(Sale::shop)
                        .process("echo", Processing.emitting(String.class), (shop, c) -> c.emit(shop))),
                "Call ofType(YourRecord.class) before it");
    }

    @Test
    void anUpstreamChainWithNoCommitLog() {
        Source<Sale> written = Source.writtenBy("other", Topic.of("in", Sale.class));

        assertRefused(
                Chain.of(
                        "test",
                        Layer.of("layer", in -> in.read(written).map(Sale::shop).writeTo(Sales.OUT))),
                "If it runs on Flink it keeps no commit log");
    }

    @Test
    void aWindowAfterSessionsOnceInputIsLeftOut() {
        Chain chain = Sales.chain(sales -> Sales.count(
                sales.keyBy(Sale::shop)
                        .aggregate("visits", Windows.sessions(Duration.ofMillis(5)), List.of(Sales.COUNT))
                        .finals()
                        .map(row -> new Sale(0, row.key()))
                        .ofType(Sale.class),
                10));

        assertRefused(chain, "which rows 'layer/visits' has withheld", "--from=latest");
    }

    @Test
    void aNameThatHasRunButHasNoCheckpointHere() {
        rig.create("earlier", 1);
        rig.cluster.setGroupOffsets(rig.name, Map.of(new Partition("earlier", 0), 0L));

        assertRefused(Sales.counts(10), "so this name has run before");
    }

    @ParameterizedTest
    @CsvSource({
        "ended-4, closes its windows for good",
        "committed-4, give that to Flink with -s",
        "from-savepoint, give that to Flink with -s"
    })
    void anOlderCheckpointThanTheLastRunsState(String mark, String message) throws IOException {
        Path runs = rig.directory.resolve(rig.name);
        Files.createFile(
                Files.createDirectories(runs.resolve("run-9/job/chk-3")).resolve("_metadata"));
        Files.createFile(Files.createDirectories(runs.resolve("run-10")).resolve(mark));

        assertRefused(Sales.counts(10), message);
    }

    @Test
    void aCheckpointFromBeforeTheSavepointOfAFailedStop() throws IOException {
        Path run = rig.directory.resolve(rig.name).resolve("run-1");
        Files.createFile(Files.createDirectories(run.resolve("job/chk-3")).resolve("_metadata"));
        Files.createFile(run.resolve("committed-4"));

        assertRefused(Sales.counts(10), "give that to Flink with -s");
    }

    /** The other job commits as soon as this submission waits. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSecondJobBeforeTheFirstOnesFirstCheckpoint(boolean resumed) throws Exception {
        Path runs = rig.directory.resolve(rig.name);
        if (resumed) {
            Path old = Files.createFile(
                    Files.createDirectories(runs.resolve("run-1/job/chk-3")).resolve("_metadata"));
            Files.setLastModifiedTime(old, FileTime.fromMillis(0));
        }
        Path checkpoint = Files.createDirectories(runs.resolve("run-2/job/chk-4"));
        Thread submitter = Thread.currentThread();
        CompletableFuture<Path> otherJob = CompletableFuture.supplyAsync(() -> {
            await().atMost(Duration.ofMinutes(1))
                    .pollInterval(Duration.ofMillis(10))
                    .until(() -> Stream.of(submitter.getStackTrace())
                            .anyMatch(frame -> frame.getMethodName().equals("requireEnded")));
            return Rig.get(() -> Files.createFile(checkpoint.resolve("_metadata")));
        });

        assertRefused(Sales.counts(10), "is still taking checkpoints", "--checkpoint-interval=1s");
        assertThat(otherJob.get()).exists();
    }

    private void assertRefused(Chain chain, String message, String... options) {
        rig.create("in", 1);
        Sales.send(rig, "in", 0, 1, 2);

        assertThatThrownBy(() -> rig.prepare(chain, "run", options))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(message);
        assertThat(rig.cluster.describe(List.of("out", rig.name + ".dead-letters")))
                .isEmpty();
    }
}
