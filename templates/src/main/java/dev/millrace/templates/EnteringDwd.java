package dev.millrace.templates;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.Change;
import dev.millrace.api.Flow;
import dev.millrace.api.Inputs;
import dev.millrace.api.Topic;

/**
 * One fact each time that a row enters a state, such as paid or cancelled, as {@link Inputs#entering} finds them. Fill
 * in {@link #isInState} and {@link #fact}.
 *
 * @param <R> the row
 * @param <O> the fact
 */
public abstract class EnteringDwd<R, O> extends Dwd<O> {
    private final Topic<Change<R>> changes;

    protected EnteringDwd(Topic<Change<R>> changes, Topic<O> out) {
        super(out);
        this.changes = requireNonNull(changes);
    }

    /** Asked of the new row and of the old one, so it must depend on the row alone. */
    protected abstract boolean isInState(R row);

    /**
     * The fact, which takes the event time of the change.
     *
     * @param row as it is on entering
     */
    protected abstract O fact(R row);

    @Override
    protected final Flow<O> facts(Inputs in) {
        return in.entering(changes, this::isInState).map(this::fact);
    }
}
