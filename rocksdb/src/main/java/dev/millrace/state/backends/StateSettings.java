package dev.millrace.state.backends;

import dev.millrace.protocol.Refusal;
import dev.millrace.state.checkpoint.Retention;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Where keyed state is held.
 *
 * @param directory for RocksDB's working files; the heap uses it only to read a base that RocksDB wrote
 * @param heapBytes for all of RocksDB's caches of objects
 * @param nativeBytes for all of RocksDB's blocks and write buffers
 * @param logBytes how long the log of changes may grow before a base is due
 */
public record StateSettings(
        Backend backend, Path directory, long heapBytes, long nativeBytes, long logBytes, Retention.Policy retention) {
    private static final long HEAP_LOG_BYTES = 4 << 20;

    /** Recovery replays this much in a few seconds. */
    private static final long LONGEST_LOG_BYTES = 32 << 20;

    public enum Backend {
        HEAP,
        ROCKSDB
    }

    public StateSettings(Backend backend, Path directory, long heapBytes, long nativeBytes, long logBytes) {
        this(backend, directory, heapBytes, nativeBytes, logBytes, Retention.Policy.DEFAULT);
    }

    public StateSettings retaining(Retention.Policy policy) {
        return new StateSettings(backend, directory, heapBytes, nativeBytes, logBytes, policy);
    }

    /** Changes nothing, so that a wrong directory is refused before a running instance is replaced. */
    public void requireUsable() {
        if (backend == Backend.HEAP) {
            return;
        }
        Path existing = directory.toAbsolutePath();
        while (!Files.exists(existing) && existing.getParent() != null) {
            existing = existing.getParent();
        }
        if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
            throw new Refusal(
                    "RocksDB cannot work in %s, since %s is no directory that this user may write. Give another --state-dir."
                            .formatted(directory, existing));
        }
    }

    public StateSettings in(Path otherDirectory) {
        return new StateSettings(backend, otherDirectory, heapBytes, nativeBytes, logBytes, retention);
    }

    /** Divides a budget: half is native, and half is on the heap unless that is over a third of the heap. */
    public static StateSettings of(Backend backend, Path directory, long memoryBytes) {
        long heapBytes = Math.min(memoryBytes / 2, Runtime.getRuntime().maxMemory() / 3);
        long logBytes = backend == Backend.HEAP ? HEAP_LOG_BYTES : Math.min(memoryBytes / 4, LONGEST_LOG_BYTES);
        return new StateSettings(backend, directory, heapBytes, memoryBytes / 2, logBytes);
    }
}
