package dev.millrace.state.rocks;

import dev.millrace.state.store.Disk;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One attempt's directory for working files, none of which is ever needed again. The attempt holds a lock on a file
 * beside it. The system releases that lock when the process dies but not while it is merely frozen, so a new attempt
 * can remove what killed ones left and spare a zombie's files.
 */
final class WorkDirectory implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WorkDirectory.class);
    private static final String LOCK = ".lock";
    private static final Pattern LOCK_NAME = Pattern.compile("attempt-[0-9a-f-]{36}\\.lock");

    /** Locks that this process has open. Closing a second channel to such a file would release its lock. */
    private static final Set<String> OPEN = ConcurrentHashMap.newKeySet();

    private final Path lockFile;
    private final FileChannel lock;

    private WorkDirectory(Path lockFile, FileChannel lock) {
        this.lockFile = lockFile;
        this.lock = lock;
    }

    static WorkDirectory create(Path parent) throws IOException {
        Files.createDirectories(parent);
        removeAbandoned(parent);
        WorkDirectory created = null;
        while (created == null) {
            // Fails only if another instance took the new file for abandoned before it was locked.
            created = tryLock(parent.resolve("attempt-" + UUID.randomUUID() + LOCK), StandardOpenOption.CREATE_NEW);
        }
        try {
            Files.createDirectory(created.path());
        } catch (IOException e) {
            created.close();
            throw e;
        }
        return created;
    }

    Path path() {
        String name = lockFile.getFileName().toString();
        return lockFile.resolveSibling(name.substring(0, name.length() - LOCK.length()));
    }

    @Override
    public void close() {
        try (lock) {
            Disk.LOCAL.deleteTree(path());
            Files.deleteIfExists(lockFile);
        } catch (IOException e) {
            LOG.warn("Could not remove the working files in {}: {}", path(), e.toString());
        } finally {
            OPEN.remove(lockFile.getFileName().toString());
        }
    }

    private static void removeAbandoned(Path parent) throws IOException {
        for (Path file : list(parent)) {
            if (LOCK_NAME.matcher(file.getFileName().toString()).matches()) {
                try {
                    Optional.ofNullable(tryLock(file, StandardOpenOption.WRITE)).ifPresent(WorkDirectory::close);
                } catch (NoSuchFileException | AccessDeniedException e) {
                    LOG.debug("{} has just been removed, or is another user's", file, e);
                }
            }
        }
    }

    private static @Nullable WorkDirectory tryLock(Path file, StandardOpenOption how) throws IOException {
        String name = file.getFileName().toString();
        if (!OPEN.add(name)) {
            return null;
        }
        FileChannel channel = null;
        boolean locked = false;
        try {
            channel = FileChannel.open(file, how, StandardOpenOption.WRITE);
            locked = channel.tryLock() != null && Files.exists(file);
            return locked ? new WorkDirectory(file, channel) : null;
        } finally {
            if (!locked) {
                if (channel != null) {
                    channel.close();
                }
                OPEN.remove(name);
            }
        }
    }

    private static List<Path> list(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.toList();
        }
    }
}
