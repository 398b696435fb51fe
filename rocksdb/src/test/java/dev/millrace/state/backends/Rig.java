package dev.millrace.state.backends;

import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.agent.Agent;
import dev.millrace.protocol.agent.Signal;
import dev.millrace.state.checkpoint.CheckpointReader;
import dev.millrace.state.checkpoint.CheckpointWriter;
import dev.millrace.state.checkpoint.Section;
import dev.millrace.state.checkpoint.StoredFile;
import dev.millrace.state.codec.Codecs;
import dev.millrace.state.codec.KeyCodec;
import dev.millrace.state.codec.KeyGroups;
import dev.millrace.state.keyed.Heir;
import dev.millrace.state.keyed.StateBackend;
import dev.millrace.state.keyed.TableSpec;
import dev.millrace.state.store.DirectoryStore;
import dev.millrace.state.store.Marks;
import dev.millrace.state.store.Store;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One step's backends and checkpoints, driven as the runtime drives them. */
final class Rig implements AutoCloseable {
    static final String STEP = "layer/step";
    static final UUID CHAIN = new UUID(1, 2);
    static final KeyCodec<Long> KEYS = Codecs.forKey(Long.class);

    final Path storeDirectory;
    final Path workDirectory;
    final Store store;
    CommitRecord commit;

    private Backends backends;
    private CheckpointWriter writer;
    private List<TableSpec<?, ?>> tables;
    private Map<String, String> storedSchemas = Map.of();
    private int parallelism;

    Rig(Path directory) {
        storeDirectory = directory.resolve("store");
        workDirectory = directory.resolve("work");
        store = new DirectoryStore(storeDirectory);
        new Marks(store).claim(CHAIN);
        committed(0, CheckpointWriter.writeFirst(store, CHAIN, UUID.randomUUID(), Map.of()));
    }

    StateSettings heap(long logBytes) {
        return new StateSettings(StateSettings.Backend.HEAP, workDirectory, 0, 8 << 20, logBytes);
    }

    /** Its write buffers are the smallest there are, so that even a test's data reaches files and is compacted. */
    StateSettings rocks(long cacheBytes, long logBytes) {
        return new StateSettings(StateSettings.Backend.ROCKSDB, workDirectory, cacheBytes, 1 << 20, logBytes);
    }

    /** Forgets all that is not committed, and restores the last commit. */
    void start(StateSettings settings, int tasks, TableSpec<?, ?>... specs) {
        close();
        parallelism = tasks;
        tables = List.of(specs);
        backends = new Backends(settings, Map.of(STEP, tables), tasks, store, new Signal());
        writer = backends.restore(
                reader(),
                (step, table) -> Optional.of(new Heir(step, table, storedSchemas.get(table))),
                UUID.randomUUID());
        if (!storedSchemas.isEmpty() && !storedSchemas.equals(schemas())) {
            backends.replaceRestored(writer, commit.number());
        }
    }

    CheckpointReader reader() {
        return new CheckpointReader(store, commit);
    }

    StateBackend task(int task) {
        return backends.get(STEP, task);
    }

    StateBackend owner(long key) {
        return task(KeyGroups.taskOf(KEYS.hash(key), parallelism));
    }

    <V> void put(TableSpec<Long, V> table, long slice, long key, V value) {
        owner(key).table(table).put(slice, key, KEYS.hash(key), value);
        owner(key).trim();
    }

    <V> V get(TableSpec<Long, V> table, long slice, long key) {
        V value = owner(key).table(table).get(slice, key, KEYS.hash(key));
        owner(key).trim();
        return value;
    }

    /** Writes a checkpoint that is never committed, as before a crash. Returns its name. */
    String prepare() {
        boolean base = writer.begin();
        List<Section> sections = new ArrayList<>();
        for (int task = 0; task < parallelism; task++) {
            sections.addAll(task(task).snapshot(base));
        }
        return writer.write(commit.number() + 1, Map.of(), sections);
    }

    void commitWithoutTidying() {
        committed(commit.number() + 1, prepare());
        storedSchemas = schemas();
    }

    void commit() {
        commitWithoutTidying();
        writer.deleteUnneeded();
    }

    /** Lets the thread that saves RocksDB's bases have its turn. */
    void saveBase() {
        backends.agents().forEach(Agent::step);
    }

    /** Ends with a commit that needs no log. */
    void commitBase() {
        writer.requestBase();
        commit();
        saveBase();
        commit();
    }

    CheckpointWriter writer() {
        return writer;
    }

    /** The files of the last commit's images. */
    List<StoredFile> baseFiles() {
        return reader().images().stream()
                .flatMap(image -> image.files().stream())
                .toList();
    }

    static long bytesIn(Path directory) {
        File[] files = directory.toFile().listFiles();
        return files == null
                ? directory.toFile().length()
                : Stream.of(files).mapToLong(file -> bytesIn(file.toPath())).sum();
    }

    @Override
    public void close() {
        if (backends != null) {
            backends.close();
            backends = null;
        }
    }

    private Map<String, String> schemas() {
        return tables.stream()
                .collect(Collectors.toMap(
                        TableSpec::name, table -> table.values().schema()));
    }

    private void committed(long number, String name) {
        commit = new CommitRecord(CHAIN, number, name, 0, false, List.of());
    }
}
