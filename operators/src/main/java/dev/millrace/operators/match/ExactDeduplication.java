package dev.millrace.operators.match;

import dev.millrace.api.internal.Step;
import dev.millrace.operators.operator.OperatorPlan;
import dev.millrace.operators.operator.StateView;
import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.operators.operator.Timed;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.keyed.TableSpec;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;

/** The state of the steps that remember every key: when each was seen, and the records that wait for the watermark. */
abstract sealed class ExactDeduplication implements OperatorPlan permits Distinct, Unique {
    final Set<Integer> used;
    final long withinMillis;

    /** Which of two records of one key and slice waits. */
    final BinaryOperator<Timed> precedence;

    final TableSpec<Object, Long> seenTable;

    /** By the watermark for which a record waits. */
    final TableSpec<Object, Timed> waitingTable;

    ExactDeduplication(Step step, long withinMillis, Set<Integer> used) {
        this.used = used;
        this.withinMillis = withinMillis;
        Codec<Object> values = StepCodecs.elements(step.inputs().get(0));
        precedence = BinaryOperator.minBy(Timed.totalOrder(values));
        seenTable = Sightings.table(step);
        waitingTable = new TableSpec<>("waiting", seenTable.keys(), Timed.codec(values));
    }

    @Override
    public List<TableSpec<?, ?>> tables() {
        return List.of(seenTable, waitingTable);
    }

    @Override
    public void showKey(Object key, StateView view) {
        Sightings.show(seenTable, withinMillis, view);
        view.forKey(waitingTable, (slice, same, record) -> view.add("waiting record", record));
    }
}
