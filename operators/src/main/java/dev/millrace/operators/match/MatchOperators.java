package dev.millrace.operators.match;

import dev.millrace.api.internal.Deduplicate;
import dev.millrace.api.internal.DropRedeliveries;
import dev.millrace.api.internal.IntervalJoin;
import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.Step;
import dev.millrace.operators.operator.OperatorPlan;
import java.util.Set;

/** Chooses the operator for a join or a deduplication. */
public final class MatchOperators {
    private MatchOperators() {}

    /** @param used the ports of the step that something reads */
    public static OperatorPlan plan(Step step, Operation.Matching operation, Set<Integer> used) {
        if (operation instanceof IntervalJoin join) {
            return new IntervalJoiner(step, join, used);
        } else if (operation instanceof Deduplicate.Earliest earliest) {
            return new Distinct(step, earliest, used);
        } else if (operation instanceof Deduplicate.FirstSeen firstSeen) {
            return new Unique(step, firstSeen, used);
        } else if (operation instanceof Deduplicate.Lossy lossy) {
            return new LossyUnique(step, lossy, used);
        } else if (operation instanceof DropRedeliveries redeliveries) {
            return new Redeliveries(redeliveries);
        }
        throw new IllegalStateException("No operator runs " + operation);
    }
}
