package dev.millrace.operators.window;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.Bounds;
import dev.millrace.operators.operator.ListCodec;
import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.operators.operator.SubKey;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.codec.Codecs;
import dev.millrace.state.keyed.StateTable;
import dev.millrace.state.keyed.TableSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;

/**
 * Windows' records in arrival order. The newest are stored with the window, and the rest in pages that never change, so
 * a checkpoint encodes a record a bounded number of times. Merging sessions moves no page. Owned by one task.
 */
final class Pages {
    /** Pages 0 to {@code count - 1} under a name. Each name is the id of a window of the key, so no two are the same. */
    record Volume(Bounds name, int count) {}

    /** One window's records: those of the volumes, then the tail. */
    record Shelf(List<Volume> volumes, List<Held> tail) {}

    private record Page(Bounds volume, int number) {
        int hash(int keyHash) {
            return SubKey.hash(keyHash, Slot.hash(volume) + number * 0x9E3779B9);
        }
    }

    private static final int PAGE_RECORDS = 32;

    private final StateTable<SubKey, List<Held>> table;

    Pages(StateTable<SubKey, List<Held>> table) {
        this.table = table;
    }

    static TableSpec<SubKey, List<Held>> table(Codec<Object> keys, Codec<Held> records) {
        return new TableSpec<>("pages", SubKey.codec(keys, StepCodecs.key(Page.class)), new ListCodec<>(records));
    }

    static Codec<Shelf> codec(Codec<Held> records) {
        Codec<Volume> volumes = Codecs.forValue(Volume.class);
        return new Enclosing<Shelf, List<Held>>(new ListCodec<>(records)) {
            @Override
            public void write(Shelf shelf, ByteWriter out) {
                out.writeList(shelf.volumes, volume -> volumes.write(volume, out));
                inner.write(shelf.tail, out);
            }

            @Override
            Shelf read(ByteReader in, Function<ByteReader, List<Held>> readInner) {
                return new Shelf(in.readList(() -> volumes.read(in)), readInner.apply(in));
            }
        };
    }

    /** The keys of a shelf's pages, in order. */
    static void forEachName(Object key, Shelf shelf, Consumer<SubKey> action) {
        for (Volume volume : shelf.volumes) {
            for (int number = 0; number < volume.count; number++) {
                action.accept(new SubKey(key, new Page(volume.name, number)));
            }
        }
    }

    void add(Slot slot, Shelf shelf, Held record) {
        shelf.tail.add(record);
        if (shelf.tail.size() == PAGE_RECORDS) {
            turnPage(slot, shelf);
        }
    }

    /** Appends the records of another window of the key, which must not be used again. */
    void addAll(Slot slot, Shelf shelf, Shelf later) {
        if (!later.volumes.isEmpty()) {
            if (!shelf.tail.isEmpty()) {
                turnPage(slot, shelf);
            }
            shelf.volumes.addAll(later.volumes);
        }
        later.tail.forEach(record -> add(slot, shelf, record));
    }

    /** A new list. */
    List<Held> read(Slot slot, Shelf shelf) {
        List<Held> records = new ArrayList<>();
        forEachPage(slot, shelf, (page, hash) -> records.addAll(requireNonNull(table.get(0, page, hash))));
        records.addAll(shelf.tail);
        return records;
    }

    void clear(Slot slot, Shelf shelf) {
        forEachPage(slot, shelf, (page, hash) -> table.remove(0, page, hash));
        shelf.volumes.clear();
        shelf.tail.clear();
    }

    private void turnPage(Slot slot, Shelf shelf) {
        Volume last =
                shelf.volumes.isEmpty() ? new Volume(slot.id(), 0) : shelf.volumes.remove(shelf.volumes.size() - 1);
        Page page = new Page(last.name, last.count);
        table.put(0, new SubKey(slot.key(), page), page.hash(slot.keyHash()), new ArrayList<>(shelf.tail));
        shelf.volumes.add(new Volume(last.name, last.count + 1));
        shelf.tail.clear();
    }

    private static void forEachPage(Slot slot, Shelf shelf, ObjIntConsumer<SubKey> action) {
        forEachName(slot.key(), shelf, name -> action.accept(name, ((Page) name.part()).hash(slot.keyHash())));
    }
}
