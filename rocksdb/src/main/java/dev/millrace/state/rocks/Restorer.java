package dev.millrace.state.rocks;

import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.checkpoint.Section;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.keyed.StateBackend;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Writes stored changes straight to the disk, before anything is cached. Values are decoded only to change their schema. */
final class Restorer implements Section.Changes {
    private final DiskTable disk;
    private final int ownFirstGroup;
    private final int ownEndGroup;
    private final BiConsumer<ByteReader, ByteWriter> transcribe;
    private final ByteWriter keyBytes = new ByteWriter();
    private final ByteWriter valueBytes = new ByteWriter();

    private Restorer(DiskTable disk, int firstGroup, int endGroup, BiConsumer<ByteReader, ByteWriter> transcribe) {
        this.disk = disk;
        this.ownFirstGroup = firstGroup;
        this.ownEndGroup = endGroup;
        this.transcribe = transcribe;
    }

    static <V> Restorer of(DiskTable disk, StateBackend.Owner owner, Codec<V> values, String storedSchema) {
        if (storedSchema.equals(values.schema())) {
            return verbatim(disk, owner.firstGroup(), owner.endGroup());
        }
        Function<ByteReader, V> upgrade = values.readerFor(storedSchema);
        return new Restorer(
                disk, owner.firstGroup(), owner.endGroup(), (in, out) -> values.write(upgrade.apply(in), out.clear()));
    }

    /** For a database that holds these key groups. */
    static Restorer verbatim(DiskTable disk, int firstGroup, int endGroup) {
        return new Restorer(disk, firstGroup, endGroup, Restorer::copy);
    }

    static ByteWriter copy(ByteReader from, ByteWriter to) {
        byte[] bytes = from.readRaw(from.remaining());
        return to.clear().writeRaw(bytes, 0, bytes.length);
    }

    @Override
    public void put(long slice, int hash, ByteReader key, ByteReader value) {
        transcribe.accept(value, valueBytes);
        disk.include(slice);
        disk.put(slice, copy(key, keyBytes), hash, valueBytes);
    }

    @Override
    public void remove(long slice, int hash, ByteReader key) {
        if (disk.slices.contains(slice)) {
            disk.delete(slice, copy(key, keyBytes), hash);
        }
    }

    @Override
    public void drop(long slice, int firstGroup, int endGroup) {
        if (!disk.slices.contains(slice)) {
            return;
        }
        if (firstGroup == ownFirstGroup && endGroup == ownEndGroup) {
            disk.deleteSlice(slice);
        } else {
            disk.deleteGroups(slice, firstGroup, endGroup);
        }
    }
}
