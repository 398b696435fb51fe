package dev.millrace.state.rocks;

import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Retryable;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.List;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.CompressionType;
import org.rocksdb.IndexType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.TablePropertiesCollectorFactory;
import org.rocksdb.WriteBufferManager;
import org.rocksdb.WriteOptions;

/**
 * What all the databases of an attempt share: a working directory, options, and one cache to which every block, index,
 * filter and write buffer is charged. RocksDB's native library is not loaded until one of these is made.
 */
public final class Rocks implements AutoCloseable {
    private static final long SMALLEST_WRITE_BUFFER_BYTES = 64 << 10;
    private static final long LARGEST_WRITE_BUFFER_BYTES = 32 << 20;

    private static boolean loaded;

    final Options options;
    final ReadOptions reads;
    final WriteOptions writes;
    final long writeBufferBytes;

    private final WorkDirectory work;
    private final LRUCache cache;
    private final WriteBufferManager writeBuffers;
    private final BloomFilter bloom;
    private final TablePropertiesCollectorFactory deletions;
    private int databases;

    /** @param tasks how many databases may be written to */
    public Rocks(Path directory, long nativeBytes, int tasks) {
        try {
            work = WorkDirectory.create(directory.toAbsolutePath());
        } catch (IOException e) {
            throw failure(directory, e);
        }
        try {
            loadLibrary(work.path());
        } catch (RuntimeException e) {
            work.close();
            throw e;
        }
        // Half is for writing, where each task has one buffer that fills and one that is being flushed.
        writeBufferBytes =
                Math.max(SMALLEST_WRITE_BUFFER_BYTES, Math.min(nativeBytes / 4 / tasks, LARGEST_WRITE_BUFFER_BYTES));
        cache = new LRUCache(nativeBytes, -1, false, 0.5);
        writeBuffers = new WriteBufferManager(nativeBytes / 2, cache);
        bloom = new BloomFilter(10);
        deletions = TablePropertiesCollectorFactory.NewCompactOnDeletionCollectorFactory(1 << 16, 1 << 15, 0);
        options = newOptions();
        reads = new ReadOptions();
        // The checkpoint's log is the only one that recovery reads.
        writes = new WriteOptions().setDisableWAL(true);
    }

    /**
     * Unpacks the library into the directory, unless it is loaded or on {@code java.library.path}. Left to itself,
     * RocksDB puts a new copy into the temporary directory at each start, and a kill leaves it there.
     */
    public static synchronized void loadLibrary(Path directory) {
        if (loaded) {
            return;
        }
        try {
            NativeLibraryLoader.getInstance().loadLibrary(directory.toString());
            RocksDB.loadLibrary();
            loaded = true;
        } catch (IOException e) {
            throw failure(directory, e);
        } catch (UnsatisfiedLinkError | RuntimeException e) {
            throw new Refusal(
                    ("RocksDB's native library cannot be loaded from %s: %s. If that file system is mounted noexec,"
                                    + " give another --state-dir.")
                            .formatted(directory, e.getMessage()),
                    e);
        }
    }

    /** A fault of the disk or of RocksDB. The next attempt starts with new working files, so it may be cured. */
    static RuntimeException failure(Path directory, Exception cause) {
        String message =
                "RocksDB cannot work in %s: %s. Check the space and the permissions there, or give another --state-dir."
                        .formatted(directory, cause);
        return cause instanceof AccessDeniedException ? new Refusal(message, cause) : Retryable.failure(message, cause);
    }

    Database newDatabase() {
        return new Database(this, work.path().resolve("db-" + databases++));
    }

    private Options newOptions() {
        // Indexes and filters grow with the data. In pieces, and in the cache, they stay within the budget.
        BlockBasedTableConfig tables = new BlockBasedTableConfig()
                .setBlockCache(cache)
                .setFilterPolicy(bloom)
                .setIndexType(IndexType.kTwoLevelIndexSearch)
                .setPartitionFilters(true)
                .setCacheIndexAndFilterBlocks(true)
                .setCacheIndexAndFilterBlocksWithHighPriority(true)
                .setPinTopLevelIndexAndFilter(true);
        Options all = new Options()
                .setCreateIfMissing(true)
                .setTableFormatConfig(tables)
                .setCompressionType(CompressionType.LZ4_COMPRESSION)
                .setWriteBufferManager(writeBuffers)
                .setWriteBufferSize(writeBufferBytes)
                .setTargetFileSizeBase(Math.max(writeBufferBytes, 2 << 20))
                .setMaxBytesForLevelBase(4 * writeBufferBytes)
                // With one writer, the skip list resumes where the last key went, which makes sorted batches cheap.
                .setAllowConcurrentMemtableWrite(false)
                .setMemtableWholeKeyFiltering(true)
                .setMemtablePrefixBloomSizeRatio(0.02)
                .setMemtableMaxRangeDeletions(256)
                .setMaxBackgroundJobs(Math.max(2, Math.min(Runtime.getRuntime().availableProcessors(), 8)))
                .setAvoidFlushDuringShutdown(true)
                .setAllowFAllocate(false)
                .setMaxFileOpeningThreads(1)
                // Every base holds a copy of this file.
                .setMaxManifestFileSize(1 << 20)
                .setStatsDumpPeriodSec(0)
                .setStatsPersistPeriodSec(0)
                .setInfoLogLevel(InfoLogLevel.ERROR_LEVEL)
                .setMaxLogFileSize(1 << 20)
                .setKeepLogFileNum(2);
        // Files full of tombstones are compacted without waiting for more writes.
        all.setTablePropertiesCollectorFactory(List.of(deletions));
        return all;
    }

    /** Only after every backend has been closed. */
    @Override
    public void close() {
        writes.close();
        reads.close();
        options.close();
        deletions.close();
        bloom.close();
        writeBuffers.close();
        cache.close();
        work.close();
    }
}
