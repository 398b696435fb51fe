package dev.millrace.flink.internal.state;

import dev.millrace.flink.internal.job.GroupKeys;
import dev.millrace.protocol.Retryable;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.codec.KeyGroups;
import dev.millrace.state.keyed.TableSpec;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeutils.base.BooleanSerializer;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.jspecify.annotations.Nullable;

/**
 * One table's encoded entries in Flink's keyed state. Flink's key is the key group and its namespace the slice, so that a
 * slice can be read or cleared whole. A second state lists each group's slices.
 */
final class StoredTable<K, V> {
    private static final long INDEX_NAMESPACE = 0;

    record Entry<K, V>(K key, int hash, V value) {}

    private interface Access<T> {
        T call() throws Exception;
    }

    private final KeyedStateBackend<Integer> backend;
    private final TableSpec<K, V> spec;
    private final MapStateDescriptor<ByteBuffer, ByteBuffer> entries;
    private final MapStateDescriptor<Long, Boolean> index;
    private final ByteWriter bytes = new ByteWriter();

    StoredTable(KeyedStateBackend<Integer> backend, TableSpec<K, V> spec) {
        this.backend = backend;
        this.spec = spec;
        entries =
                new MapStateDescriptor<>("entries/" + spec.name(), BytesSerializer.INSTANCE, BytesSerializer.INSTANCE);
        index = new MapStateDescriptor<>("slices/" + spec.name(), LongSerializer.INSTANCE, BooleanSerializer.INSTANCE);
    }

    List<Long> slices(int group) {
        List<Long> slices = new ArrayList<>();
        access(() -> index(group).keys()).forEach(slices::add);
        return slices;
    }

    /** Call it before the group's first entry of the slice is put. */
    void addSlice(long slice, int group) {
        access(() -> {
            index(group).put(slice, true);
            return true;
        });
    }

    /** With any entries that the group has in it. */
    void removeSlice(long slice, int group) {
        access(() -> {
            entries(slice, group).clear();
            index(group).remove(slice);
            return true;
        });
    }

    boolean isEmpty(long slice, int group) {
        return access(() -> entries(slice, group).isEmpty());
    }

    @Nullable
    V get(long slice, K key, int hash) {
        ByteBuffer encoded = encode(key, hash);
        return access(() ->
                        Optional.ofNullable(entries(slice, KeyGroups.of(hash)).get(encoded)))
                .map(this::decode)
                .orElse(null);
    }

    void put(long slice, K key, int hash, V value) {
        ByteBuffer encoded = encode(key, hash);
        spec.values().write(value, bytes.clear());
        access(() -> {
            entries(slice, KeyGroups.of(hash)).put(encoded, ByteBuffer.wrap(bytes.toByteArray()));
            return true;
        });
    }

    void remove(long slice, K key, int hash) {
        ByteBuffer encoded = encode(key, hash);
        access(() -> {
            entries(slice, KeyGroups.of(hash)).remove(encoded);
            return true;
        });
    }

    /** Removes up to {@code limit} entries, and returns them. */
    List<Entry<K, V>> take(long slice, int group, int limit) {
        List<Entry<K, V>> taken = new ArrayList<>();
        var all = access(() -> entries(slice, group).iterator());
        while (taken.size() < limit && all.hasNext()) {
            Map.Entry<ByteBuffer, ByteBuffer> next = all.next();
            ByteReader key = new ByteReader(BytesSerializer.unwrap(next.getKey()));
            int hash = key.readInt();
            taken.add(new Entry<>(spec.keys().read(key), hash, decode(next.getValue())));
            all.remove();
        }
        return taken;
    }

    private ByteBuffer encode(K key, int hash) {
        spec.keys().write(key, bytes.clear().writeInt(hash));
        return ByteBuffer.wrap(bytes.toByteArray());
    }

    private V decode(ByteBuffer value) {
        return spec.values().read(new ByteReader(BytesSerializer.unwrap(value)));
    }

    private MapState<ByteBuffer, ByteBuffer> entries(long slice, int group) throws Exception {
        backend.setCurrentKey(GroupKeys.of(group));
        return backend.getPartitionedState(slice, LongSerializer.INSTANCE, entries);
    }

    private MapState<Long, Boolean> index(int group) throws Exception {
        backend.setCurrentKey(GroupKeys.of(group));
        return backend.getPartitionedState(INDEX_NAMESPACE, LongSerializer.INSTANCE, index);
    }

    /** A failure of the backend must not pass for one of the user's step, which would halt the job. */
    private <T> T access(Access<T> access) {
        try {
            return access.call();
        } catch (Exception e) {
            throw Retryable.failure("Flink's state backend failed on table '%s': %s".formatted(spec.name(), e), e);
        }
    }
}
