package dev.millrace.state.store;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;

/**
 * The file system under a {@link DirectoryStore}. Contents survive a loss of power only once their file has been synced,
 * and names only once their directory has. The simulator has a disk that holds the store to that.
 */
public interface Disk {
    Disk LOCAL = new LocalDisk();

    /** Fails if the file exists. */
    Output create(Path file) throws IOException;

    InputStream open(Path file) throws IOException;

    long size(Path file) throws IOException;

    /** Makes a new file with the contents of one that never changes. */
    void linkOrCopy(Path from, Path to) throws IOException;

    /** Replaces the target at once. */
    void rename(Path from, Path to) throws IOException;

    /** For a file or a directory. */
    void sync(Path path) throws IOException;

    boolean isDirectory(Path path);

    boolean isWritable(Path directory);

    /** Does nothing if it exists. */
    void createDirectory(Path directory) throws IOException;

    List<String> list(Path directory) throws IOException;

    /** Does nothing if the file is missing. */
    void delete(Path file) throws IOException;

    /** Deletes a directory with all that is inside it, and follows no link. Does nothing if it is missing. */
    void deleteTree(Path directory) throws IOException;

    interface Output extends Closeable {
        void write(byte[] bytes) throws IOException;

        void sync() throws IOException;
    }
}
