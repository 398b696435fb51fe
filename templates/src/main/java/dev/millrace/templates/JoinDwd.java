package dev.millrace.templates;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.Flow;
import dev.millrace.api.Inputs;
import dev.millrace.api.Interval;
import dev.millrace.api.Joined;
import dev.millrace.api.Keyed;
import dev.millrace.api.Topic;

/**
 * One fact for each pair that an {@linkplain Keyed#intervalJoin(String, Keyed, Interval) interval join} finds. Fill in
 * {@link #left}, {@link #right} and {@link #fact}. Its stateful step is named {@code join}.
 *
 * @param <K> the key
 * @param <L> the left record
 * @param <R> the right record
 * @param <O> the fact
 */
public abstract class JoinDwd<K, L, R, O> extends Dwd<O> {
    private final Interval interval;

    /** @param interval the bounds on the right record's event time less the left one's */
    protected JoinDwd(Topic<O> out, Interval interval) {
        super(out);
        this.interval = requireNonNull(interval);
    }

    /** The left records, grouped by the key of the join. */
    protected abstract Keyed<K, L> left(Inputs in);

    /** The right records, grouped by the key of the join. */
    protected abstract Keyed<K, R> right(Inputs in);

    /** The fact for one pair. Its event time is the later of the two. */
    protected abstract O fact(L left, R right);

    /** Override to write the records that found no partner. By default they are dropped. */
    protected void unmatched(Flow<L> left, Flow<R> right) {}

    @Override
    protected final Flow<O> facts(Inputs in) {
        Joined<L, R> join = left(in).intervalJoin("join", right(in), interval);
        unmatched(join.unmatchedLeft(), join.unmatchedRight());
        return join.matched(this::fact);
    }
}
