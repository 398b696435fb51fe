package dev.millrace.testbench.inspect;

import static dev.millrace.testbench.inspect.Site.SALES;
import static dev.millrace.testbench.inspect.Site.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.millrace.api.Chain;
import dev.millrace.api.Flow;
import dev.millrace.api.Layer;
import dev.millrace.api.Measure;
import dev.millrace.api.Source;
import dev.millrace.api.Topic;
import dev.millrace.api.Windows;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Until;
import dev.millrace.protocol.log.LogWriter;
import dev.millrace.protocol.log.OutputRecord;
import dev.millrace.protocol.log.Partition;
import dev.millrace.runtime.internal.inspect.status.ChainStatus;
import dev.millrace.runtime.internal.inspect.status.ChainStatus.Hold;
import dev.millrace.runtime.internal.inspect.status.ChainStatus.Input;
import dev.millrace.runtime.internal.inspect.status.StatusReader;
import dev.millrace.runtime.internal.inspect.status.StatusText;
import dev.millrace.testbench.inspect.Site.Sale;
import dev.millrace.testbench.internal.Simulation;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StatusTest {
    private static final Measure<Object, Long> COUNT = Measure.count("count");
    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final String START = Simulation.START.toString();

    record Total(String shop, long count) {}

    @Test
    void hazard18ItNamesTheEmptyPartitionUntilThatIsIdle() {
        try (Site site = site(SALES, 3)) {
            site.send("sales", 0, 1, 0, "a", 1);
            site.send("sales", 0, 2, 25_000, "a", 1);
            site.send("sales", 2, 3, 31_000, "a", 1);
            site.start(4, Until.STOPPED, MINUTE);

            assertThat(hold(site))
                    .extracting(Hold::waiting, Hold::partition, Hold::watermark, Hold::since, Hold::cause)
                    .containsExactly(List.of("dws/totals"), 1, "beginning", START, "empty-partition");
            assertThat(site.simulation.cluster().read("totals")).isEmpty();

            site.pass(Duration.ofSeconds(50));
            site.send("sales", 0, 4, 26_000, "a", 1);
            site.send("sales", 2, 5, 32_000, "a", 1);
            site.pass(Duration.ofSeconds(2));
            site.pass(Duration.ofSeconds(9));

            assertThat(site.simulation.cluster().read("totals")).hasSize(1);
            assertThat(hold(site)).extracting(Hold::partition, Hold::watermark).containsExactly(0, at(25_999));
        }
    }

    @Test
    void hazard18ItSaysSinceWhenAPartitionHasBeenSilentBesideBusyOnes() {
        try (Site site = site(SALES, 2)) {
            site.send("sales", 0, 1, 1_000, "a", 1);
            site.send("sales", 1, 2, 2_000, "a", 1);
            site.start(2, Until.STOPPED);
            assertThat(hold(site)).extracting(Hold::partition, Hold::cause).containsExactly(0, "slowest");

            site.pass(Duration.ofSeconds(30));
            site.send("sales", 1, 3, 50_000, "a", 1);
            site.simulation.settle();

            assertThat(hold(site).cause()).isEqualTo("silent-partition");
            assertThat(text(site))
                    .contains("Partition 0 of topic sales holds event time at %s: it has been silent since %s."
                            .formatted(at(999), START));
        }
    }

    @Test
    void hazard20ItSaysWhyTheLastWindowOfASilentTopicStaysOpen() {
        try (Site site = site(SALES, 2)) {
            site.send("sales", 0, 1, 1_000, "a", 1);
            site.start(2, Until.STOPPED, MINUTE);
            site.pass(Duration.ofSeconds(5));
            site.send("sales", 1, 2, 2_000, "a", 1);
            site.simulation.settle();
            site.pass(Duration.ofMinutes(2));
            site.pass(Duration.ofMinutes(2));

            assertThat(site.simulation.cluster().read("totals")).isEmpty();
            assertThat(hold(site).cause()).isEqualTo("silent-topic");
            assertThat(hold(site).since())
                    .isEqualTo(Simulation.START.plusSeconds(5).toString());
            assertThat(text(site)).contains("the whole topic has been silent", "advanceWhenQuiet", "--until end");

            site.start(1, Until.END);

            assertThat(status(site).commit().finished()).isTrue();
            assertThat(status(site).holds()).isEmpty();
            assertThat(status(site).steps()).containsExactly(new ChainStatus.StepTime("dws/totals", "end", 0));
        }
    }

    @Test
    void aQuietSourceThatFollowsTheClockIsNotBlamed() {
        try (Site site = site(SALES.advanceWhenQuiet(MINUTE), 1)) {
            site.send("sales", 0, 1, 1_000, "a", 1);
            site.start(1, Until.STOPPED);
            site.pass(Duration.ofSeconds(2));
            site.pass(Duration.ofMinutes(2));

            assertThat(site.simulation.cluster().read("totals")).hasSize(1);
            assertThat(hold(site).cause()).isEqualTo("clock");
        }
    }

    @Test
    void withHeartbeatsItIsTheirTopicThatHoldsTime() {
        Chain chain = chain(SALES.heartbeatsFrom(Site.sales("beats")));
        try (Site site = new Site(1, chain, Map.of("sales", 2, "beats", 1))) {
            site.send("sales", 0, 1, 1_000, "a", 1);
            site.send("beats", 0, 0, 5_000, "", 0);
            site.start(2, Until.STOPPED);
            site.pass(Duration.ofSeconds(2));
            site.pass(MINUTE);

            assertThat(hold(site))
                    .extracting(Hold::topic, Hold::watermark, Hold::cause)
                    .containsExactly("beats", at(4_999), "silent-topic");
        }
    }

    @Test
    void heartbeatsThatHaveNeverComeAreNamed() {
        Chain chain = chain(SALES.heartbeatsFrom(Site.sales("beats")));
        try (Site site = new Site(1, chain, Map.of("sales", 1, "beats", 1))) {
            site.send("sales", 0, 1, 1_000, "a", 1);
            site.start(2, Until.STOPPED);
            site.pass(MINUTE);

            assertThat(hold(site)).extracting(Hold::topic, Hold::cause).containsExactly("beats", "no-heartbeats");
            assertThat(text(site)).contains("has had no record").doesNotContain("advanceWhenQuiet");
        }
    }

    @Test
    void eachStepHasItsOwnHolderAmongTheTopicsThatReachIt() {
        Source<Sale> refunds = Site.sales("refunds");
        Chain chain = Chain.of("c", Layer.of("dws", in -> {
            count(in.read(SALES), "sold");
            count(in.read(SALES).union(in.read(refunds)), "both");
        }));
        try (Site site = new Site(1, chain, Map.of("sales", 1, "refunds", 1))) {
            site.send("sales", 0, 1, 9_000, "a", 1);
            site.send("refunds", 0, 2, 3_000, "a", 1);
            site.start(2, Until.STOPPED);

            assertThat(status(site).holds())
                    .extracting(Hold::waiting, Hold::topic, Hold::watermark)
                    .containsExactly(
                            tuple(List.of("dws/sold"), "sales", at(8_999)),
                            tuple(List.of("dws/both"), "refunds", at(2_999)));
        }
    }

    @Test
    void itCountsTheRecordsThatWaitWholeForTheWatermark() {
        Layer layer = Layer.of(
                "dwd",
                in -> in.read(SALES).keyBy(Sale::id).distinct("once", MINUTE).writeTo(Topic.of("out", Sale.class)));
        try (Site site = new Site(1, Chain.of("c", layer), Map.of("sales", 1))) {
            for (int id = 0; id < 5; id++) {
                site.send("sales", 0, id, id < 2 ? 0 : 1_000, "a", 1);
            }
            site.start(3, Until.CAUGHT_UP);

            assertThat(status(site).steps()).containsExactly(new ChainStatus.StepTime("dwd/once", at(999), 3));
        }
    }

    @Test
    void whileTheChainIsDownItShowsTheLagAndThatACommitIsOverdue() {
        try (Site site = site(SALES, 2)) {
            site.send("sales", 0, 1, 1_000, "a", 1);
            site.send("sales", 1, 2, 22_000, "a", 1);
            site.send("sales", 0, 3, 15_000, "a", 1);
            site.start(2, Until.CAUGHT_UP);
            assertThat(status(site).commit().overdue()).isFalse();
            site.simulation.crash();
            site.simulation.advanceClock(Duration.ofMinutes(5));
            site.simulation.cluster().addPartition("sales");
            for (int partition : new int[] {0, 0, 0, 2}) {
                site.send("sales", partition, 9, 30_000, "a", 1);
            }

            ChainStatus status = status(site);

            assertThat(status.inputs())
                    .extracting(Input::partition, Input::offset, Input::end, Input::lag, Input::watermark)
                    .containsExactly(
                            tuple(0, 2L, 5L, 3L, at(14_999)),
                            tuple(1, 1L, 1L, 0L, at(21_999)),
                            tuple(2, null, 1L, 1L, "beginning"));
            assertThat(status.lag()).isEqualTo(4);
            assertThat(status.commit().ageMillis()).isEqualTo(300_000);
            assertThat(hold(site)).extracting(Hold::partition, Hold::cause).containsExactly(0, "backlog");
            assertThat(text(site)).contains("5 min ago", "stopped, stuck or failing");
        }
    }

    @Test
    void recordsBehindAnOpenTransactionAreNotLagButAreNamed() {
        try (Site site = site(SALES, 1)) {
            site.send("sales", 0, 1, 1_000, "a", 1);
            site.start(1, Until.CAUGHT_UP);
            site.simulation.advanceClock(MINUTE);
            LogWriter writer = site.environment().kafka().writer("upstream", MINUTE, 1000);
            writer.fence();
            writer.begin();
            writer.send(new OutputRecord("sales", 0, null, new byte[1], List.of()), new Unread());

            assertThat(status(site).inputs())
                    .extracting(Input::lag, Input::uncommitted)
                    .containsExactly(tuple(0L, 1L));
            assertThat(hold(site).cause()).isEqualTo("open-transaction");
        }
    }

    @Test
    void itSaysWhatWouldKeepTheChainFromResuming() {
        try (Site site = site(SALES, 1)) {
            site.send("sales", 0, 1, 1_000, "a", 1);
            site.start(1, Until.CAUGHT_UP);
            for (int id = 2; id <= 5; id++) {
                site.send("sales", 0, id, 2_000, "a", 1);
            }
            site.simulation.cluster().deleteBefore(new Partition("sales", 0), 4);

            assertThat(status(site).lag()).isEqualTo(1);
            assertThat(status(site).problems()).singleElement().asString().contains("Offsets 1 to 3", "--accept-gaps");

            site.simulation.cluster().delete("sales");
            assertThat(text(site)).contains("topic sales has been deleted,");

            site.simulation.cluster().create("sales", 1, Map.of());
            assertThat(text(site)).contains("deleted and made again");
            assertThat(status(site).inputs())
                    .extracting(Input::offset, Input::end)
                    .containsExactly(tuple(1L, null));
        }
    }

    @Test
    void aNameThatNeverRanIsRefusedAndNothingIsMade() throws Exception {
        try (Site site = site(SALES, 1)) {
            assertThatThrownBy(() -> status(site)).isInstanceOf(Refusal.class).hasMessageContaining("no commit");

            assertThat(site.simulation.cluster().describe(List.of("simulated.commits")))
                    .isEmpty();
            assertThat(site.environment().store().list()).isEmpty();
        }
    }

    private static Site site(Source<Sale> source, int partitions) {
        return new Site(1, chain(source), Map.of("sales", partitions));
    }

    private static Chain chain(Source<Sale> source) {
        return Chain.of("c", Layer.of("dws", in -> count(in.read(source), "totals")));
    }

    private static void count(Flow<Sale> sales, String name) {
        sales.keyBy(Sale::shop)
                .aggregate(name, Windows.tumbling(Duration.ofSeconds(10)), List.of(COUNT))
                .finals()
                .map(row -> new Total(row.key(), row.get(COUNT)))
                .writeTo(Topic.of(name, Total.class));
    }

    private static ChainStatus status(Site site) {
        return StatusReader.read(site.graph, Simulation.NAME, site.environment(), site.simulation.cluster());
    }

    private static Hold hold(Site site) {
        List<Hold> holds = status(site).holds();
        assertThat(holds).hasSize(1);
        return holds.get(0);
    }

    private static String text(Site site) {
        return Site.printed(out -> StatusText.print(status(site), out));
    }
}
