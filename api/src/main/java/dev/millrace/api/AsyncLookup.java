package dev.millrace.api;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.AsyncSpec;
import dev.millrace.api.internal.Checks;
import dev.millrace.api.internal.TableLookup;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Declares a dimension that stays in another system, which {@link Flow#lookupAsync} asks for rows. Facts that await an
 * answer are checkpointed, and asked for again after a crash, so a request must be safe to repeat. Results depend on when
 * they were asked for. Immutable.
 *
 * <p>Each task has its own client, capacity and cache.
 *
 * @param <K> the type of the keys, which need {@code equals} and {@code hashCode} if there is a cache
 * @param <V> the type of the rows
 */
public final class AsyncLookup<K, V> {
    private static final int MOST_CAPACITY = 100_000;

    private final Resource<?> client;
    private final AsyncSpec.Request request;

    // Set only on a fresh copy.
    private boolean ordered = true;
    private int capacity = 100;
    private long timeoutMillis = Duration.ofSeconds(10).toMillis();
    private int retries = 3;
    private long backoffMillis = 100;
    private int cacheEntries;
    private long cacheMillis;
    private boolean rejects;

    private AsyncLookup(Resource<?> client, AsyncSpec.Request request) {
        this.client = requireNonNull(client);
        this.request = request;
    }

    /**
     * A lookup that asks through each task's own instance of the client.
     *
     * @param request starts a request and returns at once, since it runs on a worker's thread. The result may complete on
     *     any thread: with the row, with nothing if there is none, or with an exception, which is retried. A {@link Reject}
     *     is not retried, and makes the fact a dead letter.
     */
    @SuppressWarnings("unchecked") // It is given only the resource's instance, and what the key function returned.
    public static <C, K, V> AsyncLookup<K, V> of(
            Resource<C> client, BiFunction<? super C, ? super K, ? extends CompletionStage<Optional<V>>> request) {
        requireNonNull(request);
        return new AsyncLookup<>(client, (instance, key) -> request.apply((C) instance, (K) key));
    }

    /** Passes each fact on as soon as it has its answer. By default a task keeps its facts in their order. */
    public AsyncLookup<K, V> unordered() {
        AsyncLookup<K, V> copy = copy();
        copy.ordered = false;
        return copy;
    }

    /** How many facts a task may have asked about and not yet passed on: from 1 to 100,000, and 100 by default. */
    public AsyncLookup<K, V> capacity(int facts) {
        if (Checks.positive("capacity", facts) > MOST_CAPACITY) {
            throw new IllegalArgumentException(
                    "The capacity is %d, but must be at most %d.".formatted(facts, MOST_CAPACITY));
        }
        AsyncLookup<K, V> copy = copy();
        copy.capacity = facts;
        return copy;
    }

    /** How long one try may take; 10 seconds by default. Then it has failed, and is cancelled if it is a {@code Future}. */
    public AsyncLookup<K, V> timeout(Duration timeout) {
        AsyncLookup<K, V> copy = copy();
        copy.timeoutMillis = Checks.positiveMillis("timeout", timeout);
        return copy;
    }

    /**
     * How often a failed request is tried again; by default 3 times, from 100 ms. If the last try fails, the chain halts,
     * unless it failed with {@link Unavailable}.
     *
     * @param backoff the wait before the first retry, which doubles for each further one, up to 64 times its length
     */
    public AsyncLookup<K, V> retries(int count, Duration backoff) {
        if (count < 0) {
            throw new IllegalArgumentException("The number of retries is %d, but must be at least 0.".formatted(count));
        }
        AsyncLookup<K, V> copy = copy();
        copy.retries = count;
        copy.backoffMillis = Checks.positiveMillis("backoff", backoff);
        return copy;
    }

    /** Makes a fact whose last try failed a dead letter, and goes on. In an outage that happens to every fact. */
    public AsyncLookup<K, V> rejectOnFailure() {
        AsyncLookup<K, V> copy = copy();
        copy.rejects = true;
        return copy;
    }

    /**
     * Remembers the answers for the most recently used keys, "no row" too, and lets facts of one key share a request. The
     * cache is on the heap, and empty after a restart.
     *
     * @param lifetime how long an answer is used, in real time
     */
    public AsyncLookup<K, V> cache(int keys, Duration lifetime) {
        AsyncLookup<K, V> copy = copy();
        copy.cacheEntries = Checks.positive("number of cached keys", keys);
        copy.cacheMillis = Checks.positiveMillis("lifetime", lifetime);
        return copy;
    }

    AsyncSpec spec(Type factType, Function<Object, @Nullable Object> key, TableLookup.Join join) {
        AsyncSpec.Policy policy = new AsyncSpec.Policy(
                ordered, capacity, timeoutMillis, retries, backoffMillis, cacheEntries, cacheMillis, rejects);
        return new AsyncSpec(factType, key, client.spec(), request, policy, join);
    }

    private AsyncLookup<K, V> copy() {
        AsyncLookup<K, V> copy = new AsyncLookup<>(client, request);
        copy.ordered = ordered;
        copy.capacity = capacity;
        copy.timeoutMillis = timeoutMillis;
        copy.retries = retries;
        copy.backoffMillis = backoffMillis;
        copy.cacheEntries = cacheEntries;
        copy.cacheMillis = cacheMillis;
        copy.rejects = rejects;
        return copy;
    }
}
