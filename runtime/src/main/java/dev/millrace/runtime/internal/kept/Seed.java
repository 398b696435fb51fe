package dev.millrace.runtime.internal.kept;

import dev.millrace.operators.plan.Layout;
import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.Refusal;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.commit.EarlierRows;
import dev.millrace.runtime.internal.commit.Parts;
import dev.millrace.source.InputState;
import dev.millrace.state.checkpoint.CheckpointCopy;
import dev.millrace.state.checkpoint.CheckpointReader;
import dev.millrace.state.checkpoint.CheckpointRef;
import dev.millrace.state.checkpoint.Manifest;
import dev.millrace.state.store.Marks;
import dev.millrace.state.store.Store;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * The state with which a name that has never committed is to start. Once it has been {@linkplain #plant planted}, an
 * ordinary run of the name checks that it fits and makes it its first commit, under a new chain UUID.
 */
public final class Seed {
    /** The number of that commit. It is not 0, since a base must be numbered below the changes that follow it. */
    public static final long NUMBER = 1;

    private static final String FILE = "seed";

    private final Note note;

    private Seed(Note note) {
        this.note = note;
    }

    /** The seed of a store. It is still there after the name has started, but then has no effect. */
    public static Optional<Seed> find(Store store) {
        return Note.read(store, FILE).map(Seed::new);
    }

    /**
     * Copies a checkpoint into another name's store. It is safe to kill and repeat, and does nothing once that name has
     * started.
     *
     * @param target with the store of the new name
     * @param plan what the new name will run. A start without state fits any.
     * @param edit may change the parts of the copy's manifest
     */
    public static void plant(
            KeptCheckpoint from, Environment target, Plan plan, Consumer<Map<String, List<byte[]>>> edit) {
        Store store = target.store();
        if (new Marks(store).committedChain().isPresent()) {
            return;
        }
        CheckpointReader reader = open(from);
        Map<String, List<byte[]>> parts = parts(from, reader.manifest(), plan);
        edit.accept(parts);
        Note.create(store);
        UUID chain = target.ids().get();
        String copy = new CheckpointCopy(store, chain, NUMBER, target.ids().get()).write(reader, parts);
        new Note(chain, NUMBER, copy, from.timeMillis(), from.describe()).write(store, FILE);
    }

    public static void plant(KeptCheckpoint from, Environment target, Plan plan) {
        plant(from, target, plan, parts -> {});
    }

    /**
     * Copies a checkpoint into the store of a chain that has committed, as the successor of its last commit. The caller
     * must have fenced that chain, and then commits the name returned, with the number {@code last.number() + 1} and the
     * UUID {@code last.chain()}. Until then nothing has changed, so it is safe to kill and repeat.
     *
     * @param target with the store of that chain
     * @param trustedNumber the chain goes on retaining its checkpoints up to this one, and no later ones
     * @param edit may change the parts of the copy's manifest
     */
    public static String graft(
            CheckpointReader from,
            Environment target,
            CommitRecord last,
            long trustedNumber,
            Consumer<Map<String, List<byte[]>>> edit) {
        CheckpointCopy copy = new CheckpointCopy(
                target.store(), last.chain(), last.number() + 1, target.ids().get());
        KeptCheckpoints.carryOver(copy, target.store(), last, trustedNumber);
        Map<String, List<byte[]>> parts = parts(from.manifest());
        edit.accept(parts);
        return copy.write(from, parts);
    }

    /**
     * As {@link #graft}, for a chain that goes back to a savepoint. It goes on retaining what came before that, if the
     * savepoint is its own.
     *
     * @param last empty if the commit log is lost
     * @param replaced parts that take the place of the savepoint's
     */
    public static String goBack(
            KeptCheckpoint savepoint,
            CheckpointCopy copy,
            Store store,
            Optional<CommitRecord> last,
            Map<String, List<byte[]>> replaced) {
        CheckpointReader reader = open(savepoint);
        last.filter(commit -> commit.chain().equals(savepoint.files().chain()))
                .ifPresent(commit -> KeptCheckpoints.carryOver(copy, store, commit, savepoint.number()));
        Map<String, List<byte[]>> parts = parts(reader.manifest());
        parts.putAll(replaced);
        return copy.write(reader, parts);
    }

    /** Undoes {@link #plant} for a name that has not started. Its first run sweeps the files away. */
    static void forget(Store store) {
        Note.delete(store, FILE);
    }

    /** As {@link KeptCheckpoint#describe()} of what was planted. */
    public String source() {
        return note.source();
    }

    /** @param store the one in which it was found */
    public CheckpointRef files(Store store) {
        String subject = "The copy of " + Character.toLowerCase(source().charAt(0)) + source().substring(1);
        return new CheckpointRef(
                store, note.chain(), note.checkpoint(), subject, "Repeat the command that made the copy.");
    }

    /** The record with which the name starts. */
    public CommitRecord commit(long timeMillis, List<CommitRecord.Output> outputs) {
        return note.asCommit(timeMillis, outputs);
    }

    static CheckpointReader open(KeptCheckpoint kept) {
        if (!kept.restorable()) {
            throw new Refusal("%s has expired: only its offsets are still known.".formatted(kept.describe()));
        }
        return new CheckpointReader(kept.files());
    }

    /** Those with which {@link #plant} begins. A start without state takes the plan's steps, whatever they are. */
    public static Map<String, List<byte[]>> parts(KeptCheckpoint from, Manifest manifest, Plan plan) {
        Map<String, List<byte[]>> parts = parts(manifest);
        // To a new name, the rows of the chain that took the checkpoint are earlier ones too.
        parts.remove(EarlierRows.PART);
        if (from.kind() == KeptCheckpoint.Kind.START && KeptCheckpoints.isCold(manifest)) {
            parts.put(Parts.LAYOUT, List.of(Layout.of(plan).encode()));
        }
        return parts;
    }

    /** The copy's runs choose their own end. */
    static Map<String, List<byte[]>> parts(Manifest source) {
        Map<String, List<byte[]>> parts = new HashMap<>(source.parts());
        InputState unbounded = Parts.inputs(source).unbounded();
        parts.put(Parts.INPUTS, List.of(unbounded.encode()));
        return parts;
    }
}
