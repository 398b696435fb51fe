package dev.millrace.formats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.Change;
import dev.millrace.api.Source;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CanalAndMaxwellTest {
    record Item(long id, String name, Integer stock) {}

    private static final ZoneId SHANGHAI = ZoneId.of("Asia/Shanghai");
    private static final Instant AT = Instant.parse("2026-03-01T08:30:00Z");
    private static final Canal CANAL = Canal.json("canal", SHANGHAI, Duration.ZERO);
    private static final Maxwell MAXWELL = Maxwell.json("maxwell", SHANGHAI, Duration.ZERO);
    private static final Source<Change<Item>> CANAL_ITEMS = CANAL.table("item", Item.class);
    private static final Source<Change<Item>> MAXWELL_ITEMS = MAXWELL.table("item", Item.class);
    private static final String TEA = "{'id':'1','name':'tea','stock':'5'}";

    @Test
    void hazard41ANullInOldWasNullAndAColumnThatOldLacksIsUnchanged() {
        var expected =
                Change.update(new Item(1, null, 5), new Item(1, "tea", 5), AT).withKey("1");

        assertThat(Cdc.one(CANAL_ITEMS, canal("UPDATE", "'data':[" + TEA + "],'old':[{'name':null}]")))
                .isEqualTo(expected);
        assertThat(Cdc.one(
                        MAXWELL_ITEMS,
                        json("{'database':'shop','table':'item','pk.id':1}"),
                        maxwell("update", "'data':{'id':1,'name':'tea','stock':5},'old':{'name':null}")))
                .isEqualTo(expected.withPosition("9:commit"));
    }

    @Test
    void hazard42AnInsertIgnoresOldAndEachRowOfAMessageHasItsOwn() {
        String rows = "'data':[" + TEA + ",{'id':'2','name':'jam','stock':null}]";

        assertThat(Cdc.all(CANAL_ITEMS, canal("INSERT", rows + ",'old':[null]")))
                .containsExactly(
                        Change.insert(new Item(1, "tea", 5), AT).withKey("1"),
                        Change.insert(new Item(2, "jam", null), AT).withKey("2"));
        assertThat(Cdc.all(CANAL_ITEMS, canal("UPDATE", rows + ",'old':[null,{'stock':'8'}]")))
                .map(change -> change.before().orElse(null))
                .containsExactly(null, new Item(2, "jam", 8));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            UPDATE | 'data':null,'old':[{'stock':'1'}]         | the UPDATE has no rows in 'data'
            DELETE | 'data':[]                                 | the DELETE has no rows in 'data'
            INSERT | 'data':[null]                             | a row of 'data' is not an object
            UPDATE | 'data':[{'id':'1'}],'old':[{},{}]         | one entry for each row
            UPDATE | 'data':[{'stock':'1'}],'old':[{}]         | lacks its key column 'id'
            INSERT | 'data':[{'id':'one'}]                     | Item.id: the string is not a number
            UPSERT | 'data':[{'id':'1'}]                       | is not one of Canal's
            """)
    void hazard42ABrokenCanalMessageIsReportedAndNotSkipped(String type, String fields, String problem) {
        assertThat(Cdc.problem(CANAL_ITEMS, canal(type, fields))).contains(problem);
    }

    @Test
    void hazard42ABrokenMaxwellMessageIsReportedAndNotSkipped() {
        assertThat(Cdc.problem(MAXWELL_ITEMS, maxwell("update", "'data':null"))).contains("has no row in 'data'");
        assertThat(Cdc.problem(MAXWELL_ITEMS, maxwell("merge", "'data':{}"))).contains("not one of Maxwell's");
        assertThat(Cdc.problem(MAXWELL_ITEMS, json("{'type':'insert','table':'item','ts':1772353800000}")))
                .contains("'ts' is not a time in seconds");
    }

    @Test
    void hazard42DdlGivesNoRowButATruncateDoes() {
        assertThat(Cdc.all(CANAL_ITEMS, canal("ALTER", "'isDdl':true,'data':null")))
                .isEmpty();
        assertThat(Cdc.all(CANAL_ITEMS, canal("QUERY", "'isDdl':false,'data':null")))
                .isEmpty();
        assertThat(Cdc.all(MAXWELL_ITEMS, json("{'type':'table-alter','table':'item','ts':1772353800000}")))
                .isEmpty();
        assertThat(Cdc.one(CANAL_ITEMS, canal("TRUNCATE", "'isDdl':true,'data':null")))
                .isEqualTo(Change.truncate(AT).withPosition(Long.toString(AT.toEpochMilli())));
        assertThat(Cdc.all(CANAL.table("other", Item.class), canal("TRUNCATE", "'isDdl':true")))
                .isEmpty();
    }

    @Test
    void aBrokenRowOfAnotherTableIsNotLookedAt() {
        assertThat(Cdc.all(CANAL.table("other.item", Item.class), canal("UPDATE", "'data':null")))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'database':'shop','table':'item','pk.id':2}", "['shop','item',[{'id':2}]]"})
    void hazard45AChangeOfKeyIsADeleteAndAnInsert(String maxwellKey) {
        var delete = Change.delete(new Item(1, "tea", 5), AT).withKey("1");
        var insert = Change.insert(new Item(2, "tea", 5), AT).withKey("2");

        assertThat(Cdc.all(CANAL_ITEMS, canal("UPDATE", "'data':[" + TEA.replace("1", "2") + "],'old':[{'id':'1'}]")))
                .containsExactly(delete, insert);
        assertThat(Cdc.of(json(maxwellKey), maxwell("update", "'data':{'ID':2,'name':'tea','stock':5},'old':{'ID':1}"))
                        .read(MAXWELL_ITEMS))
                .containsExactly(delete.withPosition("9:commit"), insert.withPosition("9:commit"));
    }

    record Times(Instant made, Instant seen, LocalDate day, Duration span) {}

    @Test
    void hazard40CanalsTimestampIsInItsServersZoneAndItsDatetimeInTheDatabases() {
        String message = canal("INSERT", """
                'mysqlType':{'made':'datetime(3)','seen':'timestamp'},
                'data':[{'id':'1','made':'2026-03-01 16:30:00.5','seen':'2026-03-01 08:30:00','day':'0000-00-00','span':'-838:59:59'}]""");

        assertThat(Cdc.row(CANAL.timestampZone(ZoneOffset.UTC).table("item", Times.class), message))
                .isEqualTo(new Times(
                        AT.plusMillis(500), AT, null, Duration.ofHours(-839).plusSeconds(1)));
        assertThat(Cdc.row(CANAL.table("item", Times.class), message).seen()).isEqualTo(AT.minus(Duration.ofHours(8)));
    }

    @Test
    void hazard40MaxwellsInstantsMustBeDeclaredUnlessTheDatabaseIsInUtc() {
        record Written(LocalDateTime made) {}
        String message = maxwell("insert", "'data':{'made':'2026-03-01 16:30:00','seen':'2026-03-01 08:30:00.000000'}");
        var declared = MAXWELL.datetimeColumn("item", "made").timestampColumn("item", "seen");

        assertThat(Cdc.problem(MAXWELL.table("item", Times.class), message))
                .contains("timestampColumn(\"item\", \"made\")");
        assertThat(Cdc.row(declared.table("item", Times.class), message)).isEqualTo(new Times(AT, AT, null, null));
        assertThat(Cdc.row(MAXWELL.table("item", Written.class), message).made())
                .isEqualTo("2026-03-01T16:30");
        assertThat(Cdc.row(Maxwell.json("m", ZoneId.of("UTC"), Duration.ZERO).table("item", Times.class), message)
                        .seen())
                .isEqualTo(AT);
    }

    @Test
    void canalsEnumsAndSetsBecomeTheirLabels() {
        record Labels(String state, String flags) {}
        var source = CANAL.table("*", Labels.class);
        String message = """
                {"type":"INSERT","mysqlType":{"state":"enum('new','it''s, paid')","flags":"set('a','b','c')"},
                 "data":[{"state":"%s","flags":"%s"}]}""";

        assertThat(Cdc.row(source, message.formatted(2, 5))).isEqualTo(new Labels("it's, paid", "a,c"));
        assertThat(Cdc.row(source, message.formatted(0, 0))).isEqualTo(new Labels("", ""));
        assertThat(Cdc.problem(source, message.formatted(3, 0))).contains("the ENUM has no label");
        assertThat(Cdc.problem(source, message.formatted(1, 8))).contains("the SET has no label");
    }

    @Test
    void maxwellsSetsAreListsAndItsJsonColumnsAreNested() {
        record Extra(int n) {}
        record Nested(List<String> flags, Extra extra, String raw) {}

        assertThat(Cdc.row(
                        MAXWELL.table("item", Nested.class),
                        maxwell("insert", "'data':{'flags':['a','c'],'extra':{'n':1},'raw':{'n':1.50}}")))
                .isEqualTo(new Nested(List.of("a", "c"), new Extra(1), "{\"n\":1.50}"));
    }

    private static String canal(String type, String fields) {
        return json("{'type':'%s','database':'shop','table':'item','pkNames':['id'],'es':%d,'ts':1900000000000,%s}"
                .formatted(type, AT.toEpochMilli(), fields));
    }

    private static String maxwell(String type, String fields) {
        return json("{'type':'%s','database':'shop','table':'item','ts':%d,'xid':9,'commit':true,%s}"
                .formatted(type, AT.getEpochSecond(), fields));
    }

    private static String json(String text) {
        return text.replace('\'', '"');
    }
}
