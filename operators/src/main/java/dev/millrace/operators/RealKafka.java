package dev.millrace.operators;

import dev.millrace.protocol.agent.Clock;
import dev.millrace.protocol.client.AdminCluster;
import dev.millrace.protocol.client.ClientSettings;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.Kafka;
import dev.millrace.protocol.log.LogReader;
import dev.millrace.protocol.log.LogWriter;
import dev.millrace.sink.ProducerLogWriter;
import dev.millrace.source.ConsumerLogReader;
import java.time.Duration;

/** Kafka's own clients. */
public record RealKafka(ClientSettings settings) implements Kafka {
    @Override
    public Cluster cluster() {
        return new AdminCluster(settings, Clock.SYSTEM);
    }

    @Override
    public LogReader reader(int partitions) {
        return new ConsumerLogReader(settings, partitions, Clock.SYSTEM);
    }

    @Override
    public LogWriter writer(String transactionalId, Duration transactionTimeout, int batchLimitBytes) {
        return new ProducerLogWriter(settings, transactionalId, transactionTimeout, batchLimitBytes, Clock.SYSTEM);
    }

    @Override
    public int requestLimitBytes() {
        return ProducerLogWriter.requestLimitBytes(settings);
    }
}
