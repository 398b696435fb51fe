package dev.millrace.testbench;

import static dev.millrace.testbench.Tolls.CLEAN;
import static dev.millrace.testbench.Tolls.HOURS;
import static dev.millrace.testbench.Tolls.MINUTES;
import static dev.millrace.testbench.Tolls.RAW;
import static dev.millrace.testbench.Tolls.pass;
import static dev.millrace.testbench.Tolls.total;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.millrace.api.Chain;
import dev.millrace.api.Layer;
import dev.millrace.api.Source;
import dev.millrace.api.Table;
import dev.millrace.api.Topic;
import dev.millrace.formats.Text;
import dev.millrace.testbench.Tolls.Pass;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;

/** What holds for a broker from any {@link KafkaExtension}. */
abstract class KafkaExtensionContract {
    abstract KafkaExtension kafka();

    @Test
    void aNewTopicServesAtOnceWithItsPartitionsAndSettings() {
        kafka().createTopic("small", 2, Map.of("max.message.bytes", "200"));
        Records records = kafka().records();

        records.send("small", List.of("a", "b", "c"));

        assertThat(records.readCommitted("small"))
                .extracting(ConsumerRecord::value)
                .containsExactly("a", "c", "b");
        assertThatThrownBy(() -> records.send("small", List.of("x".repeat(1000))))
                .hasMessageContaining("Cannot write to topic small");
    }

    @Test
    void theBrokerCreatesNoTopicForAClientThatAsks() {
        Map<String, Object> settings =
                Map.of("bootstrap.servers", kafka().bootstrapServers(), "allow.auto.create.topics", "true");
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            assertThat(consumer.partitionsFor("misspelt")).isEmpty();
        }

        // This would fail had the broker made it.
        kafka().createTopic("misspelt", 1);
    }

    @Test
    void aChainCommitsAndResumes() {
        try (BrokerBench bench = BrokerBench.of(Tolls.chain(), kafka().bootstrapServers())) {
            bench.send(RAW, pass("a", 7, 1));
            bench.send(RAW, pass("a", 1, 70));
            bench.sendRaw(RAW, "{not json");
            assertThat(bench.read(CLEAN)).isEmpty();
            bench.catchUp();
            assertThat(bench.latest(MINUTES)).containsExactly(total(0, "a", 7));

            bench.send(RAW, pass("a", 2, 71));
            bench.endInput();

            assertThat(bench.read(CLEAN)).containsExactly(pass("a", 7, 1), pass("a", 1, 70), pass("a", 2, 71));
            assertThat(bench.latest(HOURS)).containsExactly(total(0, "a", 10));
            assertThat(bench.deadLetters()).extracting(DeadLetter::payloadText).containsExactly("{not json");
        }
    }

    @Test
    void aCompactedTopicTakesKeysTombstonesAndTheirTimes() {
        Source<Table.Entry<String, String>> names = Source.ofCompacted("names", Text.whole(), Text.whole());
        Layer keys =
                Layer.of("keys", in -> in.read(names).map(Table.Entry::key).writeTo(Topic.of("keys", String.class)));
        Instant at = Instant.now().minusSeconds(60);
        try (BrokerBench bench = BrokerBench.of(Chain.of("names", keys), kafka().bootstrapServers())) {
            bench.send(names, "a", "north", at);
            bench.send(names, "a", null, at);
        }

        assertThat(kafka().records().readCommitted("names"))
                .extracting(ConsumerRecord::key, ConsumerRecord::value, ConsumerRecord::timestamp)
                .containsExactly(tuple("a", "north", at.toEpochMilli()), tuple("a", null, at.toEpochMilli()));
    }

    @Test
    void anErrorOnAWorkerThreadFailsTheRun() {
        Source<Pass> source = Tolls.source("failing.in");
        Chain chain = Chain.of(
                "failing",
                Layer.of(
                        "failing",
                        in -> in.read(source)
                                .filter(pass -> {
                                    throw new AssertionError("an error");
                                })
                                .writeTo(Topic.of("failing.out", Pass.class))));
        try (BrokerBench bench = BrokerBench.of(chain, kafka().bootstrapServers())) {
            bench.send(source, pass("a", 7, 1));

            assertThatThrownBy(bench::endInput).hasRootCauseMessage("an error");
        }
    }
}
