package dev.millrace.runtime.internal;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.Graph;
import dev.millrace.operators.plan.Plan;
import dev.millrace.operators.stage.StepFailure;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Retryable;
import dev.millrace.protocol.agent.Agent;
import dev.millrace.protocol.agent.Clock;
import dev.millrace.protocol.agent.Signal;
import dev.millrace.protocol.bytes.MalformedBytes;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.runtime.internal.commit.Attempt;
import dev.millrace.runtime.internal.commit.Claim;
import dev.millrace.runtime.internal.monitor.Monitor;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The sink thread's agent. It runs attempts, one after another, until there is an {@link Outcome}. */
public final class Supervisor implements Agent {
    private static final long OWNER_CHECK_NANOS = Duration.ofSeconds(1).toNanos();

    private static final long HEALTHY_NANOS = Duration.ofSeconds(50).toNanos();

    private final Graph graph;
    private final Settings settings;
    private final Environment environment;
    private final Tally observer;
    private final Clock clock;
    private final RestartPolicy restarts;
    private final Signal signal = new Signal();
    private Monitor monitor = Monitor.OFF;
    private @Nullable Cluster cluster;
    private @Nullable Claim claim;
    private @Nullable Attempt attempt;
    private boolean everConnected;
    private long retryAtNanos;
    private long ownerCheckedNanos;
    private volatile boolean stopRequested;
    private volatile @Nullable Outcome outcome;

    public Supervisor(Graph graph, Settings settings, Environment environment, Observer observer) {
        this.graph = graph;
        this.settings = settings;
        this.environment = environment;
        this.observer = new Tally(observer);
        clock = environment.clock();
        restarts = new RestartPolicy(settings.restarts());
        retryAtNanos = clock.nanos();
    }

    /** Call it before the first step. */
    public void watch(Monitor watcher) {
        monitor = watcher;
    }

    /** Asks, from any thread, for one more commit and then the end. */
    public void requestStop() {
        stopRequested = true;
        signal.raise();
    }

    /** Present once the run has ended and its threads have stopped. */
    public Optional<Outcome> outcome() {
        return Optional.ofNullable(outcome);
    }

    @Override
    public long step() {
        if (outcome != null) {
            return IDLE;
        }
        try {
            if (stopRequested && (attempt == null || !attempt.isProcessing())) {
                return end(new Outcome(Outcome.Kind.STOPPED, "Stopped with nothing to commit.", null));
            }
            return attempt == null ? startAttempt() : run(attempt);
        } catch (MalformedBytes e) {
            return failed(e.inCheckpoint("The state in " + environment.store().location()));
        } catch (RuntimeException e) {
            return failed(e);
        }
    }

    private long startAttempt() {
        long waitNanos = retryAtNanos - clock.nanos();
        if (waitNanos > 0) {
            return waitNanos;
        }
        Plan plan = new Plan(graph, settings.name());
        if (cluster == null) {
            cluster = environment.kafka().cluster();
        }
        cluster.awaitReachable(settings.connectTimeout());
        everConnected = true;
        attempt = new Attempt(plan, settings, environment, cluster, signal, observer, monitor);
        if (claim == null) {
            if (!attempt.preflight()) {
                return succeed(attempt, Outcome.Kind.FINISHED, "This name has already finished.");
            }
            claim = new Claim(settings.name(), environment);
        }
        requireOwner();
        return BUSY;
    }

    private long run(Attempt current) {
        // A replaced instance with nothing to commit would otherwise not find out until its next heartbeat.
        if (clock.nanos() - ownerCheckedNanos >= OWNER_CHECK_NANOS) {
            requireOwner();
        }
        long commits = current.commits();
        long waitNanos = current.step(stopRequested, requireNonNull(claim));
        if (current.isFinished()) {
            return succeed(current, Outcome.Kind.FINISHED, "Finished.");
        }
        if (current.commits() > commits) {
            // Every attempt begins with an empty commit, which says nothing of the failure before.
            if (observer.attemptHasWorked() || clock.nanos() - retryAtNanos >= HEALTHY_NANOS) {
                restarts.committed();
            }
            if (stopRequested) {
                return succeed(current, Outcome.Kind.STOPPED, "Committed and stopped.");
            }
        }
        return Math.min(waitNanos, OWNER_CHECK_NANOS);
    }

    private void requireOwner() {
        ownerCheckedNanos = clock.nanos();
        requireNonNull(claim).require();
    }

    /** Kafka's exceptions cannot tell "fenced by a successor" from "timed out", so the store's owner decides. */
    private long failed(RuntimeException failure) {
        boolean stopped = closeAttempt();
        RuntimeException cause = claim == null ? failure : claim.explain(failure);
        String message = String.valueOf(cause.getMessage());
        if (cause instanceof Refusal || cause instanceof StepFailure) {
            String halt = settings.read().skips().remind(message);
            return end(new Outcome(Outcome.Kind.REFUSED, halt, cause instanceof Refusal ? null : cause.getCause()));
        }
        if (!(cause instanceof Retryable retryable)) {
            return end(new Outcome(Outcome.Kind.FAILED, "Millrace failed unexpectedly: " + cause, cause));
        }
        if (!stopped) {
            return end(
                    new Outcome(Outcome.Kind.FAILED, message + " A thread will not stop, so the process ends.", null));
        }
        if (!everConnected || stopRequested) {
            return end(new Outcome(Outcome.Kind.FAILED, message, null));
        }
        Optional<Duration> delay = restarts.failed(retryable.isOutage(), clock.nanos());
        if (delay.isEmpty()) {
            return end(new Outcome(Outcome.Kind.FAILED, message + " " + restarts.reason(), null));
        }
        monitor.retrying(retryable);
        observer.retrying(message, delay.get());
        retryAtNanos = clock.nanos() + delay.get().toNanos();
        return BUSY;
    }

    private long succeed(Attempt last, Outcome.Kind kind, String message) {
        closeAttempt();
        last.conclude();
        return end(new Outcome(kind, message, null));
    }

    private long end(Outcome result) {
        close();
        outcome = result;
        return BUSY;
    }

    private boolean closeAttempt() {
        Attempt closing = attempt;
        attempt = null;
        return closing == null || closing.close();
    }

    @Override
    public void close() {
        monitor.ended();
        closeAttempt();
        if (cluster != null) {
            cluster.close();
            cluster = null;
        }
    }

    @Override
    public String name() {
        return "sink";
    }

    @Override
    public Signal signal() {
        return signal;
    }
}
