package dev.millrace.state.rocks;

import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.checkpoint.CheckpointReader;
import dev.millrace.state.checkpoint.Image;
import dev.millrace.state.checkpoint.StoredFile;
import dev.millrace.state.store.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocksdb.FlushOptions;
import org.rocksdb.Range;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.SizeApproximationFlag;
import org.rocksdb.Slice;
import org.rocksdb.WriteBatch;

/**
 * One task's RocksDB, opened when it is first needed. Writes are gathered, and reads see them. Owned by the task, but
 * for {@link #save} and {@link #hasShrunk}.
 */
final class Database implements AutoCloseable {
    private static final int BATCH_BYTES = 256 << 10;

    private final Rocks rocks;
    private final Path directory;
    private final ImageFiles images;
    private final PendingWrites pending = new PendingWrites();
    private volatile @Nullable RocksDB opened;
    private volatile @Nullable RuntimeException failure;

    Database(Rocks rocks, Path directory) {
        this.rocks = rocks;
        this.directory = directory;
        images = new ImageFiles(directory);
    }

    /** Takes the image's contents. Nothing may have been written. */
    void restore(Image image, CheckpointReader from, boolean readOnly) {
        try {
            from.fetch(image, Files.createDirectory(directory));
            opened = readOnly
                    ? RocksDB.openReadOnly(rocks.options, directory.toString())
                    : RocksDB.open(rocks.options, directory.toString());
        } catch (IOException | RocksDBException e) {
            throw fail(e);
        }
        images.remember(image.files());
    }

    /** Returns the hash and then the value. */
    byte @Nullable [] get(ByteWriter key, int hash) {
        PendingWrites.Write waiting = pending.find(key, hash);
        if (waiting != null) {
            return waiting.stored();
        }
        try {
            return db().get(rocks.reads, key.array(), 0, key.size());
        } catch (RocksDBException e) {
            throw fail(e);
        }
    }

    void put(ByteWriter key, int hash, ByteWriter value) {
        pending.put(key, hash, value);
        applyIfFull();
    }

    void delete(ByteWriter key, int hash) {
        pending.delete(key, hash);
        applyIfFull();
    }

    /** Deletes the keys from {@code from} up to {@code to}, and sees to it that their space is freed. */
    void deleteRange(byte[] from, byte[] to) {
        applyWrites();
        RocksDB db = db();
        try (Slice start = new Slice(from);
                Slice end = new Slice(to);
                FlushOptions flush = new FlushOptions().setWaitForFlush(false).setAllowWriteStall(true)) {
            long bytes = db.getApproximateSizes(List.of(new Range(start, end)), SizeApproximationFlag.INCLUDE_FILES)[0];
            boolean large = bytes > rocks.writeBufferBytes / 4;
            if (large) {
                // Before the tombstone is written, or this could remove the very file that holds it.
                db.deleteFilesInRanges(db.getDefaultColumnFamily(), List.of(from, to), false);
            }
            db.deleteRange(rocks.writes, from, to);
            if (large) {
                // Compaction frees the rest, but weighs only tombstones that are in files.
                db.flush(flush);
            }
        } catch (RocksDBException e) {
            throw fail(e);
        }
    }

    /** The rows from {@code from} up to {@code to}, as they are now. */
    Scan scan(byte[] from, byte[] to) {
        applyWrites();
        return new Scan(db(), from, to);
    }

    void applyWrites() {
        if (pending.sizeBytes() > 0) {
            try (WriteBatch batch = new WriteBatch(pending.take())) {
                db().write(rocks.writes, batch);
            } catch (RocksDBException e) {
                throw fail(e);
            }
        }
    }

    /** A write may have been lost in a failure that a user's function then caught, so no checkpoint may follow one. */
    void requireSound() {
        RuntimeException failed = failure;
        if (failed != null) {
            throw failed;
        }
    }

    /** Returns files that hold at least every applied write. */
    List<StoredFile> save(Image.Saver to) throws IOException {
        RocksDB db = opened;
        if (db == null) {
            return List.of();
        }
        try {
            return images.save(db, to);
        } catch (RocksDBException e) {
            throw fail(e);
        }
    }

    /** Of its files and write buffers. */
    long bytes() {
        RocksDB db = opened;
        try {
            return db == null
                    ? 0
                    : db.getLongProperty("rocksdb.live-sst-files-size")
                            + db.getLongProperty("rocksdb.cur-size-all-mem-tables");
        } catch (RocksDBException e) {
            throw fail(e);
        }
    }

    boolean hasShrunk() {
        RocksDB db = opened;
        long savedBytes = images.tableBytes();
        try {
            return db != null
                    && savedBytes > rocks.writeBufferBytes
                    && db.getLongProperty("rocksdb.live-sst-files-size") < savedBytes / 2;
        } catch (RocksDBException e) {
            throw fail(e);
        }
    }

    /** Closes it and removes its files. */
    void destroy() {
        close();
        try {
            Disk.LOCAL.deleteTree(directory);
        } catch (IOException e) {
            throw fail(e);
        }
    }

    @Override
    public void close() {
        RocksDB db = opened;
        opened = null;
        failure = new IllegalStateException("The database is closed");
        if (db != null) {
            db.close();
        }
    }

    private void applyIfFull() {
        if (pending.sizeBytes() >= BATCH_BYTES) {
            applyWrites();
        }
    }

    private RocksDB db() {
        requireSound();
        RocksDB db = opened;
        if (db == null) {
            try {
                db = RocksDB.open(rocks.options, directory.toString());
            } catch (RocksDBException e) {
                throw fail(e);
            }
            opened = db;
        }
        return db;
    }

    private RuntimeException fail(Exception cause) {
        RuntimeException failed = Rocks.failure(directory, cause);
        failure = failed;
        return failed;
    }

    /** Rows in order of keys. It starts before the first. */
    final class Scan implements AutoCloseable {
        private final byte[] from;
        private final Slice bound;
        private final ReadOptions options;
        private final RocksIterator rows;
        private final byte[] hash = new byte[Integer.BYTES];
        private boolean started;

        private Scan(RocksDB db, byte[] from, byte[] to) {
            this.from = from;
            // Without a bound, the last step would cross every tombstone that follows.
            bound = new Slice(to);
            options = new ReadOptions().setIterateUpperBound(bound).setFillCache(false);
            rows = db.newIterator(options);
        }

        boolean next() {
            if (started) {
                rows.next();
            } else {
                rows.seek(from);
                started = true;
            }
            return isValid();
        }

        /** Moves to the last row. There must be one. */
        void last() {
            rows.seekToLast();
            if (!isValid()) {
                throw new IllegalStateException("The scan has no last row");
            }
        }

        byte[] key() {
            return rows.key();
        }

        /** As {@link Database#get}. */
        byte[] value() {
            return rows.value();
        }

        int hash() {
            rows.value(hash);
            return new ByteReader(hash).readInt();
        }

        private boolean isValid() {
            if (rows.isValid()) {
                return true;
            }
            try {
                // A failed read looks like the end.
                rows.status();
                return false;
            } catch (RocksDBException e) {
                throw fail(e);
            }
        }

        @Override
        public void close() {
            rows.close();
            options.close();
            bound.close();
        }
    }
}
