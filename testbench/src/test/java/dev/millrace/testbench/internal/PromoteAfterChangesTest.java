package dev.millrace.testbench.internal;

import static dev.millrace.testbench.internal.ReplayRig.LIVE;
import static dev.millrace.testbench.internal.Tills.AS;
import static dev.millrace.testbench.internal.Tills.assertPromoted;
import static dev.millrace.testbench.internal.Tills.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.Chain;
import dev.millrace.api.Flow;
import dev.millrace.api.Layer;
import dev.millrace.api.Measure;
import dev.millrace.api.Source;
import dev.millrace.api.Topic;
import dev.millrace.api.UpsertTopic;
import dev.millrace.api.Windows;
import dev.millrace.api.internal.Graph;
import dev.millrace.formats.Json;
import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.Skips;
import dev.millrace.protocol.Until;
import dev.millrace.protocol.log.Partition;
import dev.millrace.runtime.internal.commit.Reset;
import dev.millrace.runtime.internal.promote.Discard;
import dev.millrace.runtime.internal.promote.Effect;
import dev.millrace.runtime.internal.replay.Replay;
import dev.millrace.runtime.internal.replay.Request;
import dev.millrace.runtime.internal.replay.Start;
import dev.millrace.runtime.internal.replay.Stop;
import dev.millrace.runtime.internal.upgrade.Edit;
import dev.millrace.testbench.internal.Tills.Jar;
import dev.millrace.testbench.internal.Tills.Sale;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where replay and promotion meet upgrades, resets, retention and skips. */
class PromoteAfterChangesTest {
    private static final Source<Sale> SALES =
            Source.ofMillis(Tills.IN, Json.of(Sale.class), Sale::time, Duration.ofSeconds(1));
    private static final Topic<Sale> OUT = Topic.of("out", Sale.class);
    private static final Measure<Object, Long> COUNT = Measure.count("count");
    private static final Graph COPYING = graph(sales -> sales.writeTo(OUT));
    private static final Graph DISTINCT = graph(sales -> sales.keyBy(Long.class, Sale::id)
            .distinct("once", Duration.ofSeconds(1))
            .writeTo(OUT));
    private static final Stop CAUGHT_UP = new Stop.AsRun(Until.CAUGHT_UP);

    private Tills tills;
    private ReplayRig rig;

    @BeforeEach
    void open(@TempDir Path spill) {
        tills = new Tills(1, spill);
        rig = tills.rig;
    }

    @Test
    void rowsThatANewStepStillHoldsAreNotRepeatedUnasked() {
        runOver(COPYING, 40);
        rig.graph = DISTINCT;
        tills.replay(new Start.OwnStart(), Until.CAUGHT_UP).finish();

        assertRefused(tills.promote().outcome(), "'out'", "--accept-repeats");

        tills.acceptRepeats = true;
        Effect out = assertPromoted(tills.promote()).effects().get(0);
        rig.run(Until.END).finish();
        assertThat(out.repeated()).isPositive().isEqualTo(tills.values("out").size() - 40);
        assertThat(out.surplus()).isZero();
    }

    @Test
    void rowsThatARemovedStepStillHeldAreNotSkipped() {
        runOver(DISTINCT, 40);
        assertThat(tills.values("out")).hasSizeLessThan(40);
        rig.graph = COPYING;
        tills.replay(new Start.OwnStart(), Until.CAUGHT_UP).finish();

        assertPromoted(tills.promote());

        rig.run(Until.END).finish();
        assertThat(tills.values("out")).isEqualTo(Tills.json(tills.sent));
    }

    @Test
    void aPromotionThatUndoesAResetLeavesNoStartFromWhichRightRowsWouldBeDeleted() {
        ReplayRig.Run live = tills.live(Jar.FIXED, 20, 25);
        reset(live);
        tills.save("reset");
        runOver(rig.graph, 40);
        tills.replay(Jar.FIXED);
        assertPromoted(tills.promote());

        // The reset would withhold the windows that were open then, and their rows would pass for wrong ones.
        assertThatThrownBy(() -> rig.plan("again", new Request(new Start.EventTime(6000), CAUGHT_UP)))
                .hasMessageContaining("retains no checkpoint from before");
        rig.replay("saved", new Request(new Start.Savepoint("reset"), CAUGHT_UP))
                .finish();
        assertRefused(tills.promote("saved", real -> real, () -> false).outcome(), "its state began empty at offset");
        tills.finishBesideACleanRun();
        tills.assertUpsertsAreClean();
    }

    @Test
    void theStartThatAResetMadeFitsAnySteps() {
        rig.graph = counting(1);
        ReplayRig.Run live = rig.run(Until.STOPPED);
        tills.send(25);
        rig.settle();
        reset(live);
        runOver(rig.graph, 75);

        rig.graph = counting(2);
        tills.replay(new Start.OwnStart(), Until.CAUGHT_UP).finish();

        assertThat(tills.latest("counts." + AS).values()).containsExactly("20", "20");
    }

    @Test
    void aResetDoesNotLetAnUpsertTopicsKeysMoveToOtherPartitions() {
        ReplayRig.Run live = tills.live(Jar.FIXED, 20, 0);
        rig.cluster.addPartition("dws");

        assertThatThrownBy(() -> reset(live)).hasMessageContaining("'dws' had 2 partitions and now has");
    }

    @Test
    void aReplayThatRetentionHasOvertakenIsRefusedEvenIfTheChainAcceptsGaps() {
        rig.acceptGaps = true;
        ReplayRig.Run live = tills.live(Jar.FIXED, 20, 10);
        tills.replay(Jar.FIXED);
        tills.send(60);
        rig.settle();
        rig.cluster.deleteBefore(new Partition(Tills.IN, 0), 35);

        assertRefused(tills.promote().outcome(), "were deleted before they were read", "has not been disturbed");

        live.assertRunning();
    }

    @Test
    void aReplayFromBeforeAnUpgradeNeitherDropsItsStateNorJoinsInHalfway() {
        runOver(COPYING, 20);
        tills.replay(new Start.OwnStart(), Until.CAUGHT_UP).finish();
        rig.graph = graph(sales -> {
            sales.writeTo(OUT);
            count(sales, "count", 1);
        });
        runOver(rig.graph, 40);

        assertThatThrownBy(() -> tills.replay(new Start.OwnStart(), Until.CAUGHT_UP))
                .hasMessageContaining("Use the jar and the parameters of the replay");
        rig.graph = COPYING;
        assertRefused(tills.promote().outcome(), "upgraded to write topic 'counts'", "has not been disturbed");
    }

    @Test
    void aReplayFromBeforeARenameNeedsItsFlagAndThePromotedChainDoesNot() {
        runOver(counting(1), 25);
        tills.save("before");
        Graph renamed = graph(sales -> count(sales, "tally", 1));
        List<Edit> rename = List.of(Edit.parse(Edit.Verb.RENAME_STATE, "rows/count=rows/tally"));
        rig.edits = rename;
        runOver(renamed, 20);
        Start before = new Start.Savepoint("before");

        rig.edits = List.of();
        assertThatThrownBy(() -> tills.replay(before, Until.CAUGHT_UP))
                .hasMessageContaining("--rename-state rows/count=rows/tally");
        rig.edits = rename;
        tills.replay(before, Until.CAUGHT_UP).finish();
        rig.edits = List.of();
        assertThat(assertPromoted(tills.promote()).effects()).noneMatch(Effect::stale);

        tills.send(15);
        rig.run(Until.END).finish();
        assertThat(tills.latest("counts").values()).hasSize(6).containsOnly("10");
    }

    @Test
    void aReplaySaysThatItSkipsWhatTheLiveChainWasToldTo() {
        rig.skips = new Skips(List.of(new Skips.Range(new Partition(Tills.IN, 1), 3, 3)));
        runOver(COPYING, 10);

        assertThat(rig.plan(AS, new Request(new Start.OwnStart(), CAUGHT_UP))
                        .preview()
                        .cautions())
                .containsExactly("--skip in:1=3 holds for this replay too.");
    }

    @Test
    void discardLeavesAnotherChainsReplayOfTheSameFullName() {
        runOver(COPYING, 10);
        rig.replay("a.b", new Request(new Start.OwnStart(), CAUGHT_UP)).finish();
        Replay other = new Replay(rig.environment(LIVE + ".a", "other"), LIVE + ".a", "b");

        assertThatThrownBy(() -> new Discard(other, rig.settings(), rig.cluster).run(false))
                .hasMessageContaining("is replay 'a.b' of chain 'live'");

        assertThat(rig.replay("a.b").description()).isPresent();
    }

    private void runOver(Graph graph, int sales) {
        rig.graph = graph;
        tills.send(sales);
        rig.run(Until.CAUGHT_UP).finish();
    }

    /** To empty state, at the offsets that the chain has reached. */
    private void reset(ReplayRig.Run live) {
        rig.scheduler.pass(Duration.ofSeconds(2));
        rig.settle();
        live.kill();
        new Reset(
                        new Plan(rig.graph, LIVE),
                        rig.settings(),
                        rig.environment(LIVE, LIVE),
                        rig.cluster,
                        new Reset.Target.Group())
                .apply();
    }

    private static Graph counting(int seconds) {
        return graph(sales -> count(sales, "count", seconds));
    }

    private static void count(Flow<Sale> sales, String step, int seconds) {
        sales.all()
                .aggregate(step, Windows.tumbling(Duration.ofSeconds(seconds)), List.of(COUNT))
                .writeTo(UpsertTopic.of("counts", Long.class), row -> row.get(COUNT));
    }

    private static Graph graph(Consumer<Flow<Sale>> steps) {
        return Graph.of(Chain.of("shop", Layer.of("rows", in -> steps.accept(in.read(SALES)))));
    }
}
