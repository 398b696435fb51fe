package dev.millrace.flink.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.Chain;
import dev.millrace.api.Layer;
import dev.millrace.api.UpsertTopic;
import dev.millrace.api.Windows;
import dev.millrace.flink.internal.Sales.Sale;
import dev.millrace.protocol.Refusal;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ResumingTest {
    private static final List<String> IN = List.of("in");

    @AutoClose
    final Rig rig = new Rig();

    @Test
    void aPartitionsWatermarkOutlastsARescaleAndAFinishedRunIsNotRepeated() {
        rig.create("in", 2);
        Sales.send(rig, "in", 0, 1, 2, 25);
        Sales.send(rig, "in", 1, 3);
        runUntilRead(Sales.counts(10));
        Sales.send(rig, "in", 0, 4);
        Sales.send(rig, "in", 1, 5);

        rig.start(Sales.counts(10), "--until=end", "--parallelism=3").awaitEnd();

        assertThat(Sales.rows(rig)).containsExactlyInAnyOrder("a@0=4", "a@20=1");
        assertThat(rig.read(rig.name + ".dead-letters"))
                .map(letter -> new String(letter.value(), UTF_8))
                .containsExactly("{\"ts\":4,\"shop\":\"a\"}");
        assertThat(rig.prepare(Sales.counts(10), "run", "--until=end")).isEmpty();
    }

    @Test
    @Tag("long")
    void aChangedStepHaltsTheJobAndLosesNothing() {
        rig.create("in", 1);
        Sales.send(rig, "in", 0, 1, 2);
        runUntilRead(Sales.counts(10));

        assertThat(rig.start(Sales.counts(20)).awaitHalt())
                .contains("Step 'layer/counts' or a type that it stores has changed");

        rig.start(Sales.counts(10), "--until=end").awaitEnd();
        assertThat(Sales.rows(rig)).containsExactly("a@0=2");
    }

    @Test
    @Tag("long")
    void aBugHaltsTheJobUntilItsRecordIsSkipped() {
        rig.create("in", 1);
        Sales.send(rig, "in", 0, 1, 0, 2);
        Chain chain = Sales.chain(sales -> sales.map(sale -> "r" + 2 / sale.ts()));

        assertThat(rig.start(chain, "--flink=restart-strategy.type=fixed-delay").awaitHalt())
                .contains("--skip in:0=1");

        rig.start(chain, "--until=end", "--skip=in:0=1").awaitEnd();
        assertThat(Sales.rows(rig)).containsExactly("r2", "r1");
    }

    @Test
    @Tag("long")
    void inputThatRetentionHasTakenHaltsTheJobUnlessGapsAreAccepted() throws Exception {
        rig.create("in", 1);
        Sales.send(rig, "in", 0, 1);
        runUntilRead(Sales.counts(10));
        Sales.send(rig, "in", 0, 2, 3);
        rig.admin
                .deleteRecords(Map.of(new TopicPartition("in", 0), RecordsToDelete.beforeOffset(2)))
                .all()
                .get();

        assertThat(rig.start(Sales.counts(10)).awaitHalt())
                .contains("Offsets 1 to 1 of topic in, partition 0 were deleted");

        rig.start(Sales.counts(10), "--until=end", "--accept-gaps").awaitEnd();
        assertThat(Sales.rows(rig)).containsExactly("a@0=2");
    }

    @Test
    @Tag("long")
    void whatFromLeftOutIsStillWithheldAfterARestore() {
        rig.create("in", 1);
        Sales.send(rig, "in", 0, 1, 2);
        runUntilRead(Sales.counts(10), "--from=latest");
        Sales.send(rig, "in", 0, 3, 11);

        rig.start(Sales.counts(10), "--from=latest", "--until=end").awaitEnd();

        assertThat(Sales.rows(rig)).containsExactly("a@10=1");
    }

    @Test
    @Tag("long")
    void aWidenedUpsertTopicHaltsTheJob() {
        rig.create("in", 1);
        Sales.send(rig, "in", 0, 1);
        Chain chain = Chain.of(
                "test",
                Layer.of(
                        "layer",
                        in -> in.read(Sales.IN)
                                .keyBy(Sale::shop)
                                .aggregate("counts", Windows.tumbling(Duration.ofMillis(10)), List.of(Sales.COUNT))
                                .writeTo(UpsertTopic.of("out", String.class), Sales::describe)));
        runUntilRead(chain);
        rig.widen("out", 2);

        assertThat(rig.start(chain).awaitHalt()).contains("had 1 partitions and now has 2");
    }

    @Test
    @Tag("long")
    void anAddedWindowSaysThatItsFirstRowsAreIncomplete() {
        rig.create("in", 1);
        Sales.send(rig, "in", 0, 1);
        runUntilRead(Sales.chain(sales -> sales.filter(sale -> false).map(Sale::shop)));
        Sales.send(rig, "in", 0, 2);
        Chain added = Sales.chain(sales -> sales.keyBy(Sale::shop)
                .aggregate("counts", Windows.tumbling(Duration.ofMillis(10)), List.of(Sales.COUNT))
                .finals()
                .map(row -> "complete " + row.isComplete(Sales.COUNT)));

        rig.start(added, "--until=end").awaitEnd();

        assertThat(Sales.rows(rig)).containsExactly("complete false");
    }

    @Test
    @Tag("long")
    void anotherInputTypeIsRefusedAfterAnUnalignedCheckpoint() {
        record Wider(String shop, long ts, long extra) {}
        rig.create("in", 1);
        Sales.send(rig, "in", 0, 1);
        runUntilRead(Sales.counts(10), "--flink=execution.checkpointing.unaligned.enabled=true");
        Chain changed = Sales.chain(sales -> sales.map(sale -> new Wider(sale.shop(), sale.ts(), 0))
                .ofType(Wider.class)
                .keyBy(Wider::shop)
                .aggregate("counts", Windows.tumbling(Duration.ofMillis(10)), List.of(Sales.COUNT))
                .finals()
                .map(Sales::describe));

        assertThat(rig.start(changed).awaitHalt()).contains("this unaligned checkpoint may hold");
    }

    @Test
    void aSavepointIsNotUsedAgainOnceOutputHasFollowedIt() throws Exception {
        rig.create("in", 1);
        Chain chain = Sales.chain(sales -> sales.map(sale -> "r" + sale.ts()));
        Sales.send(rig, "in", 0, 1);
        Rig.Job first = rig.start(chain);
        first.awaitRead(IN);
        String savepoint = first.client
                .stopWithSavepoint(false, rig.directory.toString(), SavepointFormatType.CANONICAL)
                .get();
        String option = "--flink=execution.state-recovery.path=";
        Sales.send(rig, "in", 0, 2);
        runUntilRead(chain, option + savepoint);

        for (String spelling : List.of(savepoint, URI.create(savepoint).getPath() + "/", savepoint + "/_metadata")) {
            assertThatThrownBy(() -> rig.prepare(chain, "run", option + spelling))
                    .isInstanceOf(Refusal.class)
                    .hasMessageContainingAll("would write it again", "run-2/from-savepoint");
        }

        rig.start(chain, "--until=end").awaitEnd();
        assertThat(Sales.rows(rig)).containsExactly("r1", "r2");
    }

    @Test
    void aJobsTransactionalIdsAreNoPrefixOfItsReplays() {
        assertThat(Outputs.transactionalIdPrefix("shop.flink")).doesNotStartWith(Outputs.transactionalIdPrefix("shop"));
    }

    private void runUntilRead(Chain chain, String... options) {
        Rig.Job job = rig.start(chain, options);
        job.awaitRead(IN);
        job.cancel();
    }
}
