package dev.millrace.operators.plan;

import static java.util.Objects.requireNonNull;

import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.Partition;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A replay's topics in Kafka. */
public final class ShadowTopics {
    private ShadowTopics() {}

    /** @throws Refusal if one holds records, which would pass for the replay's and be deleted with it */
    public static void requireUnused(Cluster cluster, Collection<String> names) {
        List<Partition> partitions = cluster.describe(names).values().stream()
                .flatMap(topic -> topic.partitions().stream())
                .toList();
        if (partitions.isEmpty()) {
            return;
        }
        new TreeMap<>(cluster.offsets(partitions, Cluster.Bound.HIGH_WATERMARK)).forEach((partition, end) -> {
            if (end > 0) {
                throw new Refusal(
                        ("A new replay would write to topic '%s', which is in use. If the replay exists, check"
                                        + " --checkpoint-dir. Otherwise change --as, or delete the topic.")
                                .formatted(partition.topic()));
            }
        });
    }

    /**
     * Creates those that are missing in the image of their live topics, so that a key goes to the same partition and the
     * same records are too large. The run creates any whose live topic does not exist.
     */
    public static void create(Cluster cluster, List<String> liveNames, String as) {
        Map<String, Cluster.TopicInfo> live = cluster.describe(liveNames);
        if (live.isEmpty()) {
            return;
        }
        cluster.settings(live.keySet())
                .forEach((name, settings) -> cluster.create(
                        Shadows.topic(name, as),
                        requireNonNull(live.get(name)).partitionCount(),
                        Map.of(
                                "cleanup.policy",
                                settings.compacts() ? "compact" : "delete",
                                "max.message.bytes",
                                Integer.toString(settings.batchLimitBytes()))));
    }
}
