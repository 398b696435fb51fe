package dev.millrace.operators.process;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.ProcessSpec;
import dev.millrace.api.internal.Routing;
import dev.millrace.api.internal.StateSpec;
import dev.millrace.api.internal.Step;
import dev.millrace.operators.operator.Operator;
import dev.millrace.operators.operator.OperatorContext;
import dev.millrace.operators.operator.OperatorPlan;
import dev.millrace.operators.operator.StateView;
import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.keyed.Heir;
import dev.millrace.state.keyed.TableSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A processing step's tables and codecs. Each declared state has tables of its own, so an upgrade may add one. */
public final class ProcessPlan implements OperatorPlan {
    /** The kind and name of a declared state, and then the rest of the name of one of its tables. */
    private static final Pattern DECLARED =
            Pattern.compile("((?:(?:value|list|map)(?: by wall clock)?|per task|broadcast)/[^/]*)(.*)", Pattern.DOTALL);

    final String label;
    final ProcessSpec spec;
    final Set<Integer> used;
    final IntPredicate direct;
    final List<KeyedStore.Family> families = new ArrayList<>();
    final List<TaskList.Plan> taskLists = new ArrayList<>();
    final List<Rules.Plan> rules;

    /** Null for a step without keys. */
    final Timers.@Nullable Tables timers;

    /** Null unless records are taken in time order. */
    final Agenda.@Nullable Tables<Waiting> waiting;

    final Comparator<Waiting> waitingOrder;

    private final List<TableSpec<?, ?>> tables = new ArrayList<>();

    /** @param used the ports of the step that something reads */
    public ProcessPlan(Step step, ProcessSpec spec, Set<Integer> used, IntPredicate direct) {
        this.direct = direct;
        this.spec = spec;
        this.used = used;
        label = step.label();
        Step.Input first = step.inputs().get(0);
        Codec<Object> keys = first.routing() instanceof Routing.ByKey ? StepCodecs.keys(first) : null;
        for (StateSpec state : spec.states()) {
            switch (state.kind()) {
                case VALUE -> families.add(ValueStore.family(state, requireNonNull(keys)));
                case LIST -> families.add(ListStore.family(state, requireNonNull(keys)));
                case MAP -> families.add(MapStore.family(state, requireNonNull(keys)));
                case PER_TASK -> taskLists.add(new TaskList.Plan(state, new Freezer(state.type())));
            }
        }
        rules = spec.broadcasts().stream()
                .map(state -> new Rules.Plan(state, StepCodecs.value(state.type())))
                .toList();
        List<Codec<Object>> elements = step.inputs().stream()
                .limit(spec.ordered() ? spec.body().onEvent().size() : 0)
                .map(StepCodecs::elements)
                .toList();
        waitingOrder = Waiting.order(elements);
        waiting = spec.ordered()
                ? Agenda.Tables.of("records waiting for time order", requireNonNull(keys), Waiting.codec(elements))
                : null;
        timers = keys == null ? null : Timers.Tables.of(keys);

        families.forEach(family -> tables.addAll(family.tables()));
        taskLists.forEach(list -> tables.add(list.table()));
        rules.forEach(state -> tables.add(state.table()));
        if (timers != null) {
            tables.addAll(timers.all());
        }
        if (waiting != null) {
            tables.addAll(waiting.all());
        }
    }

    @Override
    public String signature() {
        return timers == null ? "processing without keys" : "keyed processing";
    }

    @Override
    public List<TableSpec<?, ?>> tables() {
        return List.copyOf(tables);
    }

    @Override
    public Declaration declarationOf(String table) {
        Matcher declared = DECLARED.matcher(table);
        return declared.matches() ? new Declaration(declared.group(1), declared.group(2)) : new Declaration("", table);
    }

    @Override
    public byte[] adapt(byte[] snapshot, Map<String, Heir> heirs) {
        return ProcessOperator.adapt(snapshot, heirs);
    }

    @Override
    public void showKey(Object key, StateView view) {
        families.forEach(family -> family.show().accept(view));
        if (timers != null) {
            view.forKey(
                    timers.timers(),
                    (slice, name, timer) -> view.add(timer.byClock() ? "clock timer" : "timer")
                            .value("name", name.part())
                            .time("due", timer.dueMillis()));
        }
        if (waiting != null) {
            waiting.forEach(view, record -> view.add("waiting record", record.timed()));
        }
    }

    @Override
    public void showUnkeyed(StateView view) {
        List<List<Parcel>> tasks =
                view.snapshots().stream().map(ProcessOperator::parcels).toList();
        for (Rules.Plan state : rules) {
            new Rules(state, false, tasks)
                    .view()
                    .forEach((id, rule) -> view.add("broadcast")
                            .value("state", state.spec().name())
                            .value("key", id)
                            .value("value", rule));
        }
        for (TaskList.Plan list : taskLists) {
            for (int task = 0; task < tasks.size(); task++) {
                for (Object frozen : Parcel.unpack(tasks.get(task), list.table().name(), list.freezer())) {
                    view.add("per task")
                            .value("state", list.spec().name())
                            .value("task", task)
                            .value("value", list.freezer().thaw(frozen));
                }
            }
        }
    }

    @Override
    public Operator create(OperatorContext context) {
        return new ProcessOperator(this, context);
    }
}
