package dev.millrace.protocol.client;

import static java.util.Objects.requireNonNull;

import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Retryable;
import dev.millrace.protocol.agent.Clock;
import dev.millrace.protocol.log.Acl;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Node;

/** An admin client that outlives attempts, and so is replaced when it may be stuck. Safe for several threads. */
final class RenewedAdmin implements AutoCloseable {
    /** A client that goes back to the bootstrap servers can get stuck there. Replacing it does the same job. */
    private static final Map<String, Object> DEFAULTS =
            Map.of("retry.backoff.ms", 20, "metadata.recovery.strategy", "none");

    private static final long WAKE_SECONDS = 1;
    private static final Duration GRACE = Duration.ofMinutes(1);

    private final ClientSettings settings;
    private final ClockWatch watch;
    private Admin admin;
    private boolean stale;
    private boolean closed;

    RenewedAdmin(ClientSettings settings, Clock clock) {
        this.settings = settings;
        admin = open();
        watch = new ClockWatch(clock, this::abandon);
    }

    synchronized Admin get() {
        if (stale && !closed) {
            admin = open();
            stale = false;
        }
        return admin;
    }

    /**
     * The client's thread sleeps through {@code request.timeout.ms}, up to the deadline of the whole call. One silent
     * connection would so hold up a commit for a minute, and never be retried. Any new call wakes the thread.
     */
    <T> T await(Future<T> answer) throws ExecutionException, InterruptedException {
        Admin asked = latest();
        while (true) {
            try {
                return answer.get(WAKE_SECONDS, TimeUnit.SECONDS);
            } catch (TimeoutException e) {
                asked.describeCluster();
            } catch (ExecutionException e) {
                if (e.getCause() instanceof org.apache.kafka.common.errors.TimeoutException) {
                    retire(asked);
                }
                throw e;
            }
        }
    }

    /** As {@link #await}, with a failure as {@link Clients#translate} words it. */
    <T> T answer(String action, Future<T> future, Acl... needed) {
        try {
            return await(future);
        } catch (ExecutionException e) {
            throw Clients.translate(action, requireNonNull(e.getCause()), List.of(needed));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Clients.translate(action, e);
        }
    }

    /** As {@link #answer}, but empty if the failure is the expected one. */
    <T> Optional<T> answerUnless(Class<? extends Exception> expected, String action, Future<T> future, Acl... needed) {
        try {
            return Optional.ofNullable(answer(action, future, needed));
        } catch (Refusal | Retryable e) {
            if (expected.isInstance(e.getCause())) {
                return Optional.empty();
            }
            throw e;
        }
    }

    Collection<Node> brokers() {
        return answer("list the brokers", get().describeCluster().nodes());
    }

    private synchronized Admin latest() {
        return admin;
    }

    /**
     * A client whose handshake with a bootstrap server is lost keeps that connection, and fails every call for minutes.
     * A timeout may have other causes, so its other calls are left to finish.
     */
    private synchronized void retire(Admin failed) {
        if (failed.equals(admin) && !stale) {
            stale = true;
            Thread closer = new Thread(() -> failed.close(GRACE), "admin-closer");
            closer.setDaemon(true);
            closer.start();
        }
    }

    @Override
    public synchronized void close() {
        watch.close();
        closed = true;
        abandon();
    }

    /** Calls in flight fail as in an outage. */
    private synchronized void abandon() {
        stale = true;
        admin.close(Duration.ZERO);
    }

    private Admin open() {
        return Clients.open(settings.forClient("admin", DEFAULTS), Admin::create);
    }
}
