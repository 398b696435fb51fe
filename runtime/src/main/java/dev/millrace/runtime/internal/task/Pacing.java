package dev.millrace.runtime.internal.task;

import dev.millrace.operators.operator.Operator.Demand;
import java.util.List;

/** Passes one operator's demand to the sources upstream of it. Owned by its task. */
final class Pacing {
    private final List<Valve> facts;
    private final List<Valve> tables;
    private final Runnable wakeSources;

    /** Nothing is read until the operator has been restored and has said otherwise. */
    private Demand demand = Demand.NOTHING;

    /**
     * @param facts the sources of the inputs that time the step
     * @param tables the sources of its other inputs
     */
    Pacing(List<Valve> facts, List<Valve> tables, Runnable wakeSources) {
        this.facts = facts;
        this.tables = tables;
        this.wakeSources = wakeSources;
        count(demand, 1);
    }

    void set(Demand wanted) {
        if (wanted != demand) {
            count(wanted, 1);
            count(demand, -1);
            demand = wanted;
            if (!facts.isEmpty()) {
                wakeSources.run();
            }
        }
    }

    /** Whether the barrier that has just been aligned completes the load that the operator awaits. */
    boolean completesLoad() {
        return demand == Demand.LOAD && tables.stream().allMatch(valve -> valve.unloaded.get() == 0);
    }

    private void count(Demand of, int change) {
        if (of == Demand.NOTHING) {
            facts.forEach(valve -> valve.full.addAndGet(change));
        } else if (of == Demand.LOAD) {
            facts.forEach(valve -> valve.early.addAndGet(change));
            tables.forEach(valve -> valve.loading.addAndGet(change));
        }
    }
}
