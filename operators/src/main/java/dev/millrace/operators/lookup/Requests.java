package dev.millrace.operators.lookup;

import dev.millrace.api.Reject;
import dev.millrace.api.Unavailable;
import dev.millrace.api.internal.AsyncSpec;
import dev.millrace.operators.operator.Operator;
import dev.millrace.protocol.agent.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One task's requests to an outside system, with their timeouts, retries and cache. Owned by that task; the client's
 * threads only add to a queue of replies and wake it.
 */
final class Requests {
    private static final int MOST_DOUBLINGS = 6;

    /** Keeps sums of waits from overflowing. */
    private static final long LONGEST_NANOS = Long.MAX_VALUE >> 2;

    /** Is told once, on the task's thread, how a lookup ended. */
    interface Asker {
        void answer(@Nullable Object row);

        /** @param failure a {@link Reject} if the fact is to be a dead letter */
        void fail(Exception failure);
    }

    /** All tries for one key. */
    private static final class Call {
        final Object key;
        final long id;
        final List<Asker> askers = new ArrayList<>(1);
        long tries;

        /** The try that is under way; null between tries. */
        @Nullable
        Try current;

        /** When that try times out, or the next begins. */
        long dueNanos;

        Call(Object key, long id) {
            this.key = key;
            this.id = id;
        }
    }

    private static final class Try {
        final Call call;
        final CompletionStage<? extends Optional<?>> stage;

        Try(Call call, CompletionStage<? extends Optional<?>> stage) {
            this.call = call;
            this.stage = stage;
        }

        void cancel() {
            // Other stages need not support it.
            if (stage instanceof CompletableFuture<?> future) {
                try {
                    future.cancel(true);
                } catch (UnsupportedOperationException minimalStage) {
                    // Its reply is ignored all the same.
                }
            }
        }
    }

    private record Reply(
            Try to, @Nullable Object result, @Nullable Throwable failure) {}

    private final AsyncSpec spec;
    private final AsyncSpec.Policy policy;
    private final Object client;
    private final Clock clock;
    private final Runnable wake;
    private final long startNanos;
    private final @Nullable AnswerCache cache;
    private final Queue<Reply> replies = new ConcurrentLinkedQueue<>();
    private final Map<Object, Call> shared = new HashMap<>();
    private final NavigableSet<Call> calls =
            new TreeSet<>(Comparator.<Call>comparingLong(call -> call.dueNanos).thenComparingLong(call -> call.id));
    private long lastId;

    Requests(AsyncSpec spec, Object client, Clock clock, Runnable wake) {
        this.spec = spec;
        this.policy = spec.policy();
        this.client = client;
        this.clock = clock;
        this.wake = wake;
        startNanos = clock.nanos();
        cache = policy.cacheEntries() == 0 ? null : new AnswerCache(policy.cacheEntries(), policy.cacheMillis(), clock);
    }

    /** A cached key is answered before this returns. */
    void ask(Object key, Asker asker) {
        if (cache != null) {
            AnswerCache.Answer known = cache.get(key);
            if (known != null) {
                asker.answer(known.row());
                return;
            }
            Call running = shared.get(key);
            if (running != null) {
                running.askers.add(asker);
                return;
            }
        }
        Call call = new Call(key, ++lastId);
        call.askers.add(asker);
        if (cache != null) {
            shared.put(key, call);
        }
        send(call);
    }

    /** Handles some replies and expired waits. Replies go first: a task that was held up must not blame the client. */
    void poll() {
        for (int handled = 0; handled < Operator.STEP_ENTRIES; handled++) {
            Reply reply = replies.poll();
            if (reply != null) {
                receive(reply);
            } else if (nanosUntilDue() <= 0) {
                expire(calls.first());
            } else {
                return;
            }
        }
    }

    /** Until {@link #poll} has something to do, unless a reply comes first. */
    long nanosUntilDue() {
        if (!replies.isEmpty()) {
            return 0;
        }
        return calls.isEmpty() ? Long.MAX_VALUE : calls.first().dueNanos - now();
    }

    void cancelAll() {
        for (Call call : calls) {
            if (call.current != null) {
                call.current.cancel();
            }
        }
    }

    private void send(Call call) {
        CompletionStage<? extends Optional<?>> stage;
        try {
            stage = spec.request().send(client, call.key);
        } catch (RuntimeException e) {
            stage = CompletableFuture.<Optional<?>>failedFuture(e);
        }
        if (stage == null) {
            end(call, new NullPointerException("The request returned null in place of a stage."));
            return;
        }
        Try sent = new Try(call, stage);
        call.tries++;
        call.current = sent;
        schedule(call, policy.timeoutMillis());
        var unused = stage.whenComplete((row, failure) -> {
            replies.add(new Reply(sent, row, failure));
            wake.run();
        });
    }

    private void receive(Reply reply) {
        Call call = reply.to.call;
        if (!reply.to.equals(call.current)) {
            return; // It has timed out.
        }
        call.current = null;
        Throwable failure = reply.failure instanceof CompletionException wrapper && wrapper.getCause() != null
                ? wrapper.getCause()
                : reply.failure;
        if (failure instanceof Error error) {
            throw error;
        } else if (failure instanceof Reject reject) {
            end(call, reject);
        } else if (failure != null) {
            retry(call, failure);
        } else if (!(reply.result instanceof Optional<?> found)) {
            end(call, new NullPointerException("The request completed with null. For no row, use Optional.empty()."));
        } else {
            Object row = found.orElse(null);
            forget(call);
            if (cache != null) {
                cache.put(call.key, row);
            }
            call.askers.forEach(asker -> asker.answer(row));
        }
    }

    private void expire(Call call) {
        Try overdue = call.current;
        if (overdue == null) {
            send(call);
        } else {
            call.current = null;
            overdue.cancel();
            retry(call, new TimeoutException("no answer within %d ms".formatted(policy.timeoutMillis())));
        }
    }

    private void retry(Call call, Throwable failure) {
        if (call.tries <= policy.retries()) {
            schedule(call, policy.backoffMillis() << Math.min(call.tries - 1, MOST_DOUBLINGS));
            return;
        }
        if (failure instanceof Unavailable outage) {
            end(call, outage);
            return;
        }
        String problem = "the lookup failed %s, the last time with %s"
                .formatted(call.tries == 1 ? "once" : call.tries + " times", failure);
        end(call, policy.rejects() ? new Reject(problem) : new LookupFailure(problem, failure));
    }

    private void end(Call call, Exception failure) {
        forget(call);
        call.askers.forEach(asker -> asker.fail(failure));
    }

    private void forget(Call call) {
        calls.remove(call);
        if (cache != null) {
            shared.remove(call.key);
        }
    }

    private void schedule(Call call, long millis) {
        calls.remove(call);
        call.dueNanos = now() + Math.min(TimeUnit.MILLISECONDS.toNanos(millis), LONGEST_NANOS);
        calls.add(call);
    }

    private long now() {
        return clock.nanos() - startNanos;
    }

    private static final class LookupFailure extends RuntimeException {
        private static final long serialVersionUID = 1;

        LookupFailure(String problem, Throwable last) {
            super(problem, last);
        }

        /** The step's failure quotes this, and the class would tell its reader nothing. */
        @Override
        @SuppressWarnings("OverrideThrowableToString")
        public String toString() {
            return String.valueOf(getMessage());
        }
    }
}
