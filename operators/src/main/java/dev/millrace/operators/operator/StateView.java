package dev.millrace.operators.operator;

import dev.millrace.api.Row;
import dev.millrace.protocol.Origin;
import dev.millrace.state.keyed.TableSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One step's share of a checkpoint, which its plan reads and describes to an operator, item by item. */
public interface StateView {
    /** Passes on the entries of the key that was asked about, and those of its {@link SubKey}s, by slice. */
    <K, V> void forKey(TableSpec<K, V> table, Entries<K, V> visitor);

    /** Passes on one key's entry in each slice. It must be in the key group of the key that was asked about. */
    <K, V> void forEntry(TableSpec<K, V> table, K key, Entries<K, V> visitor);

    /** Passes on the whole table. Only if no key was asked about. */
    <K, V> void forAll(TableSpec<K, V> table, Entries<K, V> visitor);

    /** As {@link OperatorContext#restored()}. */
    List<byte[]> snapshots();

    /** Begins an item. Once there are enough it throws, which the plan must let pass. */
    Item add(String kind);

    /** Adds a record that is held or waits. */
    default Item add(String kind, Timed record) {
        return add(kind)
                .time("time", record.time())
                .value("value", record.value())
                .origin(record.origin());
    }

    interface Entries<K, V> {
        void visit(long slice, K key, V value);
    }

    /** Named fields, shown in the order in which they are given. */
    interface Item {
        Item time(String field, long epochMillis);

        /** @param value of any type that state can hold */
        Item value(String field, @Nullable Object value);

        /** The row's measures, by name. */
        Item measures(Row<?> row);

        Item origin(@Nullable Origin origin);

        default Item window(long startMillis, long endMillis) {
            return time("start", startMillis).time("end", endMillis);
        }
    }
}
