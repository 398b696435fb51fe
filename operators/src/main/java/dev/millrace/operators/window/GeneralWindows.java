package dev.millrace.operators.window;

import dev.millrace.api.internal.Aggregate;
import dev.millrace.api.internal.Step;
import dev.millrace.api.internal.WindowSpec;
import dev.millrace.operators.operator.Combiner;
import dev.millrace.operators.operator.Operator;
import dev.millrace.operators.operator.OperatorContext;
import dev.millrace.operators.operator.OperatorPlan;
import dev.millrace.operators.operator.StateView;
import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.operators.operator.SubKey;
import dev.millrace.protocol.EventTime;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.keyed.TableSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Any windows, at the price of an entry and a timer for each key and window.
 *
 * @param <B> what a window holds
 */
final class GeneralWindows<B> implements OperatorPlan {
    final WindowSpec spec;
    final Holding<B> holding;
    final Assigner assigner;
    final Set<Integer> used;
    final int inputs;

    /** Whether the results are rows that a later firing replaces, under bounds that may change. */
    final boolean withdraws;

    final TableSpec<SubKey, OpenWindow<B>> windowTable;
    final TableSpec<SubKey, Boolean> eventTimerTable;
    final TableSpec<SubKey, Boolean> clockTimerTable;
    final TableSpec<Object, List<SessionIndex.Extent>> sessionTable;
    final @Nullable TableSpec<SubKey, Object> triggerTable;

    GeneralWindows(Step step, WindowSpec spec, Holding<B> holding, Set<Integer> used) {
        this.spec = spec;
        this.holding = holding;
        this.used = used;
        assigner = Assigner.of(spec.assignment());
        inputs = step.inputs().size();
        withdraws = step.operation() instanceof Aggregate && spec.merges() && !spec.firesFacts();
        Codec<Object> keys = StepCodecs.keys(step.inputs().get(0));
        Codec<SubKey> slots = Slot.codec(keys);
        windowTable = new TableSpec<>("windows", slots, OpenWindow.codec(holding.codec()));
        eventTimerTable = Agenda.timers("event-timers", slots);
        clockTimerTable = Agenda.timers("clock-timers", slots);
        sessionTable = SessionIndex.table(keys);
        Class<?> stateType = spec.trigger() == null ? null : spec.trigger().stateType();
        triggerTable = stateType == null ? null : new TableSpec<>("triggers", slots, StepCodecs.value(stateType));
    }

    /** It leaves out how often a window fires early, and what is evicted, so those may change between runs. */
    @Override
    public String signature() {
        return Signatures.of(spec.assignment())
                + (spec.processingTime() ? " in processing time" : "")
                + (spec.latenessMillis() > 0 ? " with " + spec.latenessMillis() + " ms of lateness" : "")
                + (spec.trigger() != null ? ", with a trigger" : "")
                + (spec.purging() ? ", purging" : "")
                + (spec.firesEarly() ? ", firing more than once, " : ", firing once, ")
                + holding.signature();
    }

    @Override
    public List<TableSpec<?, ?>> tables() {
        List<TableSpec<?, ?>> tables =
                new ArrayList<>(List.of(windowTable, eventTimerTable, clockTimerTable, sessionTable));
        if (triggerTable != null) {
            tables.add(triggerTable);
        }
        tables.addAll(holding.tables());
        return tables;
    }

    /** A final row has its window's last millisecond as its time, and comes this much later. */
    @Override
    public long trailMillis() {
        return spec.followsEventTime() ? spec.latenessMillis() + (spec.merges() ? 1 : 0) : 0;
    }

    @Override
    public @Nullable Combiner combiner(Combiner.Target target) {
        boolean needsEachRecord = spec.processingTime() || spec.earlyRecords() > 0 || spec.trigger() != null;
        if (needsEachRecord || !(holding instanceof MeasureHolding held)) {
            return null;
        } else if (spec.assignment() instanceof WindowSpec.Tumbling tumbling) {
            return PreAggregator.of(held.measures(), Grid.of(tumbling)::windowOf, target);
        } else if (spec.assignment() instanceof WindowSpec.Sliding sliding) {
            return PreAggregator.of(held.measures(), new Slides(sliding)::paneOf, target);
        } else if (spec.assignment() instanceof WindowSpec.Global) {
            Pane allTime = new Pane(Long.MIN_VALUE, Long.MAX_VALUE, EventTime.END);
            return PreAggregator.of(held.measures(), time -> allTime, target);
        }
        return null;
    }

    @Override
    public void showKey(Object key, StateView view) {
        view.forKey(windowTable, (slice, slot, window) -> {
            StateView.Item item = view.add(spec.merges() ? "session" : "window");
            if (!(spec.assignment() instanceof WindowSpec.Counted)) {
                item.window(window.start, window.end);
            }
            item.value("recordsSinceFiring", window.newRecords);
            if (triggerTable != null) {
                view.forEntry(triggerTable, slot, (any, same, state) -> item.value("trigger", state));
            }
            if (!spec.purging() || window.newRecords > 0) {
                holding.show(key, new Span(window.start, window.end, false), window.body, item, view);
            }
        });
    }

    @Override
    public Operator create(OperatorContext context) {
        return new GeneralOperator<>(this, context);
    }
}
