package dev.millrace.state.rocks;

import dev.millrace.state.checkpoint.CheckpointReader;
import dev.millrace.state.checkpoint.Image;
import dev.millrace.state.checkpoint.Section;
import dev.millrace.state.checkpoint.SectionWriter;
import dev.millrace.state.checkpoint.StoredFile;
import dev.millrace.state.keyed.StateBackend;
import dev.millrace.state.keyed.StateSize;
import dev.millrace.state.keyed.StateTable;
import dev.millrace.state.keyed.TableSpec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** Keeps one task's tables in a database of its own, and their busiest entries as live objects. */
public final class RocksBackend implements StateBackend, Image.Source {
    private static final long SMALLEST_BACKLOG_BYTES = 1 << 20;

    private final Owner owner;
    private final Database database;
    private final ObjectCache cache;
    private final long backlogLimitBytes;
    private final Map<String, DiskTable> disks = new HashMap<>();
    private final Map<String, CachedTable<?, ?>> tables = new LinkedHashMap<>();

    private final Map<List<String>, Section.Changes> restorers = new HashMap<>();

    /** By number. The thread that saves an image reads it too. */
    private final List<String> tableNames = new CopyOnWriteArrayList<>();

    /** @param heapBytes for cached entries, filters and the changes that wait for a barrier */
    public RocksBackend(Owner owner, Rocks rocks, long heapBytes) {
        this.owner = owner;
        database = rocks.newDatabase();
        cache = new ObjectCache(heapBytes - heapBytes / 5);
        backlogLimitBytes = Math.max(heapBytes / 5, SMALLEST_BACKLOG_BYTES);
    }

    /** Starts from an image of the same key groups and schemas. Call it before anything else. */
    public void adopt(Image image, CheckpointReader from) {
        database.restore(image, from, false);
        image.tables().forEach(name -> disk(name).survey());
    }

    @Override
    @SuppressWarnings("unchecked") // A name belongs to one spec.
    public <K, V> StateTable<K, V> table(TableSpec<K, V> spec) {
        return (StateTable<K, V>) tables.computeIfAbsent(spec.name(), name -> {
            SectionWriter log = new SectionWriter(owner.step(), name, owner.firstGroup(), owner.endGroup());
            return new CachedTable<>(spec, disk(name), log, cache);
        });
    }

    @Override
    public <K, V> void restore(TableSpec<K, V> spec, String storedSchema, Section section) {
        Section.Changes restorer = restorers.computeIfAbsent(
                List.of(spec.name(), storedSchema),
                any -> Restorer.of(disk(spec.name()), owner, spec.values(), storedSchema));
        section.replay(owner.firstGroup(), owner.endGroup(), restorer);
    }

    @Override
    public void prefetch(int[] hashes, int count) {
        tables.values().forEach(table -> table.prefetch(hashes, count));
    }

    @Override
    public void trim() {
        cache.trim();
    }

    @Override
    public StateSize size() {
        return new StateSize(StateSize.UNKNOWN, database.bytes());
    }

    @Override
    public boolean needsBarrier() {
        long bytes = 0;
        for (CachedTable<?, ?> table : tables.values()) {
            bytes += table.log.pendingBytes();
        }
        return bytes > backlogLimitBytes;
    }

    @Override
    public List<Section> snapshot(boolean base) {
        database.requireSound();
        cache.save(base);
        if (base) {
            database.applyWrites();
        }
        List<Section> sections = new ArrayList<>();
        tables.values().forEach(table -> sections.addAll(table.log.take()));
        return sections;
    }

    @Override
    public Optional<Image> save(Image.Saver to) throws IOException {
        List<StoredFile> files = database.save(to);
        return files.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new Image(owner.step(), owner.firstGroup(), owner.endGroup(), List.copyOf(tableNames), files));
    }

    @Override
    public boolean hasShrunk() {
        return database.hasShrunk();
    }

    @Override
    public void close() {
        database.close();
    }

    private DiskTable disk(String table) {
        return disks.computeIfAbsent(table, name -> {
            tableNames.add(name);
            return new DiskTable(database, tableNames.size() - 1);
        });
    }
}
