package dev.millrace.runtime.internal.diff;

import dev.millrace.api.internal.SourceSpec;
import dev.millrace.operators.cut.Withholding;
import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.Cut;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.Partition;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.commit.EarlierRows;
import dev.millrace.runtime.internal.kept.KeptCheckpoint;
import dev.millrace.runtime.internal.kept.KeptCheckpoints;
import dev.millrace.runtime.internal.replay.Baseline;
import dev.millrace.runtime.internal.replay.Description;
import dev.millrace.runtime.internal.replay.Replay;
import dev.millrace.source.Survey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Finds the {@link Outset} of each topic of a replay. */
final class Outsets {
    private final Cluster cluster;
    private final List<CommitRecord.Output> baseline;
    private final List<CommitRecord.Output> earlierRows;
    private final Optional<Long> liveSinceMillis;
    private final Withholding withholding;
    private final Map<Partition, Long> cut;

    /** For each input that a chain writes, the latest event time that the cut left out of it. */
    private final Map<String, Long> horizons = new HashMap<>();

    Outsets(Replay replay, Description description, Plan plan, Standing live, Standing replayed, Cluster cluster) {
        this.cluster = cluster;
        earlierRows = EarlierRows.ends(live.manifest());
        Description.Kind kind = description.beginning().kind();
        Optional<Baseline> stored = Baseline.read(replay.environment().store());
        if (stored.isEmpty() && (kind == Description.Kind.CHECKPOINT || kind == Description.Kind.SAVEPOINT)) {
            throw new Refusal(("The file 'baseline' is missing from %s, so nothing says which live rows replay '%s'"
                            + " covers. Discard it and replay again.")
                    .formatted(replay.environment().store().location(), replay.as()));
        }
        baseline = stored.map(Baseline::outputs).orElse(List.of());
        liveSinceMillis = new KeptCheckpoints(replay.liveName(), replay.liveEnvironment(), cluster)
                .start()
                .map(KeptCheckpoint::timeMillis);
        withholding = Withholding.restore(plan, replayed.manifest());
        Optional<Cut> asked = description.beginning().cut().filter(any -> kind == Description.Kind.CUT);
        cut = asked.map(Cut::offsets).orElse(Map.of());
        surveyLinks(plan, replay.environment());
    }

    private void surveyLinks(Plan plan, Environment environment) {
        try (Survey survey = new Survey(environment.kafka(), cluster, environment.clock())) {
            for (SourceSpec source : plan.sources()) {
                cut.forEach((partition, offset) -> {
                    if (source.writer() != null && partition.topic().equals(source.topic()) && offset > 0) {
                        long horizon = survey.cutAt(source, partition, offset).horizon();
                        horizons.merge(source.topic(), horizon, Math::max);
                    }
                });
            }
        }
    }

    Outset of(Cluster.TopicInfo live, Ancestry ancestry) {
        Optional<CommitRecord.Output> then = Standing.find(baseline, live);
        Map<Partition, Long> offsets = new TreeMap<>(sinceChainBegan(live));
        then.map(CommitRecord.Output::ends)
                .ifPresent(ends -> ends.forEach((partition, end) -> {
                    if (end > 0) {
                        offsets.put(partition, end);
                    }
                }));
        return new Outset(
                offsets,
                then.map(CommitRecord.Output::watermark).orElse(EventTime.BEGINNING),
                cut,
                time -> !cut.isEmpty() && withholding.mayLack(live.name(), time),
                ancestry.inputs().stream()
                        .mapToLong(input -> horizons.getOrDefault(input, EventTime.BEGINNING))
                        .reduce(EventTime.BEGINNING, Math::max));
    }

    /** An earlier name may have left rows in the topic, of which this chain's commits say nothing. */
    private Map<Partition, Long> sinceChainBegan(Cluster.TopicInfo live) {
        Optional<CommitRecord.Output> known = Standing.find(earlierRows, live);
        if (known.isPresent()) {
            return known.get().ends();
        }
        // At most a promotion has written to it.
        if (liveSinceMillis.isEmpty()) {
            return Map.of();
        }
        // Asked first, so that a record written between the two questions is not passed over.
        Map<Partition, Long> offsets = new TreeMap<>(cluster.offsets(live.partitions(), Cluster.Bound.LAST_STABLE));
        offsets.putAll(cluster.offsetsAt(live.partitions(), liveSinceMillis.get()));
        return offsets;
    }
}
