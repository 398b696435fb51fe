package dev.millrace.api;

import dev.millrace.api.internal.Checks;
import dev.millrace.api.internal.Counters;
import java.util.concurrent.atomic.LongAdder;

/**
 * A count of your own, shown among the metrics and on the status page. Keep it in a constant, and add to it from any
 * function. Safe for several threads.
 *
 * <p>It counts calls in this process, and is not part of a checkpoint: records that are processed again after a failure
 * are counted again. For an exact count, use a {@link Measure}.
 */
public final class Counter {
    private final String name;
    private final LongAdder count;

    private Counter(String name) {
        this.name = name;
        count = Counters.named(name);
    }

    /**
     * Counters of the same name share one count.
     *
     * @throws IllegalArgumentException for an unfit name, or if the process already has 1,000 other counters
     */
    public static Counter of(String name) {
        return new Counter(Checks.name("counter", name));
    }

    /** Adds one. */
    public void increment() {
        count.increment();
    }

    /** @throws IllegalArgumentException if the amount is negative */
    public void add(long amount) {
        if (amount < 0) {
            throw new IllegalArgumentException(
                    "Counter '%s' can only go up, but was given %d.".formatted(name, amount));
        }
        count.add(amount);
    }

    /** The count since the process began. */
    public long value() {
        return count.sum();
    }
}
