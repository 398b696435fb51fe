package dev.millrace.state.keyed;

/** All that an operator knows of its storage. */
public interface TableStore {
    /** Returns the same table for the same name. */
    <K, V> StateTable<K, V> table(TableSpec<K, V> spec);
}
