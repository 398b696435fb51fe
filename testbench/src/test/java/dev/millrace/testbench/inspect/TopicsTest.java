package dev.millrace.testbench.inspect;

import static dev.millrace.testbench.inspect.Site.SALES;
import static dev.millrace.testbench.inspect.Site.T0;
import static dev.millrace.testbench.inspect.Site.at;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.millrace.api.Chain;
import dev.millrace.api.Layer;
import dev.millrace.api.Reject;
import dev.millrace.api.Topic;
import dev.millrace.api.internal.Graph;
import dev.millrace.formats.Avro;
import dev.millrace.formats.Json;
import dev.millrace.formats.SchemaRegistry;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Until;
import dev.millrace.protocol.log.Header;
import dev.millrace.protocol.log.InputRecord;
import dev.millrace.protocol.log.LogWriter;
import dev.millrace.protocol.log.OutputRecord;
import dev.millrace.protocol.log.Partition;
import dev.millrace.runtime.internal.inspect.topics.CommandWords;
import dev.millrace.runtime.internal.inspect.topics.Coverage;
import dev.millrace.runtime.internal.inspect.topics.DeadLetterLog;
import dev.millrace.runtime.internal.inspect.topics.DeadLetterLog.Filter;
import dev.millrace.runtime.internal.inspect.topics.Letter;
import dev.millrace.runtime.internal.inspect.topics.LetterCount;
import dev.millrace.runtime.internal.inspect.topics.LetterCount.Group;
import dev.millrace.runtime.internal.inspect.topics.Shown;
import dev.millrace.runtime.internal.inspect.topics.Tail;
import dev.millrace.runtime.internal.inspect.topics.TopicView;
import dev.millrace.runtime.internal.print.Printer;
import dev.millrace.testbench.EmbeddedRegistry;
import dev.millrace.testbench.inspect.Site.Sale;
import dev.millrace.testbench.internal.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TopicsTest {
    private static final Chain CHAIN = Chain.of(
            "c",
            Layer.of(
                    "dwd",
                    in -> in.read(SALES)
                            .map(TopicsTest::check)
                            .ofType(Sale.class)
                            .keyBy(Sale::id)
                            .distinct("once", Duration.ofHours(1))
                            .writeTo(Topic.of("out", Sale.class).key(Sale::shop))));

    private Site site = new Site(3, CHAIN, Map.of("sales", 2));

    @AfterEach
    void close() {
        site.close();
    }

    @Test
    void theLastRecordsAreMergedByTimeAndEachPartitionKeepsItsOrder() {
        long[][] written = {{0, 10}, {1, 20}, {0, 50}, {0, 30}, {1, 40}, {1, 60}};
        for (long[] record : written) {
            site.simulation.append(record((int) record[0], "x"), record[1]);
        }

        assertThat(tail("sales").last(4)).map(InputRecord::timestampMillis).containsExactly(50L, 30L, 40L, 60L);
        assertThat(tail("sales").last(100)).hasSize(6);
        assertThat(tail("sales").last(0)).isEmpty();
    }

    @Test
    void abortedAndOpenTransactionsAreNeitherShownNorCounted() {
        site.simulation.append(record(0, "one"), 1);
        site.simulation.append(record(0, "two"), 2);
        LogWriter writer = site.environment().kafka().writer("other", Duration.ofMinutes(1), 1000);
        for (int attempt = 0; attempt < 2; attempt++) {
            writer.fence();
            writer.begin();
            for (int i = 0; i < 200; i++) {
                writer.send(record(0, "never"), new Unread());
            }
        }

        assertThat(tail("sales").last(2)).map(TopicsTest::text).containsExactly("one", "two");
    }

    @Test
    void followingMissesAndRepeatsNothingEvenInANewPartition() {
        site.simulation.append(record(0, "old"), 1);
        Tail tail = tail("sales");
        site.simulation.append(record(0, "between"), 2);
        List<InputRecord> seen = new ArrayList<>(tail.last(10));
        AtomicInteger polls = new AtomicInteger();

        tail.follow(seen::add, () -> {
            if (polls.incrementAndGet() == 3) {
                site.simulation.cluster().addPartition("sales");
                site.simulation.append(record(2, "new"), 3);
                site.simulation.advanceClock(Duration.ofSeconds(10));
            }
            return polls.get() > 10;
        });

        assertThat(seen).map(TopicsTest::text).containsExactly("old", "between", "new");
    }

    @Test
    void moreThanFitsInMemoryIsRefused() {
        byte[] large = new byte[1 << 20];
        for (int i = 0; i < 40; i++) {
            site.simulation.append("sales", i % 2, large);
        }

        assertThat(tail("sales").last(20)).hasSize(20);
        assertThatThrownBy(() -> tail("sales").last(40))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("--last");
    }

    @Test
    void eachOfTheChainsTopicsIsDecodedAndBadRecordsAreShownAsTheyAre() {
        site.send("sales", 0, 1, 0, "a", 5);
        site.simulation.append("sales", 0, new byte[] {-1, 0});
        site.simulation.append(new OutputRecord("sales", 0, new byte[] {'k'}, null, List.of()), T0);
        site.start(1, Until.END);

        String sale = "{\"id\":1,\"ts\":%d,\"shop\":\"a\",\"cents\":5}".formatted(T0);
        assertThat(shown("sales"))
                .map(Shown::line)
                .satisfiesExactly(
                        good -> assertThat(good).isEqualTo("0:0  " + Simulation.START + "  " + sale),
                        bad -> assertThat(bad).contains("{\"base64\":\"/wA=\"}", "(undecodable: "),
                        none -> assertThat(none).endsWith("key=\"k\"  (tombstone)"));
        assertThat(Printer.toJson(shown("out").get(0)))
                .contains("\"eventTime\":\"" + at(0), "\"key\":\"a\"", "\"values\":[" + sale + "]", "\"headers\":{}");
        assertThat(shown("simulated.dead-letters").get(0).headers()).containsEntry("millrace.reason", "decode");
        assertThat(shown("simulated.commits"))
                .last()
                .extracting(Shown::line)
                .asString()
                .contains("\"finished\":true");
    }

    @Test
    void aShadowHasItsLiveTopicsFormatAndAnyOtherTopicIsRefused() {
        site.simulation.cluster().create("out.fix", 1, Map.of());
        site.send("out.fix", 0, 1, 0, "a", 5);

        assertThat(shown("out.fix").get(0).line()).contains("\"cents\":5");
        assertThatThrownBy(() -> shown("outer"))
                .hasMessageEndingWith("out, sales, simulated.commits, simulated.dead-letters.");
        assertThatThrownBy(() -> shown("out")).isInstanceOf(Refusal.class).hasMessageContaining("does not exist");
    }

    @Test
    void avroIsShownAsJson() {
        try (EmbeddedRegistry server = EmbeddedRegistry.start()) {
            SchemaRegistry registry = SchemaRegistry.at(server.url());
            Topic<Sale> out = Topic.of("out", Sale.class)
                    .format(Avro.of(Sale.class, registry))
                    .keyFormat(Json.of(Sale.class), sale -> sale);
            site.close();
            site = new Site(1, Chain.of("c", Layer.of("l", in -> in.read(SALES).writeTo(out))), Map.of("sales", 1));
            site.send("sales", 0, 1, -T0, "a", 5);
            site.start(1, Until.END);
            Topic<GenericRecord> generic = Topic.of("out", GenericRecord.class).format(Avro.generic(registry));
            Chain reader = Chain.of(
                    "d",
                    Layer.of(
                            "l",
                            in -> in.read(generic.writtenBy("c"))
                                    .map(record -> new Sale(0, 0, "", 0))
                                    .writeTo(Topic.of("next", Sale.class))));

            String sale = "{\"id\":1,\"ts\":0,\"shop\":\"a\",\"cents\":5}";
            assertThat(Printer.toJson(shown("out").get(0))).contains("\"key\":" + sale, "\"values\":[" + sale + "]");
            Shown asGeneric = TopicView.of(Graph.of(reader), "d", "out")
                    .show(tail("out").last(1).get(0));
            assertThat(Printer.toJson(asGeneric).replace(" ", "")).contains("\"values\":[" + sale + "]");
        }
    }

    @Test
    void noPayloadCanSteerTheTerminal() {
        String unruly = "x" + (char) 0x1b + "[2J" + (char) 0x9b + "\r\n" + (char) 0x202e;
        byte[] bytes = unruly.getBytes(UTF_8);
        site.send("sales", 0, 1, 0, unruly, -1);
        site.simulation.append(new OutputRecord("sales", 0, bytes, bytes, List.of(new Header(unruly, bytes))), T0);
        site.start(1, Until.END);

        String printed = Site.printed(out -> {
            shown("sales").forEach(record -> out.line(record.line()));
            letters(Filter.ALL).forEach(letter -> letter.print(out));
        });

        assertThat(printed).matches("[ -~\n]+").hasLineCount(2 + 2 + 3).contains("[2J");
    }

    @Test
    void lettersAreCountedAndFilteredAndTheReplayStartsAtTheFirstInEachPartition() {
        site.send("sales", 0, 1, 5_000, "a", 5);
        site.send("sales", 1, 2, 4_000, "a", 5);
        site.send("sales", 1, 3, 9_000, "a", 5);
        site.send("sales", 0, 4, 6_000, "a", -1);
        site.start(2, Until.STOPPED);
        site.pass(Duration.ofSeconds(10));
        site.send("sales", 0, 5, 1_000, "a", 5);
        site.send("sales", 1, 6, 2_000, "a", 5);
        site.simulation.settle();

        LetterCount all = count(Filter.ALL);

        assertThat(all.groups())
                .extracting(Group::reason, Group::count)
                .containsExactly(tuple("late", 2L), tuple("rejected", 1L));
        assertThat(all.replay().command())
                .matches("replay 'it'\\\\''s \\$HOME' --as retry-\\w+ --from-offsets sales:0=1,sales:1=2 --until end");
        assertThat(all.replay().commandWithState()).contains("--from-event-time " + at(4_000));
        for (Filter late : List.of(
                new Filter(Optional.of("late"), Optional.empty(), OptionalLong.empty()),
                new Filter(Optional.empty(), Optional.of("once"), OptionalLong.empty()),
                new Filter(Optional.empty(), Optional.empty(), OptionalLong.of(site.simulation.clockMillis())))) {
            assertThat(count(late).replay().command()).contains("sales:0=2,sales:1=2 ");
            assertThat(letters(late))
                    .extracting(Letter::step, Letter::partition, Letter::offset)
                    .containsExactlyInAnyOrder(tuple("dwd/once", 0, 2L), tuple("dwd/once", 1, 2L));
        }
    }

    @Test
    void lettersWhoseRecordsAreGoneOrUnknownAreCountedButNotClaimedToBeCovered() {
        site.send("sales", 0, 1, 0, "a", -1);
        site.send("sales", 0, 2, 0, "a", -1);
        site.start(1, Until.END);
        site.simulation.append("simulated.dead-letters", 0, new byte[0]);
        site.simulation.cluster().deleteBefore(new Partition("sales", 0), 1);

        LetterCount count = count(Filter.ALL);

        assertThat(count.total()).isEqualTo(3);
        assertThat(count.replay().command()).contains("--from-offsets sales:0=1 ");
        assertThat(count.replay().commandWithState()).contains("--from-start");
        assertThat(Site.printed(count::print)).contains("2 of the letters name no record");

        site.simulation.cluster().deleteBefore(new Partition("sales", 0), 2);
        assertThat(count(Filter.ALL).replay()).isNull();
    }

    @Test
    void aStepThatIsInNeitherTheChainNorTheTopicIsRefused() {
        site.start(1, Until.CAUGHT_UP);
        log().requireStep("once", site.graph);
        assertThatThrownBy(() -> log().requireStep("unknown", site.graph))
                .hasMessageContainingAll("must be one of", "/once");

        site.simulation.append("simulated.dead-letters", 0, new byte[0]);
        log().requireStep("unknown", site.graph);
    }

    private static Sale check(Sale sale) {
        if (sale.cents() < 0) {
            throw new Reject("a negative price at " + sale.shop());
        }
        return sale;
    }

    private static OutputRecord record(int partition, String value) {
        return new OutputRecord("sales", partition, null, value.getBytes(UTF_8), List.of());
    }

    private static String text(InputRecord record) {
        return new String(record.value(), UTF_8);
    }

    private Tail tail(String topic) {
        return new Tail(
                topic,
                site.environment().kafka(),
                site.simulation.cluster(),
                site.environment().clock());
    }

    private List<Shown> shown(String topic) {
        TopicView view = TopicView.of(site.graph, Simulation.NAME, topic);
        return tail(topic).last(100).stream().map(view::show).toList();
    }

    private DeadLetterLog log() {
        return new DeadLetterLog(
                Simulation.NAME,
                site.environment().kafka(),
                site.simulation.cluster(),
                site.environment().clock());
    }

    private List<Letter> letters(Filter filter) {
        List<Letter> letters = new ArrayList<>();
        log().list(filter, letters::add);
        return letters;
    }

    private LetterCount count(Filter filter) {
        var words = new CommandWords(List.of("replay", "it's $HOME"), List.of());
        var environment = site.environment();
        return log().count(
                        filter,
                        new Coverage(
                                site.graph,
                                words,
                                environment.kafka(),
                                site.simulation.cluster(),
                                environment.clock()));
    }
}
