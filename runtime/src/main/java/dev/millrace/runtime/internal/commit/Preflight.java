package dev.millrace.runtime.internal.commit;

import dev.millrace.api.internal.SourceSpec;
import dev.millrace.operators.plan.Plan;
import dev.millrace.operators.stage.UpsertKeys;
import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Retryable;
import dev.millrace.protocol.Until;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.Settings;
import dev.millrace.runtime.internal.kept.LastCheckpoint;
import dev.millrace.runtime.internal.kept.Seed;
import dev.millrace.runtime.internal.upgrade.Upgrade;
import dev.millrace.sink.CommitLog;
import dev.millrace.sink.OutputTopics;
import dev.millrace.source.InputState;
import dev.millrace.source.InputTopics;
import dev.millrace.source.Upstreams;
import dev.millrace.state.checkpoint.CheckpointReader;
import dev.millrace.state.checkpoint.CheckpointRef;
import dev.millrace.state.checkpoint.Manifest;
import dev.millrace.state.store.Marks;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The checks before a chain resumes. They change nothing, so a wrong jar, store or broker is refused without
 * disturbing a healthy instance. They are made again after fencing, when the answers can no longer change.
 */
final class Preflight {
    private static final Logger LOG = LoggerFactory.getLogger(Preflight.class);

    /** A running instance deletes a checkpoint soon after the next, so reading its last one can take a few tries. */
    private static final int TRIES = 20;

    private final Plan plan;
    private final Settings settings;
    private final Environment environment;
    private final Cluster cluster;
    private final Marks marks;
    private final Consumer<Upgrade> judge;

    Preflight(Plan plan, Settings settings, Environment environment, Cluster cluster) {
        this(plan, settings, environment, cluster, Upgrade::requireFits);
    }

    /** @param judge refuses an upgrade that does not fit, unless the caller reports that by itself */
    Preflight(Plan plan, Settings settings, Environment environment, Cluster cluster, Consumer<Upgrade> judge) {
        this.judge = judge;
        this.plan = plan;
        this.settings = settings;
        this.environment = environment;
        this.cluster = cluster;
        marks = new Marks(environment.store());
    }

    /** Returns the final state of the inputs if this command has already finished. */
    Optional<InputState> check() {
        settings.state().requireUsable();
        checkBroker();
        Permissions.require(plan, settings.name(), cluster);
        InputTopics inputs = inputs();
        try (CommitLog log = environment.commitLog(settings.name(), cluster)) {
            for (int tried = 0; ; tried++) {
                if (tried == TRIES) {
                    checkBusyChain(inputs);
                    break;
                }
                Optional<UUID> marked = marks.committedChain();
                boolean undecided = log.hasOpenTransaction();
                Optional<CommitRecord> last = log.peek();
                if (last.isEmpty() && undecided) {
                    break;
                }
                requireSameChain(marked, last);
                if (last.isEmpty()) {
                    var unused = checkedSeed(inputs);
                    break;
                }
                Optional<Manifest> manifest = verify(last.get(), marked.isPresent(), log);
                if (manifest.isPresent()) {
                    InputState saved =
                            requireResumable(last.get(), manifest.get()).inputs();
                    inputs.check(saved);
                    return last.get().finished() ? Optional.of(saved) : Optional.empty();
                }
            }
        }
        return Optional.empty();
    }

    /** An instance that deletes its checkpoints faster than the log can name them is healthy, and must not be fenced blind. */
    private void checkBusyChain(InputTopics inputs) {
        record Seen(CommitRecord commit, Manifest manifest) {}
        Optional<Seen> seen;
        try {
            seen = new LastCheckpoint(settings.name(), environment, cluster)
                    .read(commit -> new Seen(commit, new CheckpointReader(environment.store(), commit).manifest()));
        } catch (Retryable e) {
            // As a rule the broker has yet to show a commit that it has answered.
            throw Retryable.outage(String.valueOf(e.getMessage()), e);
        }
        seen.ifPresent(last ->
                inputs.check(requireResumable(last.commit, last.manifest).inputs()));
    }

    /** What a name that has never committed is to start from, unless that is nothing. */
    Optional<Seed> checkedSeed(InputTopics inputs) {
        Optional<Seed> seed = Seed.find(environment.store());
        seed.ifPresent(found -> requireStartable(found.files(environment.store()), inputs));
        return seed;
    }

    /** For a checkpoint that no commit of this name has named. */
    void requireStartable(CheckpointRef files, InputTopics inputs) {
        CheckpointReader reader = new CheckpointReader(files);
        reader.verify();
        CommitRecord unmade = new CommitRecord(files.chain(), files.number(), files.file(), 0, false, List.of());
        inputs.check(requireResumable(unmade, reader.manifest()).inputs());
    }

    /** The inputs as they are now. A name that has never committed waits for the chains that feed it to start. */
    InputTopics inputs() {
        boolean mayWait = settings.read().until() != Until.CAUGHT_UP
                && marks.committedChain().isEmpty();
        Upstreams upstreams = new Upstreams(cluster, plan.sources(), this::lastCommit, mayWait);
        return new InputTopics(cluster, plan.sources(), settings.read(), upstreams);
    }

    private Optional<CommitRecord> lastCommit(String chain) {
        return environment.peekCommit(chain, cluster);
    }

    /** Returns empty if the files may merely have been superseded since the commit was read. */
    private Optional<Manifest> verify(CommitRecord commit, boolean storeIsOurs, CommitLog log) {
        try {
            CheckpointReader reader = new CheckpointReader(environment.store(), commit);
            reader.verify();
            return Optional.of(reader.manifest());
        } catch (Refusal e) {
            // An old copy of the store also lacks the file while the log moves on, but it has nothing later.
            if (storeIsOurs
                    && CheckpointReader.hasLater(environment.store(), commit.number())
                    && (log.hasOpenTransaction() || !log.peek().equals(Optional.of(commit)))) {
                return Optional.empty();
            }
            throw e;
        }
    }

    void requireSameChain(Optional<UUID> marked, Optional<CommitRecord> last) {
        if (marked.isPresent() && !marked.equals(last.map(CommitRecord::chain))) {
            throw new Refusal(
                    ("The checkpoint store %s belongs to a chain that has committed output, but the topic '%s'"
                                    + " %s. Check --bootstrap-servers and --checkpoint-dir. If the topic is lost,"
                                    + " use 'reset' or start a new name.")
                            .formatted(
                                    environment.store().location(),
                                    CommitLog.topic(settings.name()),
                                    last.isEmpty() ? "is empty or missing" : "holds another chain's commits"));
        }
    }

    Upgrade requireResumable(CommitRecord commit, Manifest manifest) {
        commit.requireNoPromotion(settings.name());
        Upgrade upgrade = new Upgrade(manifest, plan, settings.edits());
        judge.accept(upgrade);
        OutputTopics.requireIntact(cluster, plan.outputs(), commit);
        if (!commit.finished()) {
            var unused = new UpsertKeys(plan.writes())
                    .restore(manifest.part(Parts.UPSERT_KEYS), cluster)
                    .verify();
        }
        for (SourceSpec source : plan.sources()) {
            if (source.writer() != null && commit.output(source.topic()).isPresent()) {
                throw new Refusal(("This name has written topic '%s' itself, so reading it from chain '%s' would count"
                                + " its records twice. Run the layers that it ran before, or start a new name.")
                        .formatted(source.topic(), source.writer()));
            }
        }
        return upgrade;
    }

    private void checkBroker() {
        Cluster.Facts facts = cluster.facts();
        facts.warnings().forEach(LOG::warn);
        Duration wanted = settings.transactionTimeout();
        facts.requireAllows(wanted);
    }
}
