package dev.millrace.runtime.internal.replay;

import dev.millrace.operators.cut.Cuts;
import dev.millrace.operators.cut.Logs;
import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.Cut;
import dev.millrace.protocol.From;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.Partition;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.kept.KeptCheckpoint;
import dev.millrace.runtime.internal.kept.KeptCheckpoints;
import dev.millrace.runtime.internal.kept.Savepoints;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Finds the offsets or the checkpoint that a {@link Start} means. Changes nothing. */
final class Beginnings {
    private final String name;
    private final Environment live;
    private final Cluster cluster;
    private final Plan plan;
    private final Logs logs;

    Beginnings(Replay replay, Cluster cluster, Plan plan, Logs logs) {
        name = replay.liveName();
        live = replay.liveEnvironment();
        this.cluster = cluster;
        this.plan = plan;
        this.logs = logs;
    }

    /** For a start with empty state. */
    Cut cut(Start start) {
        Map<Partition, Long> offsets = logs.starts(
                start instanceof Start.Position position ? position.from() : new From.Earliest(),
                start instanceof Start.Offsets chosen ? chosen.offsets() : Map.of());
        return Cuts.survey(offsets, true, plan, live.kafka(), cluster, live.clock());
    }

    /** For any other start. */
    KeptCheckpoint checkpoint(Start start) {
        if (start instanceof Start.Savepoint savepoint) {
            return new Savepoints(name, live.store()).get(savepoint.label());
        }
        KeptCheckpoints kept = new KeptCheckpoints(name, live, cluster);
        List<KeptCheckpoint> all = kept.retained();
        if (all.isEmpty()) {
            throw new Refusal(("Chain '%s' has never committed, so %s has no checkpoint to start from. Check --name, or"
                            + " use --from-offsets or --from-timestamp.")
                    .formatted(name, start.words()));
        }
        if (start instanceof Start.EventTime time) {
            return kept.newestBefore(time.millis()).orElseThrow(() -> tooEarly(time, all));
        }
        return kept.start()
                .filter(KeptCheckpoint::restorable)
                .orElseThrow(() -> new Refusal(("Chain '%s' began with state that is no longer retained. Use"
                                + " --from-event-time or --from-savepoint.")
                        .formatted(name)));
    }

    private Refusal tooEarly(Start.EventTime time, List<KeptCheckpoint> all) {
        String oldest = all.stream()
                .filter(KeptCheckpoint::restorable)
                .findFirst()
                .map(first -> " The oldest had seen events up to %s."
                        .formatted(Instant.ofEpochMilli(first.newestEventMillis())))
                .orElse("");
        return new Refusal(("Chain '%s' retains no checkpoint from before the event time %s.%s Choose a later time, a"
                        + " savepoint, or --from-timestamp, which starts with empty state.")
                .formatted(name, Instant.ofEpochMilli(time.millis()), oldest));
    }
}
