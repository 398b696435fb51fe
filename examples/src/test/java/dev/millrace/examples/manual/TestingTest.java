package dev.millrace.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.Chain;
import dev.millrace.api.Layer;
import dev.millrace.api.Measure;
import dev.millrace.api.Source;
import dev.millrace.api.Topic;
import dev.millrace.api.UpsertTopic;
import dev.millrace.api.Windows;
import dev.millrace.formats.Json;
import dev.millrace.templates.Ods;
import dev.millrace.testbench.Bench;
import dev.millrace.testbench.BrokerBench;
import dev.millrace.testbench.DeadLetter;
import dev.millrace.testbench.KafkaExtension;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The code of the page on testing. */
class TestingTest {
    record Click(String page, Instant at) {}

    record Views(String page, long count) {}

    static final Instant NOON = Instant.parse("2025-03-01T12:00:00Z");
    static final Source<Click> CLICKS = Source.of("clicks", Json.of(Click.class), Click::at, Duration.ofSeconds(10));
    static final Topic<Click> ODS_CLICK = Topic.of("ods_click", Click.class);
    static final UpsertTopic<Views> DWS_VIEWS = UpsertTopic.of("dws_views", Views.class);
    static final Measure<Object, Long> COUNT = Measure.count("count");

    static Chain chain() {
        return Chain.of(
                "views",
                Ods.copy(CLICKS, ODS_CLICK),
                Layer.of(
                        "dws_views",
                        in -> in.read(ODS_CLICK)
                                .keyBy(Click::page)
                                .aggregate("minutes", Windows.tumbling(Duration.ofMinutes(1)), List.of(COUNT))
                                .writeTo(DWS_VIEWS, row -> new Views(row.key(), row.get(COUNT)))));
    }

    @Test
    void aWholeChain() {
        try (Bench bench = Bench.of(chain())) {
            bench.send(CLICKS, new Click("/home", NOON));
            bench.crashAndRecover();
            bench.send(CLICKS, new Click("/home", NOON.plusSeconds(30)));
            bench.sendRaw(CLICKS, "{not json");
            bench.advanceTo(NOON.plusSeconds(60));

            assertThat(bench.latest(DWS_VIEWS)).containsExactly(new Views("/home", 2));
            assertThat(bench.deadLetters()).extracting(DeadLetter::reason).containsExactly("decode");
        }
    }

    @Test
    void oneLayer() {
        try (Bench bench =
                Bench.builder(chain()).only("dws_views").crashAfterEveryRecord().start()) {
            bench.send(ODS_CLICK, new Click("/home", NOON), NOON);
            bench.endInput();

            assertThat(bench.latest(DWS_VIEWS)).containsExactly(new Views("/home", 1));
        }
    }

    @Nested
    @Tag("long")
    class OnABroker {
        @RegisterExtension
        static final KafkaExtension KAFKA = KafkaExtension.embedded();

        @Test
        void clicksAreCounted() {
            try (BrokerBench bench = BrokerBench.of(chain(), KAFKA.bootstrapServers())) {
                bench.send(CLICKS, new Click("/home", NOON));
                bench.endInput();

                assertThat(bench.latest(DWS_VIEWS)).containsExactly(new Views("/home", 1));
            }
        }
    }
}
