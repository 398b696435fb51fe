package dev.millrace.state.keyed;

import dev.millrace.state.checkpoint.Section;
import dev.millrace.state.codec.KeyGroups;
import java.util.List;

/** The tables of one task. Restored before the task starts, and then owned by its thread. */
public interface StateBackend extends TableStore, AutoCloseable {
    /**
     * Applies the part of a stored section that concerns this task's key groups.
     *
     * @param storedSchema of the section's values
     */
    <K, V> void restore(TableSpec<K, V> spec, String storedSchema, Section section);

    /** Lets the backend evict values. The task calls it between calls of its operator, which then holds none. */
    default void trim() {}

    /** As {@link StateTable#prefetch}, for every table. */
    default void prefetch(int[] hashes, int count) {}

    /** Cheap enough to ask several times a second. */
    StateSize size();

    /** Whether so many encoded changes wait for the next barrier that the task should make no more before it. */
    default boolean needsBarrier() {
        return false;
    }

    /**
     * Encodes what has changed since the last snapshot or the restore.
     *
     * @param base whether a new base begins here: the heap then encodes everything, and RocksDB writes its cache back
     */
    List<Section> snapshot(boolean base);

    @Override
    void close();

    /** Which task a backend serves. */
    record Owner(String step, int task, int parallelism) {
        public int firstGroup() {
            return KeyGroups.firstGroup(task, parallelism);
        }

        public int endGroup() {
            return KeyGroups.firstGroup(task + 1, parallelism);
        }
    }
}
