package dev.millrace.state.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** A {@link Store} in a directory. A new file's name is durable only once its directory has been synced. */
public final class DirectoryStore implements Store {
    private final Path directory;
    private final Disk disk;

    public DirectoryStore(Path directory) {
        this(directory, Disk.LOCAL);
    }

    public DirectoryStore(Path directory, Disk disk) {
        this.directory = directory.toAbsolutePath();
        this.disk = disk;
    }

    @Override
    public String location() {
        return directory.toString();
    }

    @Override
    public void create(String name, List<byte[]> chunks) throws IOException {
        writeDurably(directory.resolve(name), chunks);
        disk.sync(directory);
    }

    @Override
    public void copyIn(String name, Path file) throws IOException {
        Path stored = directory.resolve(name);
        disk.linkOrCopy(file, stored);
        disk.sync(stored);
        disk.sync(directory);
    }

    @Override
    public void copyOut(String name, Path file) throws IOException {
        disk.linkOrCopy(directory.resolve(name), file);
    }

    @Override
    public long size(String name) throws IOException {
        return disk.size(directory.resolve(name));
    }

    @Override
    public void replace(String name, byte[] contents) throws IOException {
        createDurably(directory);
        Path temporary = directory.resolve(name + "." + UUID.randomUUID() + ".tmp");
        writeDurably(temporary, List.of(contents));
        disk.rename(temporary, directory.resolve(name));
        disk.sync(directory);
    }

    @Override
    public InputStream open(String name) throws IOException {
        return disk.open(directory.resolve(name));
    }

    @Override
    public List<String> list() throws IOException {
        return disk.list(directory);
    }

    @Override
    public void delete(String name) throws IOException {
        disk.delete(directory.resolve(name));
    }

    @Override
    public void sync() throws IOException {
        if (disk.isDirectory(directory) && disk.isWritable(directory)) {
            disk.sync(directory);
        }
    }

    @Override
    public void copyFrom(Store source, String sourceName, String name) throws IOException {
        copyIn(name, Path.of(source.location(), sourceName));
    }

    @Override
    public Store parent() {
        return new DirectoryStore(requireNonNull(directory.getParent()), disk);
    }

    @Override
    public Store child(String name) {
        return new DirectoryStore(directory.resolve(name), disk);
    }

    @Override
    public List<String> children() throws IOException {
        if (!disk.isDirectory(directory)) {
            return List.of();
        }
        return list().stream()
                .filter(name -> disk.isDirectory(directory.resolve(name)))
                .sorted()
                .toList();
    }

    @Override
    public void destroy() throws IOException {
        disk.deleteTree(directory);
        parent().sync();
    }

    private void writeDurably(Path path, List<byte[]> chunks) throws IOException {
        try (Disk.Output file = disk.create(path)) {
            for (byte[] chunk : chunks) {
                file.write(chunk);
            }
            file.sync();
        }
    }

    private void createDurably(Path path) throws IOException {
        Path parent = path.getParent();
        if (parent == null) {
            return;
        }
        if (!disk.isDirectory(path)) {
            createDurably(parent);
            disk.createDirectory(path);
        }
        // Even if it was there: whoever made it may have died before this line.
        new DirectoryStore(parent, disk).sync();
    }
}
