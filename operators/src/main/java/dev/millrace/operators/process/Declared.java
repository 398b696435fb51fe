package dev.millrace.operators.process;

import dev.millrace.api.Broadcast;
import dev.millrace.api.Resource;
import dev.millrace.api.SideOutput;
import dev.millrace.api.State;
import dev.millrace.api.internal.ProcessSpec;
import dev.millrace.operators.operator.OperatorContext;
import dev.millrace.protocol.Receiver;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One task's instances of all that a step has declared, found by the handles that the user's function holds. */
final class Declared {
    private final Map<State<?>, Store> stores = new HashMap<>();
    private final List<KeyedStore<?>> keyed = new ArrayList<>();
    private final List<TaskList> taskLists = new ArrayList<>();
    private final List<Rules> rules = new ArrayList<>();
    private final List<Receiver> outputs = new ArrayList<>();
    private final ProcessSpec spec;
    private final boolean firstTask;
    private final Resources resources;
    private @Nullable Store unnamed;

    /** @param restored the parcels of each task of the restored checkpoint */
    Declared(ProcessPlan plan, OperatorContext context, List<List<Parcel>> restored) {
        spec = plan.spec;
        firstTask = context.task() == 0;
        for (KeyedStore.Family family : plan.families) {
            KeyedStore<?> store = family.open().apply(context.state());
            keyed.add(store);
            stores.put(family.spec().handle(), store);
            if (family.spec().name().isEmpty()) {
                unnamed = store;
            }
        }
        for (TaskList.Plan one : plan.taskLists) {
            TaskList list = new TaskList(one, restored, context.task(), context.parallelism());
            taskLists.add(list);
            stores.put(one.spec().handle(), list);
        }
        plan.rules.forEach(one -> rules.add(new Rules(one, spec.ordered(), restored)));
        for (int port = 0; port <= spec.sideOutputs().size(); port++) {
            outputs.add(context.output(port));
        }
        // Last, since nothing would close them if what follows failed.
        resources = new Resources(plan.label, spec.resources(), context.step());
    }

    Store unnamed() {
        if (unnamed == null) {
            throw new IllegalStateException("The step has no state object. Declare one with Processing.state.");
        }
        return unnamed;
    }

    Store store(State<?> state) {
        Store store = stores.get(state);
        if (store == null) {
            throw undeclared(state, "with");
        }
        return store;
    }

    List<KeyedStore<?>> keyed() {
        return keyed;
    }

    Rules rules(int index) {
        return rules.get(index);
    }

    void applyRulesUpTo(long time) {
        for (Rules one : rules) {
            one.reach(time);
        }
    }

    Rules rules(Broadcast<?, ?> state) {
        for (int index = 0; index < rules.size(); index++) {
            if (spec.broadcasts().get(index).handle().equals(state)) {
                return rules.get(index);
            }
        }
        throw undeclared(state, "with");
    }

    Object resource(Resource<?> resource) {
        Object instance = resources.find(resource);
        if (instance == null) {
            throw undeclared(resource, "with");
        }
        return instance;
    }

    Receiver output() {
        return outputs.get(0);
    }

    Receiver output(SideOutput<?> side) {
        int index = spec.sideOutputs().indexOf(side);
        if (index < 0) {
            throw undeclared(side, "sideOutput");
        }
        return outputs.get(index + 1);
    }

    List<Parcel> pack() {
        List<Parcel> parcels = new ArrayList<>();
        taskLists.forEach(list -> parcels.add(list.pack()));
        rules.forEach(one -> parcels.add(one.pack(firstTask)));
        return parcels;
    }

    void close() {
        resources.close();
    }

    private static IllegalArgumentException undeclared(Object handle, String method) {
        return new IllegalArgumentException(
                "The step has not declared this %s. Keep it in a constant, and give that same object to Processing.%s."
                        .formatted(handle, method));
    }
}
