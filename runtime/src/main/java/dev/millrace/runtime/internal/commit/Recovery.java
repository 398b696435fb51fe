package dev.millrace.runtime.internal.commit;

import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.LogWriter;
import dev.millrace.protocol.log.Partition;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.Settings;
import dev.millrace.runtime.internal.kept.KeptCheckpoints;
import dev.millrace.runtime.internal.task.KeyedStates;
import dev.millrace.runtime.internal.upgrade.Upgrade;
import dev.millrace.sink.CommitLog;
import dev.millrace.sink.OutputTopics;
import dev.millrace.sink.Transactions;
import dev.millrace.source.InputState;
import dev.millrace.source.InputTopics;
import dev.millrace.state.checkpoint.CheckpointReader;
import dev.millrace.state.checkpoint.CheckpointWriter;
import dev.millrace.state.checkpoint.Manifest;
import dev.millrace.state.store.Marks;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/** Finds the last commit and restores exactly its checkpoint. It deletes nothing. */
public final class Recovery {
    private final Plan plan;
    private final Settings settings;
    private final Environment environment;
    private final Cluster cluster;
    private final Preflight preflight;
    private final Marks marks;

    Recovery(Plan plan, Settings settings, Environment environment, Cluster cluster) {
        this.plan = plan;
        this.settings = settings;
        this.environment = environment;
        this.cluster = cluster;
        preflight = new Preflight(plan, settings, environment, cluster);
        marks = new Marks(environment.store());
    }

    /** @param writer has fenced the earlier attempts */
    Resumption recover(LogWriter writer, InputTopics inputs, OutputTopics outputs, KeyedStates states) {
        Optional<UUID> marked = marks.committedChain();
        CommitLog.Tail tail = checkedTail(
                settings.name(), outputs, environment, cluster, found -> preflight.requireSameChain(marked, found));
        Optional<CommitRecord> last = tail.last();
        Transactions transactions = new Transactions(
                writer, outputs, tail, last.map(CommitRecord::outputs).orElse(List.of()), environment.clock());
        CommitRecord commit = last.or(() -> commitSeed(inputs, transactions))
                .orElseGet(() -> commitFirst(inputs.first(plan.tableTopics()), transactions));

        CheckpointReader reader = new CheckpointReader(environment.store(), commit);
        Upgrade upgrade = preflight.requireResumable(commit, reader.manifest());
        upgrade.log();
        Manifest manifest = upgrade.manifest();
        InputState resumed = inputs.resume(Parts.inputs(manifest));
        CheckpointWriter checkpoints = states.restore(
                reader, commit.number(), upgrade, environment.ids().get());
        checkpoints.retain(KeptCheckpoints.retention(
                environment, commit, reader, settings.state().retention()));
        if (marked.isEmpty()) {
            marks.markCommitted(commit.chain());
        }
        List<byte[]> earlierRows = EarlierRows.carry(manifest, transactions.outputs(Map.of()), cluster);
        List<String> used = last.isEmpty() ? EarlierRows.holders(earlierRows, commit) : List.of();
        return new Resumption(commit, manifest, resumed, earlierRows, used, transactions, checkpoints);
    }

    private Optional<CommitRecord> commitSeed(InputTopics inputs, Transactions transactions) {
        return preflight.checkedSeed(inputs).map(seed -> {
            CommitRecord commit = seed.commit(environment.clock().epochMillis(), transactions.outputs(Map.of()));
            transactions.commit(commit);
            return commit;
        });
    }

    /** Fixes the start offsets before anything is processed, so that a crash cannot move {@code --from latest}. */
    private CommitRecord commitFirst(InputState first, Transactions transactions) {
        UUID chain = environment.ids().get();
        String name = CheckpointWriter.writeFirst(
                environment.store(),
                chain,
                environment.ids().get(),
                FirstParts.of(first, plan, settings.read().from(), environment, cluster));
        CommitRecord commit = new CommitRecord(
                chain, 0, name, environment.clock().epochMillis(), false, transactions.outputs(Map.of()));
        transactions.commit(commit);
        return commit;
    }

    /**
     * For whoever has fenced a chain and is about to commit on top of its last commit.
     *
     * @param check as for {@link CommitLog#tail}
     */
    public static CommitLog.Tail checkedTail(
            String name,
            OutputTopics outputs,
            Environment environment,
            Cluster cluster,
            Consumer<Optional<CommitRecord>> check) {
        try (CommitLog log = environment.commitLog(name, cluster)) {
            CommitLog.Tail tail = log.tail(last -> {
                check.accept(last);
                last.ifPresent(commit -> new LostCommits(name, commit, environment, cluster).requireNone());
            });
            requireNoOpenTransaction(name, outputs, cluster);
            return tail;
        }
    }

    /** Fencing has ended our last transaction everywhere, unless a broker lost its marker. */
    private static void requireNoOpenTransaction(String name, OutputTopics outputs, Cluster cluster) {
        List<Partition> open = cluster.openTransactions(Claim.transactionalId(name), outputs.partitions());
        if (!open.isEmpty()) {
            throw new Refusal(("An earlier transaction of this chain is still open on %s, although the broker has ended"
                            + " it; the next commit would decide its fate. Inspect it with kafka-transactions.sh"
                            + " find-hanging.")
                    .formatted(open));
        }
    }
}
