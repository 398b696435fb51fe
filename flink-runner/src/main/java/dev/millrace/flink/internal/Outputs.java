package dev.millrace.flink.internal;

import dev.millrace.flink.internal.job.Packets;
import dev.millrace.protocol.client.ClientSettings;
import dev.millrace.sink.OutputTopic;
import dev.millrace.sink.OutputTopics;
import dev.millrace.sink.ProducerLogWriter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.lineage.DefaultKafkaDatasetFacet;
import org.apache.flink.connector.kafka.lineage.DefaultKafkaDatasetIdentifier;
import org.apache.flink.connector.kafka.lineage.KafkaDatasetFacet;
import org.apache.flink.connector.kafka.lineage.KafkaDatasetFacetProvider;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.sink.TransactionNamingStrategy;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Makes the connector's exactly-once sink for all of a job's topics. */
final class Outputs implements KafkaRecordSerializationSchema<byte[]>, KafkaDatasetFacetProvider {
    private static final long serialVersionUID = 1;

    private final List<String> topics;

    private Outputs(List<String> topics) {
        this.topics = topics;
    }

    static KafkaSink<byte[]> sink(
            String name, ClientSettings clients, OutputTopics topics, Duration transactionTimeout) {
        Properties producer = new Properties();
        ProducerLogWriter.config(clients, transactionTimeout, topics.smallestBatchLimitBytes())
                .forEach((key, value) -> producer.setProperty(key, value.toString()));
        return KafkaSink.<byte[]>builder()
                .setKafkaProducerConfig(producer)
                .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                .setTransactionalIdPrefix(transactionalIdPrefix(name))
                // The connector's default takes a new id at each checkpoint, which the broker remembers for a week.
                .setTransactionNamingStrategy(TransactionNamingStrategy.POOLING)
                .setRecordSerializer(
                        new Outputs(topics.all().stream().map(OutputTopic::name).toList()))
                .build();
    }

    /** The connector aborts open transactions whose ids begin with this. No name has a colon, so they are all this job's. */
    static String transactionalIdPrefix(String name) {
        return "millrace." + name + ".flink:";
    }

    @Override
    public ProducerRecord<byte[], byte[]> serialize(byte[] packet, KafkaSinkContext context, Long eventMillis) {
        return ProducerLogWriter.toKafka(Packets.output(packet));
    }

    /** The connector looks in these topics for the transactions that an earlier run left open. */
    @Override
    public Optional<KafkaDatasetFacet> getKafkaDatasetFacet() {
        return Optional.of(new DefaultKafkaDatasetFacet(DefaultKafkaDatasetIdentifier.ofTopics(topics)));
    }
}
