package dev.millrace.state.heap;

import dev.millrace.state.checkpoint.Section;
import dev.millrace.state.checkpoint.SectionWriter;
import dev.millrace.state.keyed.StateBackend;
import dev.millrace.state.keyed.StateSize;
import dev.millrace.state.keyed.StateTable;
import dev.millrace.state.keyed.TableSpec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Keeps every entry as a live object, and remembers which have changed since the last barrier. */
public final class HeapBackend implements StateBackend {
    private final Owner owner;
    private final Map<String, HeapTable<?, ?>> tables = new LinkedHashMap<>();

    public HeapBackend(Owner owner) {
        this.owner = owner;
    }

    @Override
    public <K, V> StateTable<K, V> table(TableSpec<K, V> spec) {
        return heapTable(spec);
    }

    @Override
    public <K, V> void restore(TableSpec<K, V> spec, String storedSchema, Section section) {
        section.replay(owner.firstGroup(), owner.endGroup(), heapTable(spec).restorer(storedSchema));
    }

    @Override
    public StateSize size() {
        return new StateSize(
                tables.values().stream().mapToLong(HeapTable::entries).sum(), StateSize.UNKNOWN);
    }

    @Override
    public void prefetch(int[] hashes, int count) {
        tables.values().forEach(table -> table.prefetch(hashes, count));
    }

    @Override
    public List<Section> snapshot(boolean base) {
        List<Section> sections = new ArrayList<>();
        tables.values().forEach(table -> sections.addAll(table.snapshot(base)));
        return sections;
    }

    @Override
    public void close() {
        tables.clear();
    }

    @SuppressWarnings("unchecked") // A name belongs to one spec.
    private <K, V> HeapTable<K, V> heapTable(TableSpec<K, V> spec) {
        return (HeapTable<K, V>) tables.computeIfAbsent(
                spec.name(),
                name -> new HeapTable<>(
                        spec, new SectionWriter(owner.step(), name, owner.firstGroup(), owner.endGroup())));
    }
}
