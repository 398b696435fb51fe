package dev.millrace.operators.plan;

import dev.millrace.api.internal.AsyncSpec;
import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.ProcessSpec;
import dev.millrace.api.internal.Step;
import dev.millrace.api.internal.TableLookup;
import dev.millrace.operators.lookup.AsyncPlan;
import dev.millrace.operators.lookup.TablePlan;
import dev.millrace.operators.match.MatchOperators;
import dev.millrace.operators.operator.OperatorPlan;
import dev.millrace.operators.process.ProcessPlan;
import dev.millrace.operators.window.WindowOperators;
import java.util.Set;
import java.util.function.IntPredicate;

/** Chooses the operator for each kind of stateful step. */
final class Operators {
    private Operators() {}

    /**
     * @param used the ports of the step that something reads
     * @param direct whether an input comes from sources with no stateful step or topic between
     */
    static OperatorPlan plan(Step step, Operation.Stateful operation, Set<Integer> used, IntPredicate direct) {
        if (operation instanceof Operation.Windowing windowing) {
            return WindowOperators.plan(step, windowing, used);
        } else if (operation instanceof Operation.Matching matching) {
            return MatchOperators.plan(step, matching, used);
        } else if (operation instanceof TableLookup lookup) {
            return new TablePlan(step, lookup);
        } else if (operation instanceof AsyncSpec lookup) {
            return new AsyncPlan(step, lookup);
        } else if (operation instanceof ProcessSpec process) {
            return new ProcessPlan(step, process, used, direct);
        }
        throw new IllegalStateException("No operator runs " + operation);
    }
}
