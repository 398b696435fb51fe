package dev.millrace.testbench.internal;

import dev.millrace.api.Aggregator;
import dev.millrace.api.AsyncLookup;
import dev.millrace.api.Broadcast;
import dev.millrace.api.Chain;
import dev.millrace.api.Change;
import dev.millrace.api.Context;
import dev.millrace.api.Evictor;
import dev.millrace.api.Flow;
import dev.millrace.api.Inputs;
import dev.millrace.api.Joined;
import dev.millrace.api.Keyed;
import dev.millrace.api.Layer;
import dev.millrace.api.Measure;
import dev.millrace.api.Processing;
import dev.millrace.api.Processor;
import dev.millrace.api.Resource;
import dev.millrace.api.Results;
import dev.millrace.api.Row;
import dev.millrace.api.Source;
import dev.millrace.api.State;
import dev.millrace.api.Table;
import dev.millrace.api.Topic;
import dev.millrace.api.UpsertTopic;
import dev.millrace.api.Value;
import dev.millrace.api.Windows;
import dev.millrace.formats.Json;
import dev.millrace.formats.Maxwell;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * The chain whose state the {@link Golden} files hold: every kind of step, measure and stored type. It stands for a
 * user's released program, so neither it nor its input may change. A new kind of step needs a chain and files of its own.
 */
final class GoldenChain {
    static final int EVENTS = 120;

    private static final Duration DAY = Duration.ofDays(1);
    private static final Duration SPAN = Duration.ofSeconds(40);
    private static final Duration DISORDER = Duration.ofSeconds(8);
    private static final Measure<Object, Long> COUNT = Measure.count("count");

    record Sale(long id, long ts, String shop) {}

    enum Colour {
        RED,
        GREEN
    }

    sealed interface Shape {}

    record Dot() implements Shape {}

    record Line(int length, Optional<Shape> next) implements Shape {}

    record Key(
            boolean odd, char letter, byte tiny, short small, Integer boxed, BigInteger big, UUID id, Colour colour) {}

    record Times(Instant instant, LocalDate date, LocalTime time, LocalDateTime both, Duration duration) {}

    record Everything(
            Key key,
            Times times,
            float single,
            Double precise,
            BigDecimal decimal,
            String absent,
            List<String> list,
            Set<Long> set,
            Map<String, Shape> map) {}

    static final class Tally {
        long[] counts = new long[3];
        byte[] bytes = {1, -1};
    }

    private static final class Tallying implements Aggregator<Sale, Tally, String> {
        @Override
        public Tally create() {
            return new Tally();
        }

        @Override
        public void add(Tally tally, Sale sale) {
            tally.counts[(int) (sale.id % 3)]++;
        }

        @Override
        public void merge(Tally into, Tally from) {
            Arrays.setAll(into.counts, i -> into.counts[i] + from.counts[i]);
        }

        @Override
        public String finish(Tally tally) {
            return Arrays.toString(tally.counts) + Arrays.toString(tally.bytes);
        }
    }

    private GoldenChain() {}

    /** @param answering whether its remote lookup is ever answered. If not, the facts stay in its state. */
    static Chain chain(boolean answering) {
        return Chain.of("golden", Layer.of("all", in -> define(in, answering)));
    }

    static void createInputs(ReplayRig rig) {
        List.of("sales", "rules", "rows", "binlog").forEach(topic -> rig.cluster.create(topic, 1, Map.of()));
        for (int id = 0; id < 3; id++) {
            Sale row = new Sale(id, 0, "s" + id);
            rig.append("rules", 0, row);
            rig.append("rows", 0, Change.insert(row, Instant.EPOCH));
        }
    }

    /** Every tenth sale is 20 s behind, and each change of the database is sent again five events later. */
    static void send(ReplayRig rig, int from, int to) {
        for (int id = from; id < to; id++) {
            long ts = 100_000 + 2_000L * id - (id % 10 == 7 ? 20_000 : 0) + 60_000L * (id / 45);
            rig.append("sales", 0, new Sale(id * 70_001L, ts, "s" + id % 3));
            rig.append("binlog", 0, insertion(id));
            rig.append("binlog", 0, insertion(Math.max(0, id - 5)));
        }
    }

    private static Map<String, Object> insertion(int id) {
        return new TreeMap<>(Map.of(
                "database",
                "shop",
                "table",
                "sales",
                "type",
                "insert",
                "ts",
                100 + id,
                "xid",
                id,
                "primary_key_columns",
                List.of("id"),
                "data",
                new Sale(id, id, "s")));
    }

    private static void define(Inputs in, boolean answering) {
        Flow<Sale> sales = in.read(source("sales"));
        Keyed<String, Sale> byShop = sales.keyBy(Sale::shop);
        windows(byShop);
        matching(sales, byShop);
        processing(sales, in.read(source("rules")));
        lookups(sales, answering);
        write(
                "changes",
                in.read(Maxwell.json("binlog", ZoneOffset.UTC, DISORDER).table("shop.sales", Sale.class)));
    }

    private static void windows(Keyed<String, Sale> byShop) {
        List<Measure<? super Sale, ?>> measures = List.of(
                COUNT,
                Measure.sumLong("sum", Sale::id),
                Measure.minLong("least", Sale::ts),
                Measure.maxLong("most", Sale::ts),
                Measure.averageLong("average", Sale::ts),
                Measure.sumDouble("total", Sale::ts),
                Measure.averageDouble("mean", Sale::ts),
                Measure.sumDecimal("money", (Sale sale) -> BigDecimal.valueOf(sale.id, 2)),
                Measure.min("min", String.class, Sale::toString),
                Measure.max("max", String.class, Sale::toString),
                Measure.first("first", Everything.class, GoldenChain::everything),
                Measure.last("last", Long.class, Sale::id),
                Measure.<Sale, Long>countDistinct("ids", Sale::id),
                Measure.<Sale, String>countDistinct("texts", Sale::toString),
                Measure.<Sale, Long>approxCountDistinct("about", Sale::id),
                Measure.approxQuantiles("median", Sale::ts, 0.5),
                Measure.of("tally", Tally.class, String.class, new Tallying()));
        new TreeMap<>(Map.of(
                        "tumbling", Windows.tumbling(SPAN),
                        "daily", Windows.daily(ZoneId.of("Asia/Shanghai")),
                        "sliding", Windows.sliding(SPAN, Duration.ofSeconds(10)),
                        "sessions", Windows.sessions(SPAN),
                        "own-gaps", Windows.sessions(Sale.class, sale -> SPAN),
                        "lateness", Windows.tumbling(SPAN).allowedLateness(SPAN),
                        "counted", Windows.count(7),
                        "evicting", Windows.tumbling(SPAN).evictor(Evictor.keepLast(3))))
                .forEach((kind, windows) -> write(
                        kind, byShop.aggregate(kind, windows, measures).finals().map(row -> text(row, measures))));
        write(
                "deducting",
                byShop.aggregate("deducting", Windows.sliding(SPAN, Duration.ofSeconds(10)), List.of(COUNT))
                        .finals()
                        .map(row -> text(row, List.of(COUNT))));

        Results<String> ranked =
                byShop.aggregate("ranked", Windows.tumbling(SPAN).earlyEveryRecords(1), List.of(COUNT));
        ranked.writeTo(UpsertTopic.of("out.ranked", Long.class), row -> row.get(COUNT));
        write(
                "top",
                ranked.top("top", 2, COUNT)
                        .finals((window, rows) -> rows.stream().map(Row::key).toList()));
        write(
                "apply",
                byShop.<String>apply(
                        "apply", Windows.tumbling(SPAN), (key, window, all, out) -> out.accept(key + all)));
        write(
                "pairs",
                byShop.<Sale, String>coGroup(
                        "pairs",
                        byShop,
                        Windows.tumbling(SPAN),
                        (key, window, left, right, out) -> out.accept(key + left + right)));
    }

    private static void matching(Flow<Sale> sales, Keyed<String, Sale> byShop) {
        Keyed<String, Sale> some = sales.filter(sale -> sale.id % 4 == 0).keyBy(Sale::shop);
        Joined<Sale, Sale> joined = byShop.intervalJoin("join", some, Duration.ZERO, Duration.ofSeconds(13));
        write("join", joined.matched((left, right) -> left.id + "+" + right.id));
        write("unmatched", joined.unmatchedLeft());
        write("distinct", byShop.distinct("distinct", SPAN));
        write("unique", sales.uniqueBy("unique", GoldenChain::key, DAY));
        write("unique-times", sales.uniqueBy("unique-times", (Sale sale) -> times(sale.id % 7), DAY));
        write("lossy", sales.lossyUniqueBy("lossy", Sale::shop, DAY, 100, 0.01));
    }

    private static void processing(Flow<Sale> sales, Flow<Sale> rules) {
        State<Value<Long>> value = State.value("value", Long.class, DAY);
        State<List<Long>> list = State.list("list", Long.class, DAY);
        State<Map<Long, Sale>> map = State.map("map", Long.class, Sale.class, DAY);
        Broadcast<String, Sale> latest = Broadcast.of("rules", String.class, Sale.class, Sale::shop);
        var keyed = Processing.emitting(String.class)
                .state(Sale.class, DAY)
                .with(value, list, map)
                // When a late rule applies depends on timing.
                .with(latest, sales.filter(sale -> sale.id % 10 != 7))
                .inTimeOrder();
        write("keyed", sales.keyBy(Sale::shop).process("keyed", keyed, new Processor<String, Sale, Sale, String>() {
            @Override
            public void onRecord(Sale sale, Context<String, Sale, String> context) {
                context.emit(context.state() + " " + context.get(value).get() + List.copyOf(context.get(list))
                        + new TreeMap<>(context.get(map)) + context.get(latest));
                context.setState(sale);
                context.get(value).set(sale.ts);
                context.get(list).add(sale.id);
                context.get(map).put(sale.id % 5, sale);
                context.setTimer("after " + sale.id, sale.ts + SPAN.toMillis());
            }

            @Override
            public void onTimer(String timer, Context<String, Sale, String> context) {
                context.emit(timer);
            }
        }));

        State<List<Long>> held = State.perTask("held", Long.class);
        var shared = Processing.emitting(String.class).with(held).with(latest, rules);
        write("shared", sales.all().process("shared", shared, (sale, context) -> {
            context.get(held).add(sale.id);
            context.emit(sale.id + " " + context.get(latest).get(sale.shop));
        }));
    }

    private static void lookups(Flow<Sale> sales, boolean answering) {
        Table<String, Sale> table = Table.of(
                Source.ofChanges("rows", Sale.class, Json.ofChanges(Sale.class), Duration.ZERO),
                String.class,
                Sale::shop,
                DAY);
        write("lookup", sales.lookup("lookup", table, Sale::shop, (sale, row) -> sale.id + " " + row));
        write("latest", sales.lookupLatest("latest", table, Sale::shop, (sale, row) -> sale.id + " " + row));
        AsyncLookup<String, String> remote = AsyncLookup.<Object, String, String>of(
                        Resource.of(Object::new, client -> {}),
                        (client, key) -> answering
                                ? CompletableFuture.completedFuture(Optional.of(key))
                                : new CompletableFuture<>())
                .timeout(DAY);
        write("async", sales.lookupAsync("async", remote, Sale::shop, (sale, row) -> sale.id + " " + row));
    }

    private static Key key(Sale sale) {
        int n = (int) (sale.id % 11);
        return new Key(
                n % 2 == 1,
                (char) ('中' + n),
                (byte) -n,
                (short) (300 * n),
                n == 0 ? null : n,
                BigInteger.TEN.pow(3 * n),
                new UUID(-n, n),
                n < 5 ? Colour.RED : Colour.GREEN);
    }

    private static Times times(long n) {
        LocalDateTime time = LocalDateTime.of(1969, 12, 31, 23, 59, 58, 7).plusHours(n);
        return new Times(
                time.toInstant(ZoneOffset.UTC), time.toLocalDate(), time.toLocalTime(), time, Duration.ofNanos(-n));
    }

    private static Everything everything(Sale sale) {
        return new Everything(
                key(sale),
                times(sale.id),
                sale.id / 4f,
                -0.0,
                BigDecimal.valueOf(sale.id, 3),
                null,
                List.of("", "水🌊"),
                Set.of(sale.id),
                Map.of("shape", new Line(2, Optional.of(new Dot()))));
    }

    private static String text(Row<String> row, List<? extends Measure<?, ?>> measures) {
        return row.key()
                + row.window().startMillis()
                + measures.stream()
                        .map(measure -> String.valueOf(row.get(measure)))
                        .toList();
    }

    private static Source<Sale> source(String topic) {
        return Source.ofMillis(topic, Json.of(Sale.class), Sale::ts, DISORDER);
    }

    private static void write(String step, Flow<?> results) {
        results.map(Object::toString).writeTo(Topic.of("out." + step, String.class));
    }
}
