package dev.millrace.runtime.internal.replay;

import dev.millrace.api.internal.SourceSpec;
import dev.millrace.operators.cut.Logs;
import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Until;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.Partition;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.source.Survey;
import java.util.Map;

/** Finds the offsets that a {@link Stop} means. Changes nothing. */
final class Endings {
    private final Environment environment;
    private final Cluster cluster;
    private final Plan plan;
    private final Logs logs;

    Endings(Environment environment, Cluster cluster, Plan plan, Logs logs) {
        this.environment = environment;
        this.cluster = cluster;
        this.plan = plan;
        this.logs = logs;
    }

    /** @param position the next offsets that the replay will read */
    Description.Ending find(Stop stop, Map<Partition, Long> position) {
        Map<Partition, Long> stops = logs.ends();
        if (stop instanceof Stop.Offsets chosen) {
            logs.requireWithin("--until-offsets", chosen.offsets());
            chosen.offsets().forEach((partition, offset) -> requireAhead(partition, offset, position));
            stops.putAll(chosen.offsets());
        } else if (stop instanceof Stop.Timestamp time) {
            logs.at(time.epochMillis()).forEach((partition, offset) -> {
                if (!isTable(partition.topic())) {
                    stops.put(partition, offset);
                }
            });
        } else if (stop instanceof Stop.EventTime time) {
            atWatermark(time.millis(), position, stops);
        } else if (stop.until() != Until.END || plan.sources().stream().allMatch(source -> source.writer() == null)) {
            // Otherwise it would follow the chain that feeds it until that has finished, which a live one never does.
            stops.clear();
        }
        return new Description.Ending(stop.words(), stop.until(), stops);
    }

    private void atWatermark(long watermark, Map<Partition, Long> position, Map<Partition, Long> stops) {
        try (Survey survey = new Survey(environment.kafka(), cluster, environment.clock())) {
            for (SourceSpec source : plan.sources()) {
                if (isTable(source.topic())) {
                    continue;
                }
                Cluster.TopicInfo topic = logs.topic(source.topic());
                if (source.writer() != null) {
                    stops.putAll(survey.endsAt(source, topic, watermark));
                    continue;
                }
                Map<Partition, Long> earliest = logs.earliest();
                for (Partition partition : topic.partitions()) {
                    long from = Math.max(position.getOrDefault(partition, 0L), earliest.getOrDefault(partition, 0L));
                    stops.put(partition, survey.offsetAt(source, partition, from, watermark));
                }
            }
        }
    }

    /** A table is read to its end: a lookup waits until the table is known to have no earlier change. */
    private boolean isTable(String topic) {
        return plan.tableTopics().contains(topic);
    }

    private static void requireAhead(Partition partition, long stop, Map<Partition, Long> position) {
        long next = position.getOrDefault(partition, 0L);
        if (stop < next) {
            throw new Refusal("--until-offsets names offset %d of %s, but the replay goes on from offset %d there."
                    .formatted(stop, partition, next));
        }
    }
}
