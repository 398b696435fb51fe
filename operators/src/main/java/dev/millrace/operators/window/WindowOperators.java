package dev.millrace.operators.window;

import dev.millrace.api.internal.Aggregate;
import dev.millrace.api.internal.Contents;
import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.Step;
import dev.millrace.api.internal.Top;
import dev.millrace.api.internal.WindowSpec;
import dev.millrace.operators.measure.Measures;
import dev.millrace.operators.operator.OperatorPlan;
import java.util.Set;

/** Chooses the operator for a windowed step. */
public final class WindowOperators {
    private WindowOperators() {}

    public static OperatorPlan plan(Step step, Operation.Windowing operation, Set<Integer> used) {
        if (operation instanceof Aggregate aggregate) {
            return plan(step, aggregate, used);
        } else if (operation instanceof Contents contents) {
            WindowSpec windows = contents.windows();
            return new GeneralWindows<>(step, windows, new ContentsHolding(step, windows, contents), used);
        } else if (operation instanceof Top top) {
            return new TopRows(top);
        }
        throw new IllegalStateException("No operator runs " + operation);
    }

    /** Measures in the common windows of event time, fired once, have operators of their own. */
    private static OperatorPlan plan(Step step, Aggregate aggregate, Set<Integer> used) {
        WindowSpec windows = aggregate.windows();
        if (windows.eviction() != null) {
            return new GeneralWindows<>(step, windows, new ContentsHolding(step, windows, aggregate), used);
        }
        Measures measures = new Measures(aggregate.measures());
        if (windows.followsEventTime() && !windows.firesEarly()) {
            if (windows.assignment() instanceof WindowSpec.Tumbling tumbling) {
                return new TumblingWindows(step, tumbling, measures, used);
            } else if (windows.assignment() instanceof WindowSpec.Sliding sliding) {
                return new SlidingWindows(step, sliding, aggregate.measures(), used);
            } else if (windows.assignment() instanceof WindowSpec.Sessions sessions) {
                return new SessionWindows(step, sessions, measures, used);
            }
        }
        return new GeneralWindows<>(step, windows, new MeasureHolding(measures), used);
    }
}
