package dev.millrace.flink.internal.state;

import dev.millrace.state.codec.KeyGroups;
import dev.millrace.state.keyed.StateTable;
import dev.millrace.state.keyed.TableSpec;
import dev.millrace.state.keyed.TableStore;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.flink.runtime.state.KeyedStateBackend;

/** The tables of one task, on whichever state backend Flink has. Owned by that task. */
public final class FlinkTables implements TableStore {
    private final KeyedStateBackend<Integer> backend;
    private final int firstGroup;
    private final int endGroup;
    private final int cacheEntries;
    private final Map<String, CachedTable<?, ?>> tables = new LinkedHashMap<>();
    private int entered;

    /** @param cacheEntries how many entries the cache may hold */
    public FlinkTables(KeyedStateBackend<Integer> backend, int task, int parallelism, int cacheEntries) {
        this.backend = backend;
        this.cacheEntries = cacheEntries;
        firstGroup = KeyGroups.firstGroup(task, parallelism);
        endGroup = KeyGroups.firstGroup(task + 1, parallelism);
    }

    @Override
    @SuppressWarnings("unchecked") // A name belongs to one spec.
    public <K, V> StateTable<K, V> table(TableSpec<K, V> spec) {
        return (StateTable<K, V>) tables.computeIfAbsent(
                spec.name(),
                name -> new CachedTable<>(new StoredTable<>(backend, spec), firstGroup, endGroup, () -> entered++));
    }

    /** Call it between calls of the operator, which then holds no value. */
    public void trim() {
        if (entered <= cacheEntries) {
            return;
        }
        entered = tables.values().stream().mapToInt(CachedTable::sweep).sum();
        // Short of the limit, or a cache that stays nearly full would be swept for every few entries.
        if (entered > cacheEntries - cacheEntries / 4) {
            tables.values().forEach(CachedTable::empty);
            entered = 0;
        }
    }

    /** Call it before Flink takes its snapshot. */
    public void writeBack() {
        tables.values().forEach(CachedTable::writeBack);
    }
}
