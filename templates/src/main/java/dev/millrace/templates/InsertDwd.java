package dev.millrace.templates;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.Change;
import dev.millrace.api.Flow;
import dev.millrace.api.Inputs;
import dev.millrace.api.Topic;

/**
 * One fact for each row that is inserted into a table, as {@link Inputs#inserts} finds them. Fill in {@link #fact}.
 *
 * @param <R> the row
 * @param <O> the fact
 */
public abstract class InsertDwd<R, O> extends Dwd<O> {
    private final Topic<Change<R>> changes;

    protected InsertDwd(Topic<Change<R>> changes, Topic<O> out) {
        super(out);
        this.changes = requireNonNull(changes);
    }

    /** The fact, which takes the event time of the change. */
    protected abstract O fact(R row);

    @Override
    protected final Flow<O> facts(Inputs in) {
        return in.inserts(changes).map(this::fact);
    }
}
