package dev.millrace.flink.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.AsyncLookup;
import dev.millrace.api.Broadcast;
import dev.millrace.api.Chain;
import dev.millrace.api.Context;
import dev.millrace.api.Layer;
import dev.millrace.api.Processing;
import dev.millrace.api.Processor;
import dev.millrace.api.Resource;
import dev.millrace.api.Source;
import dev.millrace.api.Topic;
import dev.millrace.api.internal.Graph;
import dev.millrace.flink.internal.Sales.Sale;
import dev.millrace.formats.Json;
import dev.millrace.protocol.From;
import dev.millrace.protocol.Until;
import dev.millrace.protocol.client.ClientSettings;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.Observer;
import dev.millrace.runtime.internal.Outcome;
import dev.millrace.runtime.internal.Settings;
import dev.millrace.runtime.internal.Supervisor;
import dev.millrace.runtime.internal.SystemThreads;
import dev.millrace.source.ReadSettings;
import dev.millrace.state.backends.StateSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the model tests do not reach: the time of day, other subtasks' partitions, and the outside. */
@Tag("long")
class RunningTest {
    @AutoClose
    final Rig rig = new Rig();

    @Test
    void anotherSubtasksIdlePartitionStopsHoldingTimeButASilentTopicDoesNot() {
        rig.create("in", 2);
        Sales.send(rig, "in", 0, 1, 15);
        Rig.Job job = rig.start(Sales.counts(10), "--idle-timeout=1s", "--parallelism=3");
        job.until(() -> !Sales.rows(rig).isEmpty());

        Sales.send(rig, "in", 1, 2);
        job.until(() -> !rig.read(rig.name + ".dead-letters").isEmpty());

        assertThat(Sales.rows(rig)).containsExactly("a@0=1");
    }

    @Test
    void aNewPartitionIsReadOnceAlsoAfterARestore() {
        rig.create("in", 1);
        Chain chain = Sales.chain(sales -> sales.map(sale -> "t" + sale.ts()));
        Sales.send(rig, "in", 0, 1);
        Rig.Job job = rig.start(chain);
        job.awaitRead(List.of("in"));
        rig.widen("in", 3);
        Sales.send(rig, "in", 1, 2);
        Sales.send(rig, "in", 2, 3);
        job.awaitRead(List.of("in"));
        job.cancel();
        rig.widen("in", 4);
        Sales.send(rig, "in", 3, 4);

        rig.start(chain, "--until=end", "--parallelism=3").awaitEnd();

        assertThat(Sales.rows(rig)).containsExactlyInAnyOrder("t1", "t2", "t3", "t4");
    }

    @Test
    void factsThatAwaitAnswersSurviveARescaleAndHoldTheWatermarkAndTheEnd() {
        rig.create("in", 2);
        CompletableFuture<Optional<String>> gate = new CompletableFuture<>();
        AsyncLookup<Long, String> lookup = AsyncLookup.<Object, Long, String>of(
                        Resource.of(Object::new, client -> {}),
                        (client, key) -> gate.thenApplyAsync(
                                row -> row, CompletableFuture.delayedExecutor(1, TimeUnit.MILLISECONDS)))
                .unordered()
                .capacity(16)
                .timeout(Duration.ofMinutes(1));
        Chain chain = Sales.chain(sales -> Sales.count(
                sales.lookupAsync("ask", lookup, Sale::ts, (sale, row) -> new Sale(sale.ts(), row.orElseThrow())),
                1000));
        Sales.send(rig, "in", 0, LongStream.range(0, 100).toArray());
        Rig.Job job = rig.start(chain);
        job.awaitRead(List.of("in"));
        job.cancel();
        Sales.send(rig, "in", 1, LongStream.range(0, 2000).toArray());
        gate.complete(Optional.of("b"));

        rig.start(chain, "--until=end", "--parallelism=3").awaitEnd();

        assertThat(Sales.rows(rig)).containsExactlyInAnyOrder("b@0=1100", "b@1000=1000");
    }

    @Test
    void noCheckpointHoldsAFactOfAnOrderedLookup() {
        rig.create("in", 1);
        AsyncLookup<Long, String> lookup = AsyncLookup.<Object, Long, String>of(
                        Resource.of(Object::new, client -> {}),
                        (client, key) -> new CompletableFuture<Optional<String>>()
                                .completeOnTimeout(Optional.empty(), 2, TimeUnit.SECONDS))
                .timeout(Duration.ofMinutes(1));
        Sales.send(rig, "in", 0, 1, 2);

        Rig.Job job = rig.start(
                Sales.chain(sales -> sales.lookupAsync("ask", lookup, Sale::ts, (sale, row) -> "t" + sale.ts())));
        job.awaitRead(List.of("in"));

        assertThat(Sales.rows(rig)).containsExactly("t1", "t2");
    }

    @Test
    void everyTaskHasTheBroadcastRulesAfterARescale() {
        rig.create("in", 3);
        rig.create("rules", 1);
        Broadcast<String, Sale> rules = Broadcast.of("rules", String.class, Sale.class, Sale::shop);
        Source<Sale> changes = Source.ofMillis("rules", Json.of(Sale.class), Sale::ts, Duration.ZERO);
        Chain chain = Chain.of(
                "test",
                Layer.of(
                        "layer",
                        in -> in.read(Sales.IN)
                                .process(
                                        "apply",
                                        Processing.emitting(String.class).with(rules, in.read(changes)),
                                        (sale, c) -> c.emit(
                                                "rule" + c.get(rules).get("a").ts()))
                                .writeTo(Sales.OUT)));
        Sales.send(rig, "rules", 0, 7);
        Rig.Job job = rig.start(chain);
        job.awaitRead(List.of("rules"));
        job.cancel();
        IntStream.range(0, 3).forEach(partition -> Sales.send(rig, "in", partition, 10));

        rig.start(chain, "--until=end", "--parallelism=3").awaitEnd();

        assertThat(Sales.rows(rig)).containsExactly("rule7", "rule7", "rule7");
    }

    @Test
    void aTimerOfTheClockFiresWithNoFurtherInput() {
        rig.create("in", 1);
        Sales.send(rig, "in", 0, 1);
        Chain chain = Sales.chain(sales -> sales.keyBy(Sale::shop)
                .process("remind", Processing.emitting(String.class), new Processor<>() {
                    @Override
                    public void onRecord(Sale sale, Context<String, Void, String> c) {
                        c.setClockTimer("later", c.clockMillis() + 1500);
                    }

                    @Override
                    public void onTimer(String timer, Context<String, Void, String> c) {
                        c.emit(timer);
                    }
                }));

        rig.start(chain).until(() -> !Sales.rows(rig).isEmpty());

        assertThat(Sales.rows(rig)).containsExactly("later");
    }

    @Test
    void aLocalChainsCommitsGiveTheWatermarkOfItsTopic() {
        rig.create("in", 2);
        Topic<Sale> between = Topic.of("between", Sale.class).key(Sale::ts);
        Chain chain = Chain.of(
                "test",
                Layer.of("ods", in -> in.read(Sales.IN).writeTo(between)),
                Layer.of("dws", in -> Sales.count(in.read(between), 10).writeTo(Sales.OUT)));
        Sales.send(rig, "in", 0, 1, 2, 15, 3);
        Sales.send(rig, "in", 1, 4, 25);
        runLocally(Graph.of(chain).only(Set.of("ods")), Until.CAUGHT_UP);
        Rig.Job job = rig.start(chain, "--layers=dws", "--upstream=ods");
        job.until(() -> !Sales.rows(rig).isEmpty());
        job.cancel();
        Sales.send(rig, "in", 0, 16);
        runLocally(Graph.of(chain).only(Set.of("ods")), Until.END);

        rig.start(chain, "--layers=dws", "--upstream=ods", "--until=end", "--parallelism=3")
                .awaitEnd();

        assertThat(Sales.rows(rig)).containsExactlyInAnyOrder("a@0=3", "a@10=2", "a@20=1");
        assertThat(rig.read(rig.name + ".dead-letters")).hasSize(1);
    }

    private void runLocally(Graph graph, Until until) {
        Duration minute = Duration.ofMinutes(1);
        Settings settings = new Settings(
                "ods",
                Duration.ofMillis(50),
                minute,
                1,
                new ReadSettings(new From.Earliest(), until, minute, false),
                0,
                minute,
                StateSettings.of(StateSettings.Backend.HEAP, rig.directory.resolve("work"), 8 << 20));
        Environment environment = Environment.real(
                new ClientSettings(Rig.BROKER.bootstrapServers(), Map.of()), rig.directory.resolve("local"));
        assertThat(SystemThreads.runToEnd(new Supervisor(graph, settings, environment, new Observer() {}))
                        .kind())
                .isEqualTo(Outcome.Kind.FINISHED);
    }
}
