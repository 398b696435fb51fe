package dev.millrace.runtime.internal.inspect.stored;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.Row;
import dev.millrace.api.internal.MeasureSpec;
import dev.millrace.operators.operator.StateView;
import dev.millrace.operators.plan.Layout;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.runtime.internal.print.Plain;
import dev.millrace.state.keyed.TableSpec;
import dev.millrace.state.rocks.StoredRows;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lets a step's plan read its stored rows, and gathers a limited number of the items that it describes. */
final class CheckpointView implements StateView {
    static final class Full extends RuntimeException {
        private static final long serialVersionUID = 1;

        private Full() {
            super(null, null, false, false);
        }
    }

    final List<Map<String, @Nullable Object>> items = new ArrayList<>();

    private final StoredRows rows;
    private final Layout.StepLayout step;
    private final List<byte[]> snapshots;
    private final byte @Nullable [] encodedKey;
    private final List<MeasureSpec> measures;
    private final int limit;

    CheckpointView(
            StoredRows rows,
            Layout.StepLayout step,
            List<byte[]> snapshots,
            byte @Nullable [] encodedKey,
            List<MeasureSpec> measures,
            int limit) {
        this.rows = rows;
        this.step = step;
        this.snapshots = snapshots;
        this.encodedKey = encodedKey;
        this.measures = measures;
        this.limit = limit;
    }

    /** No key's encoding begins with another's, and a sub-key's begins with its key's. */
    @Override
    public <K, V> void forKey(TableSpec<K, V> table, Entries<K, V> visitor) {
        scan(table, requireNonNull(encodedKey), visitor);
    }

    @Override
    public <K, V> void forEntry(TableSpec<K, V> table, K key, Entries<K, V> visitor) {
        scan(table, table.keys().toBytes(key), visitor);
    }

    @Override
    public <K, V> void forAll(TableSpec<K, V> table, Entries<K, V> visitor) {
        scan(table, new byte[0], visitor);
    }

    @Override
    public List<byte[]> snapshots() {
        return snapshots;
    }

    @Override
    public Item add(String kind) {
        if (items.size() == limit) {
            throw new Full();
        }
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        items.add(fields);
        return new Gathering(fields).value("kind", kind);
    }

    /** A table that the jar has added since the checkpoint is empty. */
    private <K, V> void scan(TableSpec<K, V> table, byte[] prefix, Entries<K, V> visitor) {
        for (Layout.TableLayout stored : step.tables()) {
            if (stored.name().equals(table.name())) {
                Function<ByteReader, V> values = table.values().readerFor(stored.valueSchema());
                rows.scan(
                        step.label(),
                        table.name(),
                        prefix,
                        (slice, key, value) -> visitor.visit(slice, table.keys().read(key), values.apply(value)));
            }
        }
    }

    private final class Gathering implements Item {
        private final Map<String, @Nullable Object> fields;

        Gathering(Map<String, @Nullable Object> fields) {
            this.fields = fields;
        }

        @Override
        public Item time(String field, long epochMillis) {
            return value(field, Plain.time(epochMillis));
        }

        @Override
        public Item value(String field, @Nullable Object value) {
            fields.put(field, Fields.of(value));
            return this;
        }

        @Override
        public Item measures(Row<?> row) {
            Map<String, @Nullable Object> figures = new LinkedHashMap<>();
            measures.forEach(measure -> figures.put(measure.name(), Fields.of(row.get(measure.handle()))));
            fields.put("measures", figures);
            return this;
        }

        @Override
        public Item origin(@Nullable Origin origin) {
            return origin == null
                    ? this
                    : value(
                            "origin",
                            origin.source().topic() + ":" + origin.source().index() + "=" + origin.offset());
        }
    }
}
