package dev.millrace.testbench.internal;

import static dev.millrace.testbench.internal.ReplayRig.LIVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.Chain;
import dev.millrace.api.EncodeContext;
import dev.millrace.api.Flow;
import dev.millrace.api.Format;
import dev.millrace.api.Interval;
import dev.millrace.api.Layer;
import dev.millrace.api.RawRecord;
import dev.millrace.api.Source;
import dev.millrace.api.Topic;
import dev.millrace.api.internal.Graph;
import dev.millrace.formats.Json;
import dev.millrace.protocol.From;
import dev.millrace.protocol.Until;
import dev.millrace.protocol.log.Partition;
import dev.millrace.runtime.internal.Observer;
import dev.millrace.runtime.internal.Settings;
import dev.millrace.runtime.internal.Supervisor;
import dev.millrace.runtime.internal.cli.Console;
import dev.millrace.runtime.internal.replay.Request;
import dev.millrace.runtime.internal.replay.Start;
import dev.millrace.runtime.internal.replay.Stop;
import dev.millrace.state.store.Marks;
import dev.millrace.testbench.internal.Tills.Jar;
import dev.millrace.testbench.internal.Tills.Sale;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the commands answer when a name is wrong, a store is lost, or there is less to see than it seems. */
class CommandsTest {
    private static final Source<Sale> SALES = source(Tills.IN);
    private static final Topic<Sale> OUT = Topic.of("out", Sale.class);

    private Tills tills;
    private ReplayRig rig;
    private Chain chain = Jar.FIXED.chain("");

    @BeforeEach
    void open(@TempDir Path spill) {
        tills = new Tills(1, spill);
        rig = tills.rig;
    }

    @Test
    void aJoinsRowHasChangedBeforeTheWatermarkPassesIt() {
        joinAndReplay((order, payment) -> payment);

        assertThat(ask(0, "diff --as fix --json")).contains("\"verdict\":\"different\"", "\"changed\":1,\"pending\":0");
    }

    @Test
    void aRecordThatHasMetAnotherPartnerOnEachSideIsPendingAndNotChanged() {
        rig.cluster.create("payments", 1, Map.of());
        deploy(join((order, payment) -> order));
        rig.append("payments", 0, new Sale(9, 500, "a", 1));
        rig.append(Tills.IN, 0, new Sale(1, 100, "a", 1));
        rig.run(Until.CAUGHT_UP).finish();
        rig.append(Tills.IN, 1, new Sale(2, 100, "a", 1));
        Stop stop = new Stop.Offsets(Map.of(new Partition(Tills.IN, 0), 0L));
        rig.replay(Tills.AS, new Request(new Start.OwnStart(), stop)).finish();

        assertThat(ask(0, "diff --as fix --json"))
                .contains("\"identical\":false,\"verdict\":\"undecided\"", "\"changed\":0");
        assertThat(ask(0, "diff --as fix")).contains("pending in 'out': ", "Undecided");
    }

    @Test
    void onlyRowsThatWereComparedAndAgreeAreIdentical() {
        joinAndReplay((order, payment) -> order);
        assertThat(ask(0, "diff --as fix --json")).contains("\"identical\":true");

        List.of("a", "b").forEach(topic -> rig.cluster.create(topic, 1, Map.of()));
        assertThat(ask(0, "diff --topic a --with b --json")).contains("\"identical\":false,\"verdict\":\"empty\"");
    }

    @Test
    void aDifferenceNamesTheStepsBeforeItThatDependOnTiming() {
        deploy(unique(1));
        tills.send(20);
        rig.run(Until.CAUGHT_UP).finish();
        deploy(unique(2));
        tills.replay(new Start.OwnStart(), Until.CAUGHT_UP).finish();

        assertThat(ask(0, "diff --as fix"))
                .containsOnlyOnce("depend on timing")
                .contains("Rows of 'out'", "dwd/once (uniqueBy");
    }

    @Test
    void aMisspeltNameIsToldFromAMissingDirectory() {
        assertThat(askAs(LIVE, 2, "savepoint --list")).contains("is missing, or holds no chain");
        rig.run(Until.CAUGHT_UP).finish();

        assertThat(ask(0, "savepoint --list")).contains("has no savepoints");
        assertThat(ask(0, "check --must-resume")).contains("can resume").doesNotContain("note");
        assertThat(askAs("liev", 0, "check")).contains("holds: live. Did you mean live?", "afresh");
        for (String line :
                List.of("check --must-resume", "savepoint --list", "savepoint --retained", "replay --list")) {
            assertThat(askAs("liev", 2, line)).contains("Did you mean live?");
        }
    }

    @Test
    void onlyTheFirstRunOfANameOnUsedTopicsWarns() {
        tills.send(4);
        assertThat(warnings(LIVE)).isEmpty();
        assertThat(warnings(LIVE)).isEmpty();

        assertThat(warnings("liev")).contains("ods", "dwd").doesNotContain("closed");
        assertThat(warnings("liev")).isEmpty();
    }

    @Test
    void checkSaysWhoseSchemasItHasNotChecked() {
        Format<Sale> registered = new Format<>() {
            @Override
            public Class<Sale> type() {
                return Sale.class;
            }

            @Override
            public void decode(RawRecord record, Consumer<? super Sale> out) {}

            @Override
            public void prepare(EncodeContext to) {
                throw new AssertionError("A check must register nothing");
            }

            @Override
            public byte[] encode(Sale value, EncodeContext to) {
                return new byte[0];
            }
        };
        deploy(Chain.of("c", Layer.of("ods", in -> in.read(SALES).writeTo(OUT.format(registered)))));

        assertThat(ask(0, "check")).contains("Schemas were not checked for: out.");
    }

    @Test
    void replaysAreListed() {
        tills.live(Jar.FIXED, 4, 4);
        assertThat(ask(0, "replay --list")).contains("has no replays");
        tills.replay(Jar.FIXED);

        assertThat(ask(0, "replay --list")).containsPattern("\nfix +--from-savepoint before +--until caught-up +all");
        assertThat(ask(0, "replay --list --json")).startsWith("[{\"as\":\"fix\"");
        assertThat(ask(0, "status")).contains("Its replays are: fix.");
        assertThat(ask(2, "replay --list --from-start")).contains("leave out --from-start");
    }

    @Test
    void withoutTheStoreStatusPrintsWhatKafkaKnows() throws IOException {
        tills.send(4);
        rig.run(Until.CAUGHT_UP).finish();
        tills.send(6);
        rig.directory.destroy();

        assertThat(ask(0, "status")).contains("Its lag is 6.", "The last checkpoint cannot be read");
        assertThat(ask(0, "status --json")).contains("\"offset\":2,\"end\":5,\"lag\":3");
    }

    @Test
    void aReplayWithoutItsStoreIsDiscardedOnTheOperatorsWordButNoTopicThatWasMadeSince() throws IOException {
        tills.live(Jar.FIXED, 4, 4);
        tills.replay(Jar.FIXED);
        tills.replay().environment().store().destroy();
        rig.cluster.delete("ods.fix");
        rig.cluster.create("ods.fix", 1, Map.of());
        List<String> topics = List.of("ods.fix", "dwd.fix", "dws.fix", "live.fix.commits", "live.fix.dead-letters");

        assertThat(ask(2, "replay --as fix --from-start")).contains("'discard --as fix'");
        assertThat(ask(2, "discard --as fix")).contains("--store-lost", "dwd.fix");
        assertThat(rig.cluster.describe(topics)).hasSameSizeAs(topics);
        ask(0, "discard --as fix --store-lost");

        assertThat(rig.cluster.describe(topics)).containsOnlyKeys("ods.fix");
        assertThat(rig.directory.children()).containsExactly(LIVE);
    }

    @Test
    void aChainWithAReplaysNameIsNotDiscardedWhenItsStoreIsLost() throws IOException {
        rig.run(Until.CAUGHT_UP).finish();
        rig.run("live.fix", new From.Earliest(), Until.CAUGHT_UP).finish();
        tills.replay().environment().store().destroy();

        assertThat(ask(2, "discard --as fix --store-lost")).contains("has no replay 'fix'");
        assertThat(rig.cluster.describe(List.of("ods", "live.fix.commits"))).hasSize(2);
    }

    @Test
    void anInstanceSaysWhetherItWasReplacedOrItsStoreRemoved() throws IOException {
        ReplayRig.Run first = tills.live(Jar.FIXED, 2, 2);
        new Marks(rig.directory.child(LIVE)).claim(new UUID(0, 0));
        rig.runUntil(() -> first.outcome().isPresent());
        assertThat(first.outcome().orElseThrow().message())
                .contains("taken over")
                .doesNotContain("removed");

        ReplayRig.Run second = rig.run(Until.STOPPED);
        rig.settle();
        rig.directory.destroy();
        rig.runUntil(() -> second.outcome().isPresent());
        assertThat(second.outcome().orElseThrow().message())
                .contains("was removed")
                .doesNotContain("newer");
    }

    private List<String> warnings(String name) {
        List<String> found = new ArrayList<>();
        Observer observer = new Observer() {
            @Override
            public void foundRows(List<String> topics) {
                found.addAll(topics);
            }
        };
        Settings live = rig.settings();
        ReplayRig.Run run = rig.start(unused -> new Supervisor(
                rig.graph, live.as(name, live.read(), live.state()), rig.environment(name, name), observer));
        rig.settle();
        run.assertRunning();
        run.kill();
        return found;
    }

    private void joinAndReplay(BinaryOperator<Sale> fixed) {
        rig.cluster.create("payments", 1, Map.of());
        deploy(join((order, payment) -> order));
        rig.append(Tills.IN, 0, new Sale(1, 100, "a", 1));
        rig.append("payments", 0, new Sale(2, 500, "a", 1));
        rig.run(Until.CAUGHT_UP).finish();
        deploy(join(fixed));
        tills.replay(new Start.OwnStart(), Until.CAUGHT_UP).finish();
    }

    private static Chain join(BinaryOperator<Sale> row) {
        return Chain.of(
                "c",
                Layer.of(
                        "dwd",
                        in -> in.read(SALES)
                                .keyBy(Sale::shop)
                                .intervalJoin(
                                        "paid",
                                        in.read(source("payments")).keyBy(Sale::shop),
                                        Interval.between(Duration.ZERO, Duration.ofMinutes(1)))
                                .matched(row)
                                .writeTo(OUT)));
    }

    private static Chain unique(long cents) {
        return Chain.of("c", Layer.of("dwd", in -> {
            Flow<Sale> sales = in.read(SALES).map(sale -> new Sale(sale.id(), sale.time(), sale.shop(), cents));
            sales.writeTo(Topic.of("plain", Sale.class));
            sales.ofType(Sale.class)
                    .uniqueBy("once", Sale::id, Duration.ofHours(1))
                    .writeTo(OUT);
        }));
    }

    private static Source<Sale> source(String topic) {
        return Source.ofMillis(topic, Json.of(Sale.class), Sale::time, Duration.ofSeconds(1));
    }

    private void deploy(Chain next) {
        chain = next;
        rig.graph = Graph.of(next);
    }

    private String ask(int status, String line) {
        return askAs(LIVE, status, line);
    }

    private String askAs(String name, int status, String line) {
        Console.Answer answer = Console.run(chain, rig.environment(name, name + ".fix"), line + " --name " + name);
        assertThat(answer.status()).as(answer.text()).isEqualTo(status);
        return answer.text();
    }
}
