package dev.millrace.protocol.client;

import dev.millrace.protocol.log.Cluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.FeatureMetadata;
import org.apache.kafka.clients.admin.FinalizedVersionRange;
import org.apache.kafka.clients.admin.SupportedVersionRange;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;

/** Finds out what the brokers allow, and which known faults their version has. */
final class BrokerFacts {
    /** The highest {@code metadata.version} that a 4.2 broker supports. */
    private static final int METADATA_LEVEL_OF_4_2 = 29;

    private static final int BROKERS_ASKED = 3;

    private BrokerFacts() {}

    static Cluster.Facts ask(RenewedAdmin admin) {
        KafkaFuture<FeatureMetadata> features = admin.get().describeFeatures().featureMetadata();
        Optional<Duration> maxTimeout = maxTransactionTimeout(admin);
        return new Cluster.Facts(maxTimeout, warnings(admin.answer("read the broker's features", features)));
    }

    /** Only the broker named can answer, and a dead one stays on the list for a while, so a few are asked at once. */
    private static Optional<Duration> maxTransactionTimeout(RenewedAdmin admin) {
        List<ConfigResource> asked = admin.brokers().stream()
                .limit(BROKERS_ASKED)
                .map(node -> new ConfigResource(ConfigResource.Type.BROKER, node.idString()))
                .toList();
        if (asked.isEmpty()) {
            return Optional.empty();
        }
        CompletableFuture<KafkaFuture<Config>> first = new CompletableFuture<>();
        admin.get()
                .describeConfigs(asked)
                .values()
                .values()
                .forEach(
                        answer -> answer.toCompletionStage().whenComplete((config, failure) -> first.complete(answer)));
        return admin.answerUnless(
                        AuthorizationException.class,
                        "read the broker's settings",
                        admin.answer("read the broker's settings", first))
                .map(config -> config.get("transaction.max.timeout.ms"))
                .map(entry -> Duration.ofMillis(Long.parseLong(entry.value())));
    }

    private static List<String> warnings(FeatureMetadata features) {
        List<String> warnings = new ArrayList<>();
        FinalizedVersionRange transactions = features.finalizedFeatures().get("transaction.version");
        if (transactions == null || transactions.maxVersionLevel() < 2) {
            warnings.add("The cluster's transaction.version is below 2, so a delayed commit can take the next"
                    + " transaction's records with it (KAFKA-17754). Kafka 4.2.2 is recommended.");
        }
        SupportedVersionRange metadata = features.supportedFeatures().get("metadata.version");
        if (metadata != null && metadata.maxVersion() > METADATA_LEVEL_OF_4_2) {
            warnings.add("The broker is newer than 4.2. Kafka 4.3 and 4.4.0 can lose the transaction marker of a"
                    + " partition that has no leader (KAFKA-20734). Kafka 4.2.2 is recommended.");
        }
        return warnings;
    }
}
