package dev.millrace.runtime.internal.promote;

import dev.millrace.api.internal.TopicSpec;
import dev.millrace.operators.plan.Plan;
import dev.millrace.operators.plan.Shadows;
import dev.millrace.protocol.CommitRecord;
import dev.millrace.runtime.internal.commit.EarlierRows;
import dev.millrace.runtime.internal.commit.Parts;
import dev.millrace.runtime.internal.diff.Standing;
import dev.millrace.runtime.internal.kept.Seed;
import dev.millrace.runtime.internal.replay.Baseline;
import dev.millrace.runtime.internal.replay.Replay;
import dev.millrace.state.checkpoint.CheckpointReader;
import dev.millrace.state.store.Store;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The replay's state as the live chain's next checkpoint. It has no effect until {@link Fenced#adopt} commits it. */
record Adoption(String checkpoint, List<CommitRecord.Output> outputs) {
    /** Copies the state into the live chain's store. Every correction must have been committed. */
    static Adoption prepare(
            Replay replay, Plan plan, Fenced fenced, Standing live, Standing replayed, Eligibility eligibility) {
        Store replayStore = replay.environment().store();
        Map<String, Long> watermarks = new HashMap<>();
        for (TopicSpec topic : plan.outputs()) {
            replayed.commit()
                    .output(Shadows.topic(topic.name(), replay.as()))
                    .ifPresent(shadow -> watermarks.put(topic.name(), shadow.watermark()));
        }
        List<CommitRecord.Output> outputs = fenced.outputs(watermarks);
        // The live chain's checkpoints since the replay's start hold what the old code computed.
        long trusted = Baseline.read(replayStore)
                .filter(baseline -> baseline.chain().equals(fenced.last.chain()))
                .map(Baseline::number)
                .orElse(-1L);
        CheckpointReader state = new CheckpointReader(replayStore, replayed.commit());
        String checkpoint = Seed.graft(state, replay.liveEnvironment(), fenced.last, trusted, parts -> {
            parts.put(Parts.OUTPUTS, Parts.encode(outputs));
            parts.put(EarlierRows.PART, live.manifest().part(EarlierRows.PART));
            parts.put(Parts.UPSERT_KEYS, eligibility.upsertKeys(replayed));
        });
        return new Adoption(checkpoint, outputs);
    }
}
