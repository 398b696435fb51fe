package dev.millrace.runtime.internal.promote;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.Graph;
import dev.millrace.api.internal.TopicSpec;
import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Retryable;
import dev.millrace.protocol.agent.Agent;
import dev.millrace.protocol.agent.Signal;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.Observer;
import dev.millrace.runtime.internal.Outcome;
import dev.millrace.runtime.internal.Settings;
import dev.millrace.runtime.internal.commit.Permissions;
import dev.millrace.runtime.internal.diff.Sides;
import dev.millrace.runtime.internal.diff.Spill;
import dev.millrace.runtime.internal.diff.Standing;
import dev.millrace.runtime.internal.replay.Replay;
import dev.millrace.sink.CommitLog;
import dev.millrace.sink.OutputTopics;
import dev.millrace.state.store.Marks;
import dev.millrace.state.store.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes a replay the live chain. Each phase is a step of its own, so a simulator can stop between any two.
 *
 * <p>A repeat begins at the first phase, and finds what is left by comparing the topics again. Until the first commit of
 * {@link Phase#CORRECTING} the live chain can simply be run. From then until {@link Phase#ADOPTING} commits, its last record
 * names the replay, and only a promotion of that replay can go on. Owned by one thread.
 */
public final class Promotion implements Agent {
    public enum Phase {
        /** Changes nothing. */
        CHECKING,
        /** Ends any other instance of the replay, and runs it up to the live chain while that still runs. */
        HOLDING,
        /** For the live chain to pass a replay that had read further. */
        WAITING,
        FENCING,
        /** To exactly the live chain's last commit. */
        CATCHING_UP,
        COMPARING,
        CORRECTING,
        PREPARING,
        /** Copies the replay's state into the live chain's store. */
        COPYING,
        ADOPTING,
        /** Until a run would see the adoption. */
        CONFIRMING
    }

    /**
     * @param acceptRepeats whether to go on although append-only rows may be written twice
     * @param transactionRows the most corrections in one transaction
     */
    public record Options(Spill spill, boolean acceptRepeats, int transactionRows) {
        public Options(Spill spill, boolean acceptRepeats) {
            this(spill, acceptRepeats, 10_000);
        }
    }

    private static final long POLL_NANOS = Duration.ofMillis(20).toNanos();
    private static final long PATIENCE_NANOS = Duration.ofSeconds(10).toNanos();

    private final Replay replay;
    private final Graph graph;
    private final Settings settings;
    private final Options options;
    private final Observer observer;
    private final Consumer<Phase> onPhase;
    private final Environment environment;
    private final Store replayStore;
    private final Plan plan;
    private final Cluster cluster;
    private final Eligibility eligibility;
    private final Signal signal = new Signal();
    private final UUID process;
    private Phase phase = Phase.CHECKING;
    private long phaseSinceNanos;
    private @Nullable CatchUp catchUp;
    private @Nullable Fenced fenced;
    private @Nullable Standing live;
    private @Nullable Standing replayed;
    private @Nullable Corrections corrections;
    private @Nullable Journal journal;
    private @Nullable Adoption adoption;
    private boolean barred;
    private volatile boolean stopRequested;
    private volatile @Nullable Outcome outcome;

    /**
     * @param graph and {@code settings} are those with which the live chain is to run from now on
     * @param observer of the replay's runs
     * @param onPhase hears of each phase as it is entered
     */
    public Promotion(
            Replay replay,
            Graph graph,
            Settings settings,
            Options options,
            Observer observer,
            Consumer<Phase> onPhase) {
        Eligibility.require(replay.requireDescription());
        this.replay = replay;
        this.graph = graph;
        this.settings = settings;
        this.options = options;
        this.observer = observer;
        this.onPhase = onPhase;
        environment = replay.liveEnvironment();
        replayStore = replay.environment().store();
        process = environment.ids().get();
        plan = new Plan(graph, settings.name());
        cluster = environment.kafka().cluster();
        eligibility = new Eligibility(replay, plan, cluster);
    }

    /** Asks, from any thread, for the end. The promotion must then be repeated. */
    public void requestStop() {
        stopRequested = true;
        signal.raise();
    }

    public Optional<Outcome> outcome() {
        return Optional.ofNullable(outcome);
    }

    /** Of the whole promotion, whichever processes did the work. Ask once it has finished. */
    public List<Effect> effects() {
        return requireNonNull(journal).effects();
    }

    @Override
    public long step() {
        if (outcome != null) {
            return IDLE;
        }
        try {
            if (stopRequested && phase != Phase.CONFIRMING) {
                return end(Outcome.Kind.FAILED, "Stopped before the end.", null);
            }
            return switch (phase) {
                case CHECKING -> check();
                case HOLDING -> afterCatchUp(Phase.WAITING);
                case WAITING -> awaitLive();
                case FENCING -> fence();
                case CATCHING_UP -> afterCatchUp(Phase.COMPARING);
                case COMPARING -> compare();
                case CORRECTING -> correct();
                case PREPARING -> commitCorrections();
                case COPYING -> copyState();
                case ADOPTING -> adopt();
                case CONFIRMING -> confirm();
            };
        } catch (Refusal | Retryable e) {
            RuntimeException cause = fenced == null ? e : fenced.explain(e);
            Outcome.Kind kind = cause instanceof Refusal ? Outcome.Kind.REFUSED : Outcome.Kind.FAILED;
            return end(kind, String.valueOf(cause.getMessage()), null);
        }
    }

    private long check() {
        cluster.awaitReachable(settings.connectTimeout());
        Permissions.require(plan, settings.name(), cluster);
        Standing now = lastOfLive();
        if (isAdopted(now.commit())) {
            return end(Outcome.Kind.FINISHED, "Replay '%s' has been promoted already.".formatted(replay.as()), null);
        }
        barred = now.commit().promoting().isPresent();
        eligibility.require(now, lastOfReplay());
        catchUp = new CatchUp(replay, now, graph, settings, observer);
        return enter(Phase.HOLDING);
    }

    private long afterCatchUp(Phase next) {
        Outcome ended = requireNonNull(catchUp).outcome().orElse(null);
        if (ended == null) {
            return POLL_NANOS;
        }
        catchUp.close();
        catchUp = null;
        if (ended.kind() != Outcome.Kind.FINISHED) {
            return end(ended.kind(), ended.message(), ended.trace());
        }
        // From here on, another owner means that somebody has started the replay again.
        new Marks(replayStore).claim(process);
        replayed = lastForCertain();
        return enter(next);
    }

    /** The live chain's offsets only grow, so a replay that is not ahead now will not be once that is fenced. */
    private long awaitLive() {
        Optional<String> lead = eligibility.lead(lastOfLive(), requireNonNull(replayed));
        if (lead.isPresent() && hasWaitedEnough()) {
            throw eligibility.ahead(lead.get());
        }
        return lead.isPresent() ? 10 * POLL_NANOS : enter(Phase.FENCING);
    }

    private long fence() {
        int widest = requireNonNull(replayed).inputs().offsets().keySet().stream()
                .mapToInt(partition -> partition.index() + 1)
                .max()
                .orElse(1);
        Optional<OutputTopics> topics = OutputTopics.prepare(
                cluster,
                settings.name(),
                plan.outputs(),
                widest,
                environment.kafka().requestLimitBytes());
        if (topics.isEmpty()) {
            return POLL_NANOS;
        }
        fenced = new Fenced(settings, environment, cluster, topics.get());
        barred = fenced.last.promoting().isPresent();
        // An adoption whose answer was lost may have been undecided at the first look.
        if (isAdopted(fenced.last)) {
            return enter(Phase.CONFIRMING);
        }
        live = Standing.at(fenced.last, environment);
        eligibility.require(live, replayed);
        catchUp = new CatchUp(replay, live, graph, settings, observer);
        return enter(Phase.CATCHING_UP);
    }

    private long compare() {
        Standing ours = requireNonNull(live);
        Standing theirs = requireNonNull(replayed);
        eligibility.requireLevel(ours, theirs);
        eligibility.require(ours, theirs);
        corrections = new Corrections(requireNonNull(fenced).topics, options.spill());
        Sides sides = new Sides(replay, plan, cluster, ours, theirs);
        List<Effect> effects = new ArrayList<>();
        for (TopicSpec topic : Sides.specs(plan)) {
            effects.add(Reckoning.of(topic, sides.pair(topic, options.spill()), corrections));
        }
        if (!barred && !options.acceptRepeats()) {
            effects.forEach(eligibility::requireNoRepeat);
        }
        if (!barred || journal == null) {
            journal = new Journal(ours.commit().chain(), ours.commit().number(), false, effects);
            journal.write(replayStore);
        }
        if (!new Marks(replayStore).isOwner(process)) {
            throw Eligibility.refusal(
                    replay.as(), "another instance of it has been started. Stop that, and repeat the command");
        }
        return enter(Phase.CORRECTING);
    }

    /** There is always one such transaction, even with no rows: a {@link Journal} relies on it. */
    private long correct() {
        requireNonNull(fenced).send(requireNonNull(corrections).take(options.transactionRows()));
        return enter(Phase.PREPARING);
    }

    private long commitCorrections() {
        if (!requireNonNull(fenced).prepare()) {
            return POLL_NANOS;
        }
        barred = true;
        fenced.commitCorrections(replay.as());
        return enter(requireNonNull(corrections).isEmpty() ? Phase.COPYING : Phase.CORRECTING);
    }

    private long copyState() {
        adoption = Adoption.prepare(
                replay, plan, requireNonNull(fenced), requireNonNull(live), requireNonNull(replayed), eligibility);
        requireNonNull(journal).allCorrected().write(replayStore);
        return enter(Phase.ADOPTING);
    }

    private long adopt() {
        requireNonNull(fenced).adopt(requireNonNull(adoption));
        return enter(Phase.CONFIRMING);
    }

    /** A broker answers a commit before it has written the markers. */
    private long confirm() {
        Optional<CommitRecord> last = environment.peekCommit(replay.liveName(), cluster);
        if (last.flatMap(CommitRecord::promoting).isPresent() && !hasWaitedEnough()) {
            return POLL_NANOS;
        }
        return end(
                Outcome.Kind.FINISHED,
                "Replay '%s' is now the state of '%s'. Start the chain with 'run', from this jar."
                        .formatted(replay.as(), replay.liveName()),
                null);
    }

    private boolean isAdopted(CommitRecord last) {
        journal = Journal.read(replayStore).orElse(null);
        return journal != null && journal.isAdoptedBy(last);
    }

    private Standing lastOfLive() {
        return Standing.last(replay.liveName(), environment, cluster)
                .orElseThrow(() -> Eligibility.refusal(
                        replay.as(),
                        "chain '%s' has never committed. Check --name and --bootstrap-servers"
                                .formatted(replay.liveName())));
    }

    private Standing lastOfReplay() {
        return Standing.last(replay.name(), replay.environment(), cluster)
                .orElseThrow(() -> Eligibility.refusal(replay.as(), "it has committed nothing yet. Run it first"));
    }

    /** After a run of the replay, whose last marker may still be on its way. */
    private Standing lastForCertain() {
        try (CommitLog log = environment.commitLog(replay.name(), cluster)) {
            return log.tail()
                    .last()
                    .map(commit -> Standing.at(commit, replay.environment()))
                    .orElseGet(this::lastOfReplay);
        }
    }

    private boolean hasWaitedEnough() {
        return environment.clock().nanos() - phaseSinceNanos >= PATIENCE_NANOS;
    }

    private long enter(Phase next) {
        phase = next;
        phaseSinceNanos = environment.clock().nanos();
        onPhase.accept(next);
        return BUSY;
    }

    /** An operator who sees a failure needs to know whether the chain is still running. */
    private long end(Outcome.Kind kind, String message, @Nullable Throwable trace) {
        String state = kind == Outcome.Kind.FINISHED
                ? ""
                : barred
                        ? " Chain '%s' may not run until 'promote' has been repeated."
                        : phase.compareTo(Phase.FENCING) >= 0
                                ? " Chain '%s' may be stopped, but is unchanged: run it, or repeat the command."
                                : " Chain '%s' has not been disturbed.";
        close();
        outcome = new Outcome(kind, message + state.formatted(replay.liveName()), trace);
        return BUSY;
    }

    @Override
    public void close() {
        if (catchUp != null) {
            catchUp.close();
            catchUp = null;
        }
        if (corrections != null) {
            corrections.close();
        }
        if (fenced != null) {
            fenced.close();
            fenced = null;
        }
        cluster.close();
    }

    @Override
    public String name() {
        return "promotion";
    }

    @Override
    public Signal signal() {
        return signal;
    }
}
