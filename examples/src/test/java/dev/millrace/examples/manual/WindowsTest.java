package dev.millrace.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.Chain;
import dev.millrace.api.Evictor;
import dev.millrace.api.Inputs;
import dev.millrace.api.Keyed;
import dev.millrace.api.Layer;
import dev.millrace.api.Measure;
import dev.millrace.api.Results;
import dev.millrace.api.Row;
import dev.millrace.api.Source;
import dev.millrace.api.Topic;
import dev.millrace.api.UpsertTopic;
import dev.millrace.api.Window;
import dev.millrace.api.Windows;
import dev.millrace.api.internal.Graph;
import dev.millrace.api.internal.TopicSpec;
import dev.millrace.formats.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** The code of the page on windows. */
class WindowsTest {
    record Sale(String shop, long cents, Instant at) {}

    record Refund(String shop, long cents, Instant at) {}

    record ShopTotal(String shop, Instant from, long cents, boolean closed) {}

    record Leaders(Instant day, List<String> shops) {}

    record Median(String shop, long cents) {}

    record Match(Sale sale, Refund refund) {}

    record Balance(String shop, int sales, int refunds) {}

    static final ZoneId ZONE = ZoneId.of("America/New_York");
    static final Source<Sale> SALES = Source.of("sales", Json.of(Sale.class), Sale::at, Duration.ofSeconds(10));
    static final Source<Refund> REFUNDS =
            Source.of("refunds", Json.of(Refund.class), Refund::at, Duration.ofSeconds(10));
    static final Measure<Sale, Long> CENTS = Measure.sumLong("cents", Sale::cents);

    static final UpsertTopic<ShopTotal> TOTALS = UpsertTopic.of("totals", ShopTotal.class);
    static final UpsertTopic<Leaders> LEADERS = UpsertTopic.of("leaders", Leaders.class);
    static final Topic<Median> MEDIANS = Topic.of("medians", Median.class);
    static final Topic<Match> MATCHES = Topic.of("matches", Match.class);
    static final Topic<Balance> BALANCES = Topic.of("balances", Balance.class);

    static ShopTotal total(Row<String> row) {
        return new ShopTotal(
                row.key(), row.window().start(), row.get(CENTS), row.window().isFinal());
    }

    static Leaders leaders(Window day, List<Row<String>> rows) {
        return new Leaders(day.start(), rows.stream().map(Row::key).toList());
    }

    static void median(String shop, Window window, List<Sale> sales, Consumer<Median> out) {
        long[] cents = sales.stream().mapToLong(Sale::cents).sorted().toArray();
        out.accept(new Median(shop, cents[cents.length / 2]));
    }

    static void balance(String shop, Window window, List<Sale> sales, List<Refund> refunds, Consumer<Balance> out) {
        out.accept(new Balance(shop, sales.size(), refunds.size()));
    }

    private static void define(Inputs in) {
        Keyed<String, Sale> sales = in.read(SALES).keyBy(Sale::shop);
        Windows days = Windows.daily(ZONE).earlyEvery(Duration.ofSeconds(10));
        Results<String> totals = sales.aggregate("days", days, List.of(CENTS));
        totals.writeTo(TOTALS, row -> total(row));

        totals.top("best", 10, CENTS).writeTo(LEADERS, (day, rows) -> leaders(day, rows));

        Windows lastHundred = Windows.tumbling(Duration.ofHours(1)).evictor(Evictor.keepLast(100));
        sales.apply("medians", lastHundred, WindowsTest::median).writeTo(MEDIANS);

        Keyed<String, Refund> refunds = in.read(REFUNDS).keyBy(Refund::shop);
        Windows minutes = Windows.tumbling(Duration.ofMinutes(1));
        sales.windowJoin("matches", refunds, minutes, Match::new).writeTo(MATCHES);
        sales.coGroup("balances", refunds, minutes, WindowsTest::balance).writeTo(BALANCES);
    }

    @Test
    void theChainBuilds() {
        assertThat(Graph.of(Chain.of("shops", Layer.of("shops", WindowsTest::define)))
                        .outputs())
                .extracting(TopicSpec::name)
                .containsExactlyInAnyOrder("totals", "leaders", "medians", "matches", "balances");
    }

    @Test
    void everyKindOfWindowFitsTheFlow() {
        Windows recent = Windows.sliding(Duration.ofHours(1), Duration.ofMinutes(5));
        Windows visits = Windows.sessions(Duration.ofMinutes(30)).allowedLateness(Duration.ofMinutes(5));
        Windows dozens = Windows.count(12);
        Windows weeks = Windows.tumbling(Duration.ofDays(7), ZONE).offset(Duration.ofDays(4)); // From Monday.
        Windows arrivals = Windows.tumbling(Duration.ofMinutes(1)).byClock();

        Windows months = Windows.assignedBy("months", Sale.class, (sale, timeMillis, windows) -> {
            LocalDate first = LocalDate.ofInstant(sale.at(), ZONE).withDayOfMonth(1);
            windows.add(
                    first.atStartOfDay(ZONE).toInstant(),
                    first.plusMonths(1).atStartOfDay(ZONE).toInstant());
        });

        Windows onLargeSales = Windows.global().trigger(Sale.class, (sale, context) -> sale.cents() > 100_000);

        for (Windows windows : List.of(recent, visits, dozens, weeks, arrivals, months, onLargeSales)) {
            Layer layer = Layer.of(
                    "shops",
                    in -> in.read(SALES)
                            .keyBy(Sale::shop)
                            .aggregate("totals", windows, List.of(CENTS))
                            .finals()
                            .map(WindowsTest::total)
                            .writeTo(Topic.of("totals", ShopTotal.class)));

            assertThat(Graph.of(Chain.of("shops", layer)).outputs()).hasSize(1);
        }
    }
}
