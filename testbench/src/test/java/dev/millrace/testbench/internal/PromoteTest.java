package dev.millrace.testbench.internal;

import static dev.millrace.testbench.internal.ReplayRig.LIVE;
import static dev.millrace.testbench.internal.Tills.AS;
import static dev.millrace.testbench.internal.Tills.assertPromoted;
import static dev.millrace.testbench.internal.Tills.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.internal.Graph;
import dev.millrace.options.OffsetList;
import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.From;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Until;
import dev.millrace.protocol.log.OutputRecord;
import dev.millrace.protocol.log.Partition;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.diff.Difference;
import dev.millrace.runtime.internal.kept.KeptCheckpoint;
import dev.millrace.runtime.internal.kept.KeptCheckpoints;
import dev.millrace.runtime.internal.promote.Discard;
import dev.millrace.runtime.internal.promote.Effect;
import dev.millrace.runtime.internal.promote.Promotion;
import dev.millrace.runtime.internal.replay.Replay;
import dev.millrace.runtime.internal.replay.Request;
import dev.millrace.runtime.internal.replay.Start;
import dev.millrace.runtime.internal.replay.Stop;
import dev.millrace.testbench.internal.Tills.Jar;
import dev.millrace.testbench.internal.Tills.Sale;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PromoteTest {
    private static final int BEFORE = 25;
    private static final Jar BUGGY = Jar.buggyFrom(BEFORE);

    @TempDir
    Path spill;

    @Test
    void aKillAfterAnyChangeLeavesAChainThatRunsOrRefusesAndARepeatFinishes() {
        Set<String> states = new HashSet<>();
        List<Effect> whole = assertPromoted(withFix(1).promote()).effects();
        for (int changes = 1; ; changes++) {
            Tills tills = withFix(1);
            List<String> uncorrected = tills.values("dws");
            Mortal mortal = new Mortal(changes);

            tills.promote(AS, mortal, mortal::isDead);

            if (!mortal.isDead()) {
                break;
            }
            boolean barred = tills.lastCommit().promoting().isPresent();
            boolean adopted = !barred && tills.commits().stream().anyMatch(PromoteTest::isCorrection);
            states.add(barred ? "barred" : adopted ? "adopted" : "untouched");
            if (barred) {
                assertRefused(tills.tryToRun(), "Replay 'fix' is being promoted");
            } else {
                assertThat(tills.tryToRun()).isEmpty();
                assertThat(adopted || tills.values("dws").equals(uncorrected)).isTrue();
            }
            List<Effect> reported = assertPromoted(tills.promote()).effects();
            assertThat(reported)
                    .map(PromoteTest::unsaid)
                    .isEqualTo(whole.stream().map(PromoteTest::unsaid).toList());
            assertSwitched(tills, tills.sent.size());
        }
        assertThat(states).containsExactlyInAnyOrder("untouched", "barred", "adopted");
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3})
    void inputMayFlowThroughPromotionsThatAreKilledAgainAndAgain(long seed) {
        Tills tills = new Tills(seed, spill);
        ReplayRig.Run live = tills.live(BUGGY, BEFORE, 40);
        tills.deploy(Jar.FIXED);
        ReplayRig.Run following = tills.replay(new Start.Savepoint("before"), Until.STOPPED);
        tills.rig.settle();

        for (int changes = 1; tills.commits().stream().noneMatch(PromoteTest::isCorrection) || isBarred(tills); ) {
            Mortal mortal = new Mortal(changes += tills.rig.random.nextInt(12));
            tills.promote(AS, mortal, () -> {
                tills.send(tills.sent.size() < 300 && tills.rig.random.nextInt(8) == 0 ? 1 : 0);
                return mortal.isDead();
            });
            assertThat(changes).isLessThan(1000);
        }

        int switchedAt = tills.values("ods").size();
        assertThat(tills.sent).hasSizeGreaterThan(switchedAt);
        List<String> detailed = tills.values("dwd");
        tills.rig.scheduler.pass(Duration.ofSeconds(2));
        tills.rig.settle();
        assertRefused(live.outcome(), "taken over");
        assertRefused(following.outcome(), "taken over");
        List<String> read = tills.values("ods");
        tills.finishBesideACleanRun();
        tills.assertUpsertsAreClean();
        assertThat(tills.values("ods")).isEqualTo(Tills.json(tills.sent));
        List<String> expected = new ArrayList<>(detailed);
        tills.sent.stream()
                .filter(sale -> !read.containsAll(Tills.json(List.of(sale))))
                .forEach(sale -> expected.addAll(Tills.json(Jar.FIXED.detail(sale))));
        assertThat(tills.values("dwd")).containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void itSaysWhatCannotBeUnsaidAndWhichTopicsAreStale() {
        Tills tills = withFix(2);
        List<Sale> sales = tills.sent;

        List<Effect> effects = assertPromoted(tills.promote()).effects();

        Effect dwd = effect(effects, "dwd");
        assertThat(dwd.lacking()).isPositive().isEqualTo(count(sales, 0, 1));
        assertThat(dwd.surplus()).isPositive().isEqualTo(count(sales, 1, 0));
        assertThat(dwd.wrong()).isPositive().isEqualTo(count(sales, 1, 1));
        assertThat(dwd.written()).isZero();
        assertThat(dwd.examples()).hasSize(5);
        assertThat(effect(effects, "dws").deleted()).isPositive();
        assertThat(effects)
                .filteredOn(Effect::stale)
                .map(Effect::topic)
                .containsExactly("closed", "dwd", "dws", "visits");
        long rows =
                effects.stream().mapToLong(one -> one.written() + one.deleted()).sum();
        assertThat(tills.commits()).filteredOn(PromoteTest::isCorrection).hasSize((int) (rows + 19) / 20);
        assertThat(rows).isGreaterThan(20);
        Map<String, Difference> after = tills.diff();
        assertThat(after.get("dws").isEmpty()).isTrue();
        assertThat(after.get("dwd").changed()).isEqualTo(dwd.wrong());
    }

    @Test
    void aRepeatAfterTheChainHasRunOnLeavesItRunning() {
        Tills tills = withFix(3);
        List<Effect> first = assertPromoted(tills.promote()).effects();
        ReplayRig.Run live = tills.rig.run(Until.STOPPED);
        tills.send(20);
        tills.rig.settle();

        Promotion again = assertPromoted(tills.promote());

        assertThat(again.outcome().orElseThrow().message()).contains("promoted already");
        assertThat(again.effects()).isEqualTo(first);
        assertUndisturbed(tills, live);
    }

    @Test
    void windowsThatTheLiveChainWasStillFiringAreWrittenOnce() {
        Tills tills = new Tills(4, spill);
        ReplayRig.Run live = tills.live(Jar.FIXED, BEFORE, 0);
        tills.replay(Jar.FIXED);
        for (int shop = 0; shop < 4000; shop++) {
            tills.send(5000, "shop" + shop);
        }
        tills.rig.settle();
        int closed = tills.values("closed").size();
        tills.send(9000, "shop0");
        tills.send(9000, "shop0");
        tills.rig.runUntil(() -> {
            tills.rig.scheduler.pass(Duration.ofMillis(5));
            return tills.rig.cluster.read("closed").size() > closed;
        });
        live.kill();
        assertThat(tills.values("closed")).as("the burst was cut short").hasSizeLessThan(closed + 3000);

        List<Effect> effects = assertPromoted(tills.promote()).effects();

        assertThat(effect(effects, "closed").written()).isPositive();
        assertThat(effects).noneMatch(Effect::stale);
        tills.finishBesideACleanRun();
        assertThat(tills.values("closed")).isEqualTo(tills.values("clean.closed"));
        tills.assertUpsertsAreClean();
    }

    @Test
    void rowsOfAReplayWhoseTimeIsAheadAreNotSkippedEvenIfTheCopyingIsKilled() {
        Tills tills = new Tills(5, spill);
        tills.live(new Jar(Long.MAX_VALUE, Duration.ofSeconds(12)), BEFORE, 150);
        tills.replay(Jar.FIXED);
        int closed = tills.values("closed").size();

        tills.promote(AS, UnaryOperator.identity(), () -> isBarred(tills));
        assertThat(tills.values("closed")).hasSize(closed + 20);
        assertPromoted(tills.promote());

        tills.finishBesideACleanRun();
        assertThat(tills.values("closed")).isEqualTo(tills.values("clean.closed"));
    }

    @Test
    void aReplayWhoseTimeIsBehindIsRefusedUnlessRepeatsAreAccepted() {
        Tills tills = new Tills(6, spill);
        tills.live(Jar.FIXED, BEFORE, 100);
        tills.replay(new Jar(Long.MAX_VALUE, Duration.ofSeconds(4)));

        assertRefused(tills.promote().outcome(), "'closed'", "--accept-repeats", "is unchanged");
        assertThat(tills.tryToRun()).isEmpty();

        tills.acceptRepeats = true;
        long repeated =
                effect(assertPromoted(tills.promote()).effects(), "closed").repeated();
        tills.finishBesideACleanRun();
        assertThat(repeated).isPositive();
        assertThat(tills.values("closed")).hasSize(tills.values("clean.closed").size() + (int) repeated);
        tills.assertUpsertsAreClean();
    }

    @Test
    void aPartitionThatWasIdleForTheLiveChainDoesNotHoldTheReplayBack() {
        Tills tills = new Tills(7, spill);
        tills.rig.idleTimeout = Duration.ofHours(1);
        tills.live(Jar.FIXED, BEFORE, 0);
        tills.partitions = 1;
        tills.rig.scheduler.advanceClock(Duration.ofHours(2));
        tills.send(60);
        tills.rig.settle();
        tills.replay(new Start.OwnStart(), Until.CAUGHT_UP).finish();
        assertThat(tills.values("closed.fix"))
                .hasSizeLessThan(tills.values("closed").size());

        assertPromoted(tills.promote());

        tills.finishBesideACleanRun();
        assertThat(tills.values("closed")).isEqualTo(tills.values("clean.closed"));
    }

    @Test
    void rowsFromBeforeTheReplayAndFromOtherWritersAreLeftAlone() {
        Tills tills = new Tills(8, spill);
        tills.send(30);
        tills.rig.run("predecessor", new From.Earliest(), Until.END).finish();
        Map<String, String> inherited = tills.latest("dws");
        tills.rig.scheduler.advanceClock(Duration.ofMinutes(1));
        tills.deploy(Jar.buggyFrom(0));
        tills.rig.run(LIVE, new From.Latest(), Until.STOPPED);
        tills.rig.settle();
        tills.send(70);
        tills.rig.settle();
        MemoryLog log = tills.rig.cluster.log(new Partition("dws", 0));
        byte[] foreign = "foreign".getBytes(UTF_8);
        log.reveal(log.reserve(new OutputRecord("dws", 0, foreign, foreign, List.of()), Long.MAX_VALUE));
        tills.send(20);
        tills.rig.settle();
        tills.deploy(Jar.FIXED);
        tills.replay(new Start.OwnStart(), Until.CAUGHT_UP).finish();

        assertPromoted(tills.promote());

        assertThat(tills.latest("dws"))
                .containsAllEntriesOf(inherited)
                .containsAllEntriesOf(tills.latest("dws.fix"))
                .hasSize(inherited.size() + tills.latest("dws.fix").size() + 1);
    }

    @Test
    void anOpenWindowThatOnlyTheBugFiredAgainGetsItsEarlierRowBack() {
        Tills tills = new Tills(16, spill);
        tills.live(Jar.buggyFrom(3), 0, 0);
        List.of("other", "quiet", "quiet").forEach(shop -> tills.send(5000, shop));
        tills.rig.settle();
        tills.save("open");
        String early = tills.latest("dws").get("5000/6000/quiet");
        while (tills.sent.size() <= 26) {
            tills.send(5000, tills.sent.size() % 13 == 0 ? "quiet" : "other");
        }
        tills.rig.settle();
        assertThat(tills.latest("dws").get("5000/6000/quiet")).isNotEqualTo(early);
        tills.deploy(Jar.FIXED);
        tills.replay(new Start.Savepoint("open"), Until.CAUGHT_UP).finish();

        assertPromoted(tills.promote());

        assertThat(tills.latest("dws").get("5000/6000/quiet")).isNotNull().isEqualTo(early);
    }

    @Test
    void aLaterPromotionKeepsTheCorrectionsOfAnEarlierOneThatPrecedeItsStart() {
        Tills tills = withFix(9);
        tills.save("later");
        assertPromoted(tills.promote());
        Map<String, String> corrected = tills.latest("dws");
        corrected.keySet().removeIf(key -> !key.startsWith("3000/"));
        tills.rig
                .replay("again", new Request(new Start.Savepoint("later"), new Stop.AsRun(Until.CAUGHT_UP)))
                .finish();

        assertPromoted(tills.promote("again", UnaryOperator.identity(), () -> false));

        assertThat(corrected).isNotEmpty();
        assertThat(tills.latest("dws")).containsAllEntriesOf(corrected);
    }

    @Test
    void theChainForgetsTheCheckpointsThatTheOldCodeTookSinceTheReplaysStart() {
        Tills tills = new Tills(10, spill);
        tills.live(Jar.buggyFrom(50), BEFORE, 0);
        for (int hour = 0; hour < 4; hour++) {
            tills.rig.scheduler.advanceClock(Duration.ofMinutes(61));
            tills.send(20);
            tills.rig.settle();
        }
        var kept = new KeptCheckpoints(LIVE, tills.replay().liveEnvironment(), tills.rig.cluster);
        long bugMillis = 50 * Tills.STEP_MILLIS;
        assertThat(kept.retained()).anyMatch(one -> one.newestEventMillis() >= bugMillis);
        KeptCheckpoint start = kept.newestBefore(bugMillis).orElseThrow();
        tills.deploy(Jar.FIXED);
        tills.replay(new Start.EventTime(bugMillis), Until.CAUGHT_UP).finish();

        assertPromoted(tills.promote());

        assertThat(kept.retained()).last().extracting(KeptCheckpoint::number).isEqualTo(start.number());
        tills.finishBesideACleanRun();
        tills.assertUpsertsAreClean();
    }

    @Test
    void unfitReplaysAreRefusedWhileTheLiveChainRunsOn() {
        Tills tills = new Tills(11, spill);
        ReplayRig.Run live = tills.live(Jar.FIXED, BEFORE, 30);
        Start saved = new Start.Savepoint("before");
        Stop caughtUp = new Stop.AsRun(Until.CAUGHT_UP);
        Start cut = new Start.Offsets(Map.of(new Partition(Tills.IN, 0), 5L));
        tills.rig.replay("cut", new Request(cut, caughtUp)).finish();
        tills.rig
                .replay("part", new Request(Optional.of(cut), caughtUp, List.of("ods"), 0))
                .finish();
        tills.rig
                .replay("closed", new Request(saved, new Stop.AsRun(Until.END)))
                .finish();
        tills.rig.replay("robbed", new Request(saved, caughtUp)).finish();
        tills.rig.cluster.delete("dws.robbed");
        tills.rig.replay("unborn", new Request(saved, caughtUp)).kill();
        tills.replay(Jar.FIXED);

        assertThatThrownBy(() -> promote(tills, "none")).hasMessageContaining("has no replay 'none'");
        assertThatThrownBy(() -> promote(tills, "cut")).hasMessageContaining("began with empty state");
        assertThatThrownBy(() -> promote(tills, "part")).hasMessageContaining("only some layers");
        assertRefused(promote(tills, "closed").outcome(), "--until end", "has not been disturbed");
        assertRefused(promote(tills, "robbed").outcome(), "'dws.robbed' was deleted");
        assertRefused(promote(tills, "unborn").outcome(), "has committed nothing");
        tills.rig.graph = Graph.of(Jar.FIXED.chain("other."));
        assertRefused(tills.promote().outcome(), "Use the jar and the parameters of the replay");
        assertUndisturbed(tills, live);
    }

    @Test
    void aLiveChainThatStaysDownIsReplacedByAReplayToTheOffsetsThatTheRefusalGives() {
        Tills tills = new Tills(12, spill);
        tills.live(BUGGY, BEFORE, 30).kill();
        int switchedAt = tills.sent.size();
        tills.send(10);
        tills.replay(Jar.FIXED);
        String refusal = tills.promote().outcome().orElseThrow().message();
        String advice = refusal.replaceAll(".* --until-offsets (\\S+)\\. .*", "$1");
        var stop = new Stop.Offsets(OffsetList.parse("--until-offsets", advice, Set.of(Tills.IN)));

        tills.rig
                .replay("short", new Request(new Start.Savepoint("before"), stop))
                .finish();

        assertPromoted(promote(tills, "short"));
        assertSwitched(tills, switchedAt);
    }

    @Test
    void aReplayThatIsPastTheLiveChainIsRefusedUntilThatHasCaughtUp() {
        Tills tills = new Tills(12, spill);
        tills.live(BUGGY, BEFORE, 30).kill();
        tills.send(10);
        tills.replay(Jar.FIXED);
        CommitRecord last = tills.lastCommit();

        assertRefused(tills.promote().outcome(), "up to offset 33, and the live chain only up to 28");

        assertThat(tills.lastCommit()).isEqualTo(last);
        tills.deploy(BUGGY);
        tills.rig.run(Until.CAUGHT_UP).finish();
        tills.deploy(Jar.FIXED);
        assertPromoted(tills.promote());
        assertSwitched(tills, tills.sent.size());
    }

    @Test
    void nothingElseMayTouchAReplayThatIsHalfPromotedUnlessThatIsAbandoned() {
        Tills tills = withFix(13);
        tills.rig
                .replay("other", new Request(new Start.Savepoint("before"), new Stop.AsRun(Until.CAUGHT_UP)))
                .finish();
        tills.promote(AS, UnaryOperator.identity(), () -> isBarred(tills));

        assertThatThrownBy(() -> tills.replay(Jar.FIXED)).hasMessageContaining("Replay 'fix' is being promoted");
        assertRefused(promote(tills, "other").outcome(), "Replay 'fix' is being promoted");
        assertThatThrownBy(() -> discard(tills, UnaryOperator.identity(), false))
                .hasMessageContaining("--abandon-promotion");

        assertThat(discard(tills, UnaryOperator.identity(), true).abandoned()).isTrue();
        assertThat(tills.tryToRun()).isEmpty();
        assertPromoted(promote(tills, "other"));
        assertSwitched(tills, tills.sent.size());
    }

    @Test
    void discardStopsAReplayAndRemovesOnlyItWhereverItIsKilled() throws IOException {
        List<String> own = List.of(
                "ods.fix",
                "dwd.fix",
                "dws.fix",
                "closed.fix",
                "visits.fix",
                "live.fix.commits",
                "live.fix.dead-letters");
        boolean killed = true;
        for (int changes = 1; killed; changes++) {
            Tills tills = new Tills(14, spill);
            ReplayRig.Run live = tills.live(Jar.FIXED, 4, 4);
            ReplayRig.Run following = tills.replay(new Start.Savepoint("before"), Until.STOPPED);
            tills.rig.settle();
            Mortal mortal = new Mortal(changes);
            try {
                assertThat(discard(tills, mortal, false).topics()).containsExactlyInAnyOrderElementsOf(own);
                killed = false;
            } catch (Depot.Killed e) {
                if (tills.replay().description().isPresent()) {
                    discard(tills, UnaryOperator.identity(), false);
                }
            }

            assertUndisturbed(tills, live);
            assertRefused(following.outcome(), "taken over");
            assertThat(tills.rig.cluster.describe(own)).isEmpty();
            assertThat(tills.rig.directory.children()).containsExactly(LIVE);
        }
    }

    @Test
    void discardRefusesAChainThatMerelyHasAReplaysName() {
        Tills tills = new Tills(15, spill);
        tills.send(10);
        tills.rig.run(LIVE + "." + AS, new From.Earliest(), Until.CAUGHT_UP).finish();

        assertThatThrownBy(() -> discard(tills, UnaryOperator.identity(), true))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("has no replay 'fix'");

        assertThat(tills.rig.cluster.read("live.fix.commits")).isNotEmpty();
    }

    /** The buggy chain is running, and the fixed replay is some way behind it. */
    private Tills withFix(long seed) {
        Tills tills = new Tills(seed, spill);
        tills.live(BUGGY, BEFORE, 40);
        tills.replay(Jar.FIXED);
        tills.send(15);
        tills.rig.settle();
        return tills;
    }

    /** @param switchedAt the first sale that the fixed jar has written to the live topics */
    private static void assertSwitched(Tills tills, int switchedAt) {
        tills.send(20);
        tills.finishBesideACleanRun();
        tills.assertUpsertsAreClean();
        assertThat(tills.values("ods")).isEqualTo(Tills.json(tills.sent));
        assertThat(tills.values("dwd"))
                .isEqualTo(Tills.json(tills.sent.stream()
                        .flatMap(sale -> (sale.id() < switchedAt ? BUGGY : Jar.FIXED).detail(sale).stream())
                        .toList()));
        assertThat(tills.rig.facts("closed")).map(row -> row.time() + row.key()).doesNotHaveDuplicates();
    }

    private static void assertUndisturbed(Tills tills, ReplayRig.Run live) {
        tills.rig.scheduler.pass(Duration.ofSeconds(2));
        tills.send(2);
        tills.rig.settle();
        live.assertRunning();
        assertThat(tills.values("ods")).isEqualTo(Tills.json(tills.sent));
    }

    private static Promotion promote(Tills tills, String as) {
        return tills.promote(as, UnaryOperator.identity(), () -> false);
    }

    private static Discard.Removed discard(Tills tills, UnaryOperator<Environment> decorate, boolean abandon) {
        Environment environment = decorate.apply(tills.replay().liveEnvironment());
        return new Discard(
                        new Replay(environment, LIVE, AS),
                        tills.rig.settings(),
                        environment.kafka().cluster())
                .run(abandon);
    }

    /** The sales of which the two jars make different rows, and this many each. */
    private static long count(List<Sale> sales, int buggy, int fixed) {
        return sales.stream()
                .filter(sale -> !BUGGY.detail(sale).equals(Jar.FIXED.detail(sale)))
                .filter(sale -> BUGGY.detail(sale).size() == buggy
                        && Jar.FIXED.detail(sale).size() == fixed)
                .count();
    }

    /** Early rows depend on timing, and so does the number of corrections. */
    private static List<Object> unsaid(Effect effect) {
        return List.of(effect.topic(), effect.wrong(), effect.surplus(), effect.lacking(), effect.stale());
    }

    private static Effect effect(List<Effect> effects, String topic) {
        return effects.stream()
                .filter(one -> one.topic().equals(topic))
                .findAny()
                .orElseThrow();
    }

    private static boolean isBarred(Tills tills) {
        return isCorrection(tills.lastCommit());
    }

    private static boolean isCorrection(CommitRecord commit) {
        return commit.promoting().isPresent();
    }
}
