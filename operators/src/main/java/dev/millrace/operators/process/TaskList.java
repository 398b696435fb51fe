package dev.millrace.operators.process;

import dev.millrace.api.internal.StateSpec;
import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.state.keyed.TableSpec;
import java.util.ArrayList;
import java.util.List;

/** Operator state: a list that belongs to a task, and is stored whole in its snapshots. */
final class TaskList implements Store, ListView.Slots {
    record Plan(StateSpec spec, Freezer freezer) {
        TableSpec<?, ?> table() {
            return Parcel.witness("per task/" + spec.name(), StepCodecs.key(Long.class), freezer);
        }
    }

    private final String name;
    private final Freezer freezer;
    private final List<Object> items = new ArrayList<>();
    private long first;

    /** @param restored the parcels of each task of the restored checkpoint */
    TaskList(Plan plan, List<List<Parcel>> restored, int task, int parallelism) {
        name = plan.table().name();
        freezer = plan.freezer;
        if (restored.size() == parallelism) {
            items.addAll(Parcel.unpack(restored.get(task), name, freezer));
        } else {
            List<Object> all = new ArrayList<>();
            restored.forEach(parcels -> all.addAll(Parcel.unpack(parcels, name, freezer)));
            for (int index = task; index < all.size(); index += parallelism) {
                items.add(all.get(index));
            }
        }
    }

    Parcel pack() {
        return Parcel.of(name, freezer, items);
    }

    @Override
    public View open(Call call) {
        return new ListView(call, this, freezer);
    }

    @Override
    public long first() {
        return first;
    }

    @Override
    public int size() {
        return items.size();
    }

    @Override
    public Object read(long position) {
        return items.get((int) (position - first));
    }

    @Override
    public void write(long position, Object frozen) {
        items.set((int) (position - first), frozen);
    }

    @Override
    public void copy(long from, long to) {
        write(to, read(from));
    }

    @Override
    public void append(Object frozen) {
        items.add(frozen);
    }

    @Override
    public void dropFirst() {
        items.remove(0);
        first++;
    }

    @Override
    public void dropLast() {
        items.remove(items.size() - 1);
    }
}
