package dev.millrace.state.backends;

import static java.util.Objects.requireNonNull;

import dev.millrace.protocol.agent.Agent;
import dev.millrace.protocol.agent.Signal;
import dev.millrace.state.checkpoint.BaseWriter;
import dev.millrace.state.checkpoint.CheckpointReader;
import dev.millrace.state.checkpoint.CheckpointWriter;
import dev.millrace.state.checkpoint.Image;
import dev.millrace.state.checkpoint.Lineage;
import dev.millrace.state.checkpoint.Section;
import dev.millrace.state.heap.HeapBackend;
import dev.millrace.state.keyed.Heir;
import dev.millrace.state.keyed.StateBackend;
import dev.millrace.state.keyed.TableSpec;
import dev.millrace.state.rocks.Images;
import dev.millrace.state.rocks.Rocks;
import dev.millrace.state.rocks.RocksBackend;
import dev.millrace.state.store.Store;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The backends of one attempt: one for each task of each stateful step. Owned by the sink thread. */
public final class Backends implements AutoCloseable {
    /** Says where a checkpoint's tables go. */
    public interface Heirs {
        /** Empty if the table is dropped. */
        Optional<Heir> of(String step, String table);
    }

    private final StateSettings settings;
    private final Map<String, List<TableSpec<?, ?>>> tables;
    private final int parallelism;
    private final Store store;
    private final Map<StateBackend.Owner, StateBackend> backends = new LinkedHashMap<>();
    private final Map<StateBackend.Owner, RocksBackend> onDisk = new LinkedHashMap<>();
    private final @Nullable BaseWriter bases;
    private @Nullable Rocks rocks;

    /**
     * @param tables by step
     * @param sink raised when {@link CheckpointWriter#hasNewBase()} becomes true
     */
    public Backends(
            StateSettings settings,
            Map<String, List<TableSpec<?, ?>>> tables,
            int parallelism,
            Store store,
            Signal sink) {
        this.settings = settings;
        this.tables = tables;
        this.parallelism = parallelism;
        this.store = store;
        for (String step : tables.keySet()) {
            for (int task = 0; task < parallelism; task++) {
                open(new StateBackend.Owner(step, task, parallelism));
            }
        }
        bases = onDisk.isEmpty() ? null : new BaseWriter(store, List.copyOf(onDisk.values()), sink);
    }

    public StateBackend get(String step, int task) {
        return requireNonNull(backends.get(new StateBackend.Owner(step, task, parallelism)));
    }

    /** To be run beside the tasks, and stopped before {@link #close()}. */
    public List<Agent> agents() {
        return bases == null ? List.of() : List.of(bases);
    }

    /**
     * Gives every task its share of a checkpoint, whatever backend and parallelism wrote it, and returns the writer of
     * the checkpoints that follow. Every heir must be among this attempt's tables, with a schema that it can read.
     */
    public CheckpointWriter restore(CheckpointReader from, Heirs stored, UUID attempt) {
        boolean converted = false;
        for (Image image : from.images()) {
            RocksBackend heir = heirOf(image, stored);
            if (heir != null) {
                heir.adopt(image, from);
            } else if (image.tables().stream()
                    .anyMatch(table -> stored.of(image.step(), table).isPresent())) {
                Images.export(rocks(), image, from, section -> restore(section, stored));
                converted = true;
            }
        }
        Lineage lineage = from.replay(section -> restore(section, stored));
        CheckpointWriter writer =
                new CheckpointWriter(store, from.manifest().chain(), attempt, lineage, bases, settings.logBytes());
        if (converted) {
            // So that the next recovery need not convert again.
            writer.requestBase();
        }
        if (onDisk.isEmpty()) {
            closeRocks();
        }
        return writer;
    }

    /** Keeps the writer from building on the restored files, whose schemas no longer describe the state. */
    public void replaceRestored(CheckpointWriter writer, long restoredNumber) {
        onDisk.values().forEach(backend -> backend.snapshot(true));
        writer.replaceRestored(restoredNumber);
    }

    /** Only once no task can run any more. */
    @Override
    public void close() {
        backends.values().forEach(StateBackend::close);
        closeRocks();
    }

    private void open(StateBackend.Owner owner) {
        if (settings.backend() == StateSettings.Backend.HEAP) {
            backends.put(owner, new HeapBackend(owner));
        } else {
            RocksBackend backend = new RocksBackend(owner, rocks(), settings.heapBytes() / tasks());
            backends.put(owner, backend);
            onDisk.put(owner, backend);
        }
    }

    /** The task that can use the image's files as they are. */
    private @Nullable RocksBackend heirOf(Image image, Heirs stored) {
        String step = image.step();
        for (String table : image.tables()) {
            Heir heir = stored.of(image.step(), table).orElse(null);
            if (heir == null
                    || !heir.table().equals(table)
                    || !heir.schema().equals(specOf(heir).values().schema())) {
                return null;
            }
            step = heir.step();
        }
        for (int task = 0; task < parallelism; task++) {
            StateBackend.Owner owner = new StateBackend.Owner(step, task, parallelism);
            if (owner.firstGroup() == image.firstGroup() && owner.endGroup() == image.endGroup()) {
                return onDisk.get(owner);
            }
        }
        return null;
    }

    private void restore(Section section, Heirs stored) {
        stored.of(section.step(), section.table()).ifPresent(heir -> {
            for (int task = 0; task < parallelism; task++) {
                get(heir.step(), task).restore(specOf(heir), heir.schema(), section);
            }
        });
    }

    private TableSpec<?, ?> specOf(Heir heir) {
        return requireNonNull(tables.get(heir.step())).stream()
                .filter(table -> table.name().equals(heir.table()))
                .findAny()
                .orElseThrow();
    }

    private int tasks() {
        return tables.size() * parallelism;
    }

    private Rocks rocks() {
        if (rocks == null) {
            rocks = new Rocks(settings.directory(), settings.nativeBytes(), tasks());
        }
        return rocks;
    }

    private void closeRocks() {
        if (rocks != null) {
            rocks.close();
            rocks = null;
        }
    }
}
