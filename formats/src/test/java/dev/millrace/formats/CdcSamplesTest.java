package dev.millrace.formats;

import static dev.millrace.api.Change.Kind.DELETE;
import static dev.millrace.api.Change.Kind.INSERT;
import static dev.millrace.api.Change.Kind.SNAPSHOT;
import static dev.millrace.api.Change.Kind.UPDATE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.millrace.api.Change;
import dev.millrace.api.Source;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Messages that the real tools wrote, from the tests of Flink, Flink CDC and Paimon and from Maxwell's manual. */
class CdcSamplesTest {
    private static final Path DATA = Path.of("../../shared/data");
    private static final ZoneId SHANGHAI = ZoneId.of("Asia/Shanghai");
    private static final Debezium DEBEZIUM = Debezium.json("db", SHANGHAI, Duration.ZERO);
    private static final Canal CANAL = Canal.json("canal", SHANGHAI, Duration.ZERO);
    private static final Maxwell MAXWELL = Maxwell.json("maxwell", SHANGHAI, Duration.ZERO);

    record Product(int id, String name, String description, float weight) {}

    @BeforeEach
    void requireData() {
        assumeTrue(Files.isDirectory(DATA), "../shared/data is absent");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "data-schema-include",
                "data-schema-exclude",
                "postgres-data-schema-include",
                "postgres-data-schema-exclude"
            })
    void debeziumsLogsRebuildTheTable(String name) throws IOException {
        var source = DEBEZIUM.primaryKey("products", "id")
                .replicaIdentityFull("products")
                .table("products", Product.class);

        var changes = read(source, "flink-json/debezium-" + name + ".txt");

        assertThat(kinds(changes))
                .containsOnly(entry(SNAPSHOT, 9L), entry(INSERT, 2L), entry(UPDATE, 4L), entry(DELETE, 1L));
        assertFinalTable(changes, true);
        assertThat(changes).allMatch(change -> change.unknown().isEmpty());
        assertThat(changes)
                .filteredOn(change -> change.kind() == UPDATE)
                .allMatch(change -> change.before().isPresent());
        assertThat(changes.get(15).before().orElseThrow().weight()).isEqualTo(5.17f);
        assertThat(changes).allMatch(change -> change.time().atZone(UTC).getYear() == 2020);
    }

    @Test
    void hazard44UpdatesWithoutOldRowsUpsertAndADeleteWithoutAnyRowNeedsItsKafkaKey() throws IOException {
        var source = DEBEZIUM.primaryKey("products", "id").table("products", Product.class);
        List<String> lines = lines("flink-json/debezium-postgres-data-replica-identity.txt");
        List<Change<Product>> changes =
                lines.subList(0, 15).stream().map(line -> Cdc.one(source, line)).collect(Collectors.toList());

        assertThat(Cdc.problem(source, lines.get(15))).contains("neither the old row nor a Kafka key");
        changes.add(Cdc.one(source, "{\"id\":111}", lines.get(15)));

        assertThat(changes)
                .filteredOn(change -> change.kind() == UPDATE)
                .hasSize(4)
                .allMatch(change -> change.before().isEmpty());
        assertThat(changes.get(15).unknown()).containsExactly("description", "name", "weight");
        assertFinalTable(changes, true);
    }

    @ParameterizedTest
    @CsvSource({"canal-data, products2", "canal-data-filter-table, mydb.product", "maxwell-data, test.product"})
    void canalsAndMaxwellsLogsRebuildTheTable(String name, String table) throws IOException {
        boolean canal = name.startsWith("canal");
        var source = canal ? CANAL.table(table, Product.class) : MAXWELL.table(table, Product.class);

        var changes = read(source, "flink-json/" + name + ".txt");

        assertThat(kinds(changes)).containsOnly(entry(INSERT, 11L), entry(UPDATE, 6L), entry(DELETE, 3L));
        assertFinalTable(changes, false);
        assertThat(changes).allMatch(change -> change.time().atZone(UTC).getYear() == 2020);
        assertThat(changes.get(9).before()).isEqualTo(changes.get(5).after());
        assertThat(changes.get(9).before().orElseThrow().description() == null).isEqualTo(canal);
    }

    @Test
    void anotherTableOfTheSameTopicIsReadByItsOwnSource() throws IOException {
        record Order(int orderNumber, LocalDate orderDate, int quantity) {}

        var changes = read(CANAL.table("orders", Order.class), "flink-json/canal-data-filter-table.txt");

        assertThat(kinds(changes)).containsOnly(entry(INSERT, 4L), entry(UPDATE, 1L), entry(DELETE, 1L));
        assertThat(changes.get(4).before()).contains(new Order(10001, LocalDate.of(2016, 1, 16), 1));
        assertThat(changes.get(4).after()).contains(new Order(10001, LocalDate.of(2016, 1, 16), 3));
    }

    record Decimals(BigDecimal decimalC, long numericC, BigInteger bigUnC, BigDecimal bigDecimalC) {}

    @Test
    void hazard39DecimalsNeedASchemaOrADeclaredScaleAndKeepEveryDigit() throws IOException {
        Decimals expected = new Decimals(
                new BigDecimal("123.4567"), 346, new BigInteger("18446744073709551615"), new BigDecimal("34567892.1"));
        var plain = DEBEZIUM.table("t", Decimals.class);
        var declared = DEBEZIUM.decimalScale("t", "decimal_c", 4)
                .decimalScale("t", "numeric_c", 0)
                .decimalScale("t", "big_un_c", 0)
                .decimalScale("t", "big_decimal_c", 1)
                .table("t", Decimals.class);

        assertThat(Cdc.problem(plain, flinkCdc("exclude", "snapshot")))
                .contains("decimalScale(\"t\", \"decimal_c\", scale)");
        assertThat(Cdc.row(declared, flinkCdc("exclude", "snapshot"))).isEqualTo(expected);
        assertThat(Cdc.row(declared, flinkCdc("exclude", "binlog"))).isEqualTo(expected);
        assertThat(Cdc.row(plain, flinkCdc("exclude-with-numeric-decimal", "snapshot")))
                .isEqualTo(expected);
        assertThat(Cdc.row(plain, flinkCdc("exclude-with-numeric-decimal", "binlog")))
                .isEqualTo(expected);

        // This file's schema has the scale and precision of big_decimal_c the wrong way round, and the schema is
        // believed.
        record WithSchema(BigDecimal decimalC, long numericC, BigDecimal bigDecimalC) {}
        assertThat(Cdc.row(DEBEZIUM.table("t", WithSchema.class), flinkCdc("include", "snapshot")))
                .isEqualTo(new WithSchema(expected.decimalC(), 346, BigDecimal.valueOf(345678921, 65)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTC", "Asia/Shanghai", "America/Los_Angeles"})
    void hazard40TimesDoNotDependOnTheJvmsZone(String jvmZone) throws IOException {
        record Times(
                LocalDate dateC, LocalTime timeC, LocalDateTime datetime3C, Instant datetime6C, Instant timestampC) {}
        TimeZone original = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone(jvmZone));
        try {
            var declared = DEBEZIUM.timeUnit(ChronoUnit.MICROS)
                    .timeUnit("t", "datetime3_c", ChronoUnit.MILLIS)
                    .table("t", Times.class);
            Times expected = new Times(
                    LocalDate.of(2020, 7, 17),
                    LocalTime.of(18, 0, 22),
                    LocalDateTime.parse("2020-07-17T18:00:22.123"),
                    Instant.parse("2020-07-17T10:00:22.123456Z"),
                    Instant.parse("2020-07-17T18:00:22Z"));

            assertThat(Cdc.row(declared, flinkCdc("exclude", "snapshot"))).isEqualTo(expected);
            assertThat(Cdc.row(declared, flinkCdc("exclude-with-numeric-decimal", "snapshot")))
                    .isEqualTo(expected);
            assertThat(Cdc.row(DEBEZIUM.table("t", Times.class), flinkCdc("include", "snapshot")))
                    .isEqualTo(expected);
            // This message's schema describes a row and not an envelope, so it says nothing about 'before'.
            assertThat(Cdc.one(declared, flinkCdc("include", "binlog")).before().orElseThrow())
                    .isEqualTo(expected);
            assertThat(Cdc.problem(DEBEZIUM.table("t", Times.class), flinkCdc("exclude", "snapshot")))
                    .contains("timeUnit(\"t\", \"time_c\", unit)");
        } finally {
            TimeZone.setDefault(original);
        }
    }

    enum Choice {
        value1,
        value2,
        value3
    }

    record Document(String a) {}

    record Wide(
            int id,
            Boolean bool,
            Boolean tinyint1,
            Long bigintUnsigned,
            Double real,
            BigDecimal fixed,
            LocalDate date,
            LocalTime time,
            LocalDateTime datetime6,
            Instant timestamp,
            String varchar,
            Document json,
            @JsonProperty("_enum") Choice choice,
            String set) {}

    @Test
    void oneWideRowIsTheSameThroughDebeziumAndCanal() throws IOException {
        Wide expected = new Wide(
                1,
                false,
                true,
                20_000_000_000L,
                1.000001,
                new BigDecimal("123456789876543212345678987654321.110"),
                LocalDate.ofEpochDay(19439),
                LocalTime.ofSecondOfDay(36_803),
                LocalDateTime.parse("2023-03-23T14:30:05.123456"),
                Instant.parse("2023-03-23T22:00:10.123456Z"),
                "Apache Paimon",
                new Document("b"),
                Choice.value1,
                "a,b");
        String debezium = whole("paimon/debezium_schema_alltype-1.txt");
        String canal = whole("paimon/canal_alltype.txt");
        var fromCanal = Cdc.all(
                CANAL.timestampZone(ZoneId.of("America/Los_Angeles")).table("all_types_table", Wide.class), canal);

        assertThat(Cdc.row(DEBEZIUM.table("t", Wide.class), debezium)).isEqualTo(expected);
        assertThat(fromCanal.get(0).after()).contains(expected);
        assertThat(fromCanal.get(1).after())
                .contains(new Wide(2, null, null, null, null, null, null, null, null, null, null, null, null, null));
        assertThat(fromCanal).hasSize(2).allMatch(change -> change.unknown().isEmpty());

        @SuppressWarnings("ArrayRecordComponent")
        record Rest(BigDecimal bigDecimal, byte[] varbin) {}
        Rest rest = Cdc.row(DEBEZIUM.table("t", Rest.class), debezium);
        assertThat(rest.bigDecimal()).isEqualTo("2222222222222222300000001111.1234567890");
        assertThat(rest.varbin()).asString(UTF_8).isEqualTo("more bytes");
        assertThat(Cdc.all(CANAL.table("*", Rest.class), canal)
                        .get(0)
                        .after()
                        .orElseThrow()
                        .varbin())
                .isEqualTo(rest.varbin());
    }

    @Test
    void aTombstoneBetweenTwoInsertsLeavesBoth() throws IOException {
        record Pair(int id, String value) {}
        var source = DEBEZIUM.table("test", Pair.class);

        assertThat(Cdc.row(source, whole("paimon/debezium_nullvalue-1.txt"))).isEqualTo(new Pair(1, "A"));
        assertThat(Cdc.all(source, null)).isEmpty();
        assertThat(Cdc.row(source, whole("paimon/debezium_nullvalue-2.txt"))).isEqualTo(new Pair(2, "B"));
    }

    @Test
    void canalRowsNeedNoKeyTableOrTime() throws IOException {
        record Keyless(String v0, int v1) {}
        record Bare(int k, String v) {}

        assertThat(read(CANAL.table("non_pk.t", Keyless.class), "paimon/canal_nonpk-1.txt"))
                .hasSize(2)
                .allMatch(change ->
                        change.key().isEmpty() && change.after().orElseThrow().equals(new Keyless("five", 50)));
        Instant written = Instant.ofEpochMilli(Cdc.KAFKA_MILLIS);
        assertThat(read(CANAL.table("*", Bare.class), "paimon/canal_incomplete-1.txt"))
                .containsExactly(
                        Change.insert(new Bare(1, "Hi"), written), Change.insert(new Bare(2, "Hello"), written));
        assertThat(Cdc.problem(
                        CANAL.table("t", Bare.class),
                        lines("paimon/canal_incomplete-1.txt").get(0)))
                .contains("names no table");
    }

    @Test
    void hazard42MaxwellsBootstrapGivesSnapshotRowsAndItsMarkersNothing() throws IOException {
        record Line(String txt) {}

        var changes =
                read(MAXWELL.primaryKey("barTable", "txt").table("barTable", Line.class), "maxwell/bootstrap.jsonl");

        assertThat(changes).map(Change::kind).containsExactly(INSERT, INSERT, SNAPSHOT, SNAPSHOT);
        assertThat(rebuild(changes)).containsOnlyKeys("hello", "bootstrap!");
    }

    /** The answer is the table in the samples' description, which has a column of weights for each of A and B. */
    private static void assertFinalTable(List<Change<Product>> changes, boolean a) throws IOException {
        Map<String, Product> expected = new TreeMap<>();
        for (String line : Files.readAllLines(DATA.resolve("README.md"))) {
            String[] cells = line.split(" *\\| *", -1);
            if (line.matches("\\| 1\\d\\d \\|.*") && !cells[a ? 4 : 5].equals("deleted")) {
                int id = Integer.parseInt(cells[1]);
                String description = cells[3].startsWith("unchanged")
                        ? changes.get(id - 101).after().orElseThrow().description()
                        : cells[3];
                expected.put(cells[1], new Product(id, cells[2], description, Float.parseFloat(cells[a ? 4 : 5])));
            }
        }
        assertThat(rebuild(changes)).hasSize(a ? 10 : 8).isEqualTo(expected);
    }

    private static <T> Map<String, T> rebuild(List<Change<T>> changes) {
        Map<String, T> table = new TreeMap<>();
        changes.forEach(change -> table.compute(
                change.key().orElseThrow(), (key, old) -> change.after().orElse(null)));
        return table;
    }

    private static <T> Map<Change.Kind, Long> kinds(List<Change<T>> changes) {
        return changes.stream().collect(Collectors.groupingBy(Change::kind, Collectors.counting()));
    }

    private static <T> List<Change<T>> read(Source<Change<T>> source, String file) throws IOException {
        return lines(file).stream()
                .flatMap(line -> Cdc.all(source, line).stream())
                .toList();
    }

    private static List<String> lines(String file) throws IOException {
        return Files.readAllLines(DATA.resolve(file)).stream()
                .filter(line -> line.startsWith("{"))
                .toList();
    }

    /** One message, which may span lines, after a licence header. */
    private static String whole(String file) throws IOException {
        String text = Files.readString(DATA.resolve(file));
        return text.substring(text.indexOf("\n{"));
    }

    private static String flinkCdc(String variant, String phase) throws IOException {
        return new ObjectMapper()
                .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .readTree(DATA.resolve("flink-cdc/debezium-data-schema-" + variant + ".json")
                        .toFile())
                .get("expected_" + phase)
                .toString();
    }
}
