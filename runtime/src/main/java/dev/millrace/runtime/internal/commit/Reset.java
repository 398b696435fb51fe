package dev.millrace.runtime.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.SourceSpec;
import dev.millrace.api.internal.TopicSpec;
import dev.millrace.operators.cut.Cuts;
import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.Cut;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Retryable;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.LogWriter;
import dev.millrace.protocol.log.Partition;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.Settings;
import dev.millrace.runtime.internal.kept.KeptCheckpoint;
import dev.millrace.runtime.internal.kept.LastCheckpoint;
import dev.millrace.runtime.internal.kept.Seed;
import dev.millrace.sink.CommitLog;
import dev.millrace.sink.OutputTopics;
import dev.millrace.sink.Transactions;
import dev.millrace.source.InputState;
import dev.millrace.source.InputTopics;
import dev.millrace.source.OffsetMirror;
import dev.millrace.state.checkpoint.CheckpointCopy;
import dev.millrace.state.checkpoint.CheckpointReader;
import dev.millrace.state.store.Marks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * Commits a checkpoint that does not follow from the last one: an empty state at chosen offsets, or a savepoint. This
 * gives up exactly-once across that commit, which is why nothing does it unasked.
 *
 * <p>The chain keeps its UUID and its numbering, so the chains that read its topics carry on, and a zombie can delete
 * none of the new files. The commit is the decision, as ever: it is safe to kill and repeat.
 */
public final class Reset {
    /** Where the chain is to carry on. */
    public sealed interface Target {
        /** With no state, where {@code --from} says. */
        record From() implements Target {}

        /** With no state, at the offsets last mirrored to the chain's consumer group. */
        record Group() implements Target {}

        record Savepoint(KeptCheckpoint savepoint) implements Target {}
    }

    private final Plan plan;
    private final Settings settings;
    private final Environment environment;
    private final Cluster cluster;
    private final Target target;
    private final Marks marks;
    private final InputTopics inputs;
    private final InputState start;
    private final Optional<CommitRecord> seen;

    /**
     * Works out what a reset would do, and changes nothing.
     *
     * @throws Refusal if there is nothing to reset, or the chain could not run from there
     */
    public Reset(Plan plan, Settings settings, Environment environment, Cluster cluster, Target target) {
        this.plan = plan;
        this.settings = settings;
        this.environment = environment;
        this.cluster = cluster;
        this.target = target;
        marks = new Marks(environment.store());
        Permissions.require(plan, settings.name(), cluster);
        try (CommitLog log = environment.commitLog(settings.name(), cluster)) {
            seen = log.peek();
        }
        requireOwnStore(seen);
        seen.ifPresent(last -> OutputTopics.requireSamePartitions(
                cluster.describe(plan.outputs().stream().map(TopicSpec::name).toList()), plan.outputs(), last));
        Preflight preflight = new Preflight(plan, settings, environment, cluster);
        inputs = preflight.inputs();
        if (target instanceof Target.Savepoint back) {
            preflight.requireStartable(back.savepoint().files(), inputs);
            start = back.savepoint().inputs();
        } else if (target instanceof Target.Group) {
            start = atGroupOffsets();
            inputs.check(start);
        } else {
            start = inputs.first(plan.tableTopics()).unbounded();
        }
    }

    /** The next offset that the chain will read in each partition. */
    public Map<Partition, Long> offsets() {
        return start.offsets();
    }

    /** Empty if the commit topic is empty or missing. */
    public Optional<CommitRecord> lastCommit() {
        return seen;
    }

    /** The offsets of the last commit, if its checkpoint is whole, so that an ordinary run would be exact. */
    public Optional<Map<Partition, Long>> intactOffsets() {
        try {
            return new LastCheckpoint(settings.name(), environment, cluster).read(commit -> {
                CheckpointReader reader = new CheckpointReader(environment.store(), commit);
                reader.verify();
                return Parts.inputs(reader.manifest()).offsets();
            });
        } catch (Refusal lost) {
            return Optional.empty();
        }
    }

    /** Replaces any running instance, and returns the new last commit. */
    public CommitRecord apply() {
        // Before fencing, since it may read the inputs for a while.
        Map<String, List<byte[]>> parts = target instanceof Target.Savepoint ? new HashMap<>() : coldParts();
        OutputTopics outputs = prepareOutputs();
        Claim claim = new Claim(settings.name(), environment);
        try (LogWriter writer = claim.fence(settings.transactionTimeout(), outputs.smallestBatchLimitBytes())) {
            CommitLog.Tail tail;
            try (CommitLog log = environment.commitLog(settings.name(), cluster)) {
                tail = log.tail(this::requireOwnStore);
            }
            Optional<CommitRecord> last = tail.last();
            // Readers of a commit log that was lost hold offsets in it, so they must not take the new one for it.
            UUID chain = last.map(CommitRecord::chain).orElseGet(environment.ids());
            long number = nextNumber(last);
            CheckpointCopy copy = new CheckpointCopy(
                    environment.store(), chain, number, environment.ids().get());
            Transactions transactions = new Transactions(
                    writer, outputs, tail, last.map(this::outputsAsTheyAre).orElse(List.of()), environment.clock());
            List<CommitRecord.Output> written = transactions.outputs(Map.of());
            parts.put(Parts.OUTPUTS, Parts.encode(written));
            // Only a return to the chain's own savepoint keeps its history.
            if (!(target instanceof Target.Savepoint own
                    && own.savepoint().files().chain().equals(chain))) {
                parts.put(EarlierRows.PART, Parts.encode(EarlierRows.now(written, cluster)));
            }
            String checkpoint = target instanceof Target.Savepoint back
                    ? Seed.goBack(back.savepoint(), copy, environment.store(), last, parts)
                    : copy.writeEmpty(parts);
            // Before the commit, or a crash would leave a mark and a log of two chains, which even a reset refuses.
            marks.markCommitted(chain);
            CommitRecord commit = new CommitRecord(
                    chain, number, checkpoint, environment.clock().epochMillis(), false, written);
            transactions.commit(commit);
            new OffsetMirror(cluster, settings.name()).mirror(start);
            return commit;
        } catch (Refusal | Retryable e) {
            throw claim.explain(e);
        }
    }

    /**
     * Even the earliest offsets are a cut, once retention has deleted input: a window that is computed from what is left
     * would replace the right row that the topic holds.
     */
    private Map<String, List<byte[]>> coldParts() {
        Cut cut = Cuts.survey(start.offsets(), false, plan, environment.kafka(), cluster, environment.clock());
        return FirstParts.of(start, plan, cut, environment, cluster);
    }

    /** A table is loaded from its beginning, and so is a partition of which the group knows nothing. */
    private InputState atGroupOffsets() {
        Set<String> topics = plan.sources().stream().map(SourceSpec::topic).collect(Collectors.toSet());
        Map<Partition, Long> offsets = new HashMap<>(cluster.groupOffsets(settings.name()));
        if (offsets.isEmpty()) {
            throw new Refusal("The consumer group '%s' has no offsets; they may have expired. Use --from with a time."
                    .formatted(settings.name()));
        }
        offsets.keySet().removeIf(partition -> plan.tableTopics().contains(partition.topic()));
        return inputs.first(topics).unbounded().movedTo(offsets);
    }

    /** Above every file in the store, if the broker has lost commits, so that recovery does not find that again. */
    private long nextNumber(Optional<CommitRecord> last) {
        long next = last.map(commit -> commit.number() + 1).orElse(1L);
        long highest = CheckpointReader.highestNumber(environment.store());
        return highest > next ? highest + 1 : next;
    }

    /** Time starts again, and output that the broker has lost is no longer vouched for. */
    private List<CommitRecord.Output> outputsAsTheyAre(CommitRecord last) {
        Map<String, Cluster.TopicInfo> topics = cluster.describe(
                last.outputs().stream().map(CommitRecord.Output::topic).toList());
        List<CommitRecord.Output> outputs = new ArrayList<>();
        for (CommitRecord.Output output : last.outputs()) {
            Cluster.TopicInfo now = topics.get(output.topic());
            if (now != null && now.id().equals(output.topicId())) {
                List<Partition> written =
                        now.partitions().subList(0, output.endOffsets().size());
                Map<Partition, Long> ends = cluster.offsets(written, Cluster.Bound.HIGH_WATERMARK);
                List<Long> kept = written.stream()
                        .map(partition -> Math.min(
                                requireNonNull(ends.get(partition)),
                                output.endOffsets().get(partition.index())))
                        .toList();
                outputs.add(new CommitRecord.Output(output.topic(), output.topicId(), EventTime.BEGINNING, kept));
            }
        }
        return outputs;
    }

    private void requireOwnStore(Optional<CommitRecord> last) {
        last.ifPresent(commit -> commit.requireNoPromotion(settings.name()));
        Optional<UUID> marked = marks.committedChain();
        String topic = CommitLog.topic(settings.name());
        String store = environment.store().location();
        if (marked.isEmpty() && last.isEmpty()) {
            throw new Refusal(("Neither the topic '%s' nor the store %s shows a commit, so there is nothing to reset."
                            + " Check --name, or just run it.")
                    .formatted(topic, store));
        }
        if (marked.isPresent()
                && last.isPresent()
                && !marked.get().equals(last.get().chain())) {
            throw new Refusal(
                    ("The store %s belongs to another chain than the topic '%s', and a reset would destroy it."
                                    + " Check --bootstrap-servers and --checkpoint-dir. If both are right, move it aside.")
                            .formatted(store, topic));
        }
    }

    private OutputTopics prepareOutputs() {
        return OutputTopics.await(() -> OutputTopics.prepare(
                cluster,
                settings.name(),
                plan.outputs(),
                inputs.widestPartitionCount(),
                environment.kafka().requestLimitBytes()));
    }
}
