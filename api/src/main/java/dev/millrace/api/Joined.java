package dev.millrace.api;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.IntervalJoin;
import java.util.function.BiFunction;

/**
 * The results of an interval join. They only append, so together they give every outer join without retractions: a
 * record is in some matches or is unmatched once, never both.
 *
 * @param <L> the type of the left records
 * @param <R> the type of the right records
 */
public final class Joined<L, R> {
    private final Flow<IntervalJoin.Pair> pairs;
    private final Flow<L> unmatchedLeft;
    private final Flow<R> unmatchedRight;

    Joined(Flow<IntervalJoin.Pair> pairs, Flow<L> unmatchedLeft, Flow<R> unmatchedRight) {
        this.pairs = pairs;
        this.unmatchedLeft = unmatchedLeft;
        this.unmatchedRight = unmatchedRight;
    }

    /**
     * One result for each pair, as soon as both records have arrived. Its event time is the later of the two. If the
     * function throws {@link Reject}, the pair becomes a dead letter, and its records still count as matched.
     */
    @SuppressWarnings("unchecked")
    public <O> Flow<O> matched(BiFunction<? super L, ? super R, ? extends O> function) {
        requireNonNull(function);
        return pairs.map(pair -> function.apply((L) pair.left(), (R) pair.right()));
    }

    /**
     * Left records that found no partner. One goes out when the watermark reaches its deadline, which becomes its event
     * time: the last time that a partner could have, or its own time if that is later. A join keeps track of matches only
     * if this flow is used, so a chain that starts or stops using it cannot resume the join's state.
     */
    public Flow<L> unmatchedLeft() {
        return unmatchedLeft;
    }

    /** As {@link #unmatchedLeft()}, for the right. */
    public Flow<R> unmatchedRight() {
        return unmatchedRight;
    }
}
