package dev.millrace.state.rocks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.state.checkpoint.Image;
import dev.millrace.state.checkpoint.StoredFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.rocksdb.FlushOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** Saves the files of one {@link Database} as images. The task may go on writing while another thread saves. */
final class ImageFiles {
    private static final long SMALL_BYTES = 256 << 10;
    private static final long COMPACTION_POLL_NANOS = 250_000;
    private static final int COMPACTION_POLLS = 4000;
    private static final String TABLE_FILE = ".sst";

    private final Path directory;

    /** The table files of the last image, by local name. The store keeps them until the next image is in use. */
    private volatile Map<String, StoredFile> saved = Map.of();

    ImageFiles(Path directory) {
        this.directory = directory;
    }

    /** Table files of the last image are not saved again. */
    List<StoredFile> save(RocksDB db, Image.Saver to) throws IOException, RocksDBException {
        try (FlushOptions flush = new FlushOptions().setWaitForFlush(true).setAllowWriteStall(true)) {
            awaitSmallCompactions(db);
            db.flush(flush);
            awaitSmallCompactions(db);
            db.disableFileDeletions();
            try {
                return save(db.getLiveFiles(false), to);
            } finally {
                db.enableFileDeletions();
            }
        }
    }

    /** Takes these files for the last image. */
    void remember(List<StoredFile> files) {
        saved = files.stream()
                .filter(file -> file.localName().endsWith(TABLE_FILE))
                .collect(Collectors.toMap(StoredFile::localName, file -> file));
    }

    /** Of the last image. */
    long tableBytes() {
        return saved.values().stream().mapToLong(StoredFile::bytes).sum();
    }

    private List<StoredFile> save(RocksDB.LiveFiles live, Image.Saver to) throws IOException {
        List<StoredFile> files = new ArrayList<>();
        for (String listed : live.files) {
            String name = listed.substring(listed.lastIndexOf('/') + 1);
            if (name.endsWith(TABLE_FILE)) {
                StoredFile earlier = saved.get(name);
                files.add(earlier != null ? earlier : to.save(directory.resolve(name)));
            } else if (name.startsWith("MANIFEST-")) {
                // It has grown since the files were listed, and CURRENT may already name another.
                try (InputStream in = Files.newInputStream(directory.resolve(name))) {
                    files.add(to.save(name, in.readNBytes(Math.toIntExact(live.manifestFileSize))));
                }
                files.add(to.save("CURRENT", (name + "\n").getBytes(UTF_8)));
            }
        }
        remember(files);
        return files;
    }

    /**
     * A small database is compacted within milliseconds. Waiting for that spares the store files that are about to be
     * replaced, and makes the image follow from the writes alone, so that a simulated run can be repeated.
     */
    private static void awaitSmallCompactions(RocksDB db) throws RocksDBException {
        boolean small = db.getLongProperty("rocksdb.live-sst-files-size") <= SMALL_BYTES;
        for (int polls = 0; small && polls < COMPACTION_POLLS && isCompacting(db); polls++) {
            LockSupport.parkNanos(COMPACTION_POLL_NANOS);
        }
    }

    /** A compaction stops being pending when it starts, and can make another pending when it ends. */
    private static boolean isCompacting(RocksDB db) throws RocksDBException {
        return db.getLongProperty("rocksdb.compaction-pending") > 0
                || db.getLongProperty("rocksdb.num-running-compactions") > 0
                || db.getLongProperty("rocksdb.compaction-pending") > 0;
    }
}
