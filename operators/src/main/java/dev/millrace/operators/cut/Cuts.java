package dev.millrace.operators.cut;

import dev.millrace.api.internal.SourceSpec;
import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.Cut;
import dev.millrace.protocol.agent.Clock;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.Kafka;
import dev.millrace.protocol.log.Partition;
import dev.millrace.source.Survey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Finds out what start offsets leave out. Changes nothing in Kafka. */
public final class Cuts {
    private Cuts() {}

    /** @param strict see {@link Cut} */
    public static Cut survey(
            Map<Partition, Long> offsets, boolean strict, Plan plan, Kafka kafka, Cluster cluster, Clock clock) {
        List<Cut.Entry> entries = new ArrayList<>();
        try (Survey survey = new Survey(kafka, cluster, clock)) {
            for (SourceSpec source : plan.sources()) {
                String topic = source.topic();
                // A table's topic may lack its first offsets through compaction, which loses no row.
                boolean timed = !plan.alignedWith(topic).isEmpty()
                        && !plan.tableTopics().contains(topic);
                new TreeMap<>(offsets).forEach((partition, offset) -> {
                    if (partition.topic().equals(topic)) {
                        entries.add(
                                timed && offset > 0
                                        ? survey.cutAt(source, partition, offset)
                                        : Cut.Entry.whole(partition, offset));
                    }
                });
            }
        }
        return new Cut(entries, strict);
    }
}
