package dev.millrace.state.rocks;

import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.checkpoint.CheckpointReader;
import dev.millrace.state.checkpoint.Image;
import dev.millrace.state.checkpoint.Section;
import dev.millrace.state.codec.KeyGroups;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A checkpoint's keyed state as undecoded rows, whichever backend wrote it. It is restored into scratch databases, so
 * its size costs disk and not memory. Owned by one thread.
 */
public final class StoredRows implements AutoCloseable {
    private static final long MEMORY_BYTES = 32 << 20;

    /** Some steps' key groups from {@code firstGroup} up to {@code endGroup}. */
    public record Scope(Set<String> steps, int firstGroup, int endGroup) {
        public Scope(Set<String> steps) {
            this(steps, 0, KeyGroups.COUNT);
        }

        public boolean needs(Image image) {
            return steps.contains(image.step()) && image.firstGroup() < endGroup && firstGroup < image.endGroup();
        }
    }

    public interface Visitor {
        void visit(long slice, ByteReader key, ByteReader value);
    }

    private final Map<String, List<Shard>> shards = new HashMap<>();
    private final Rocks rocks;

    /** @param directory for the scratch databases */
    public StoredRows(CheckpointReader from, Scope scope, Path directory) {
        long images = from.images().stream().filter(scope::needs).count();
        rocks = new Rocks(directory, MEMORY_BYTES, (int) Math.max(1, Math.max(images, scope.steps.size())));
        try {
            scope.steps.forEach(step -> open(step, scope, from));
            from.replay(section -> shardsOf(section.step()).forEach(shard -> shard.apply(section)));
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Passes on every row of the table. */
    public void scan(String step, String table, Visitor visitor) {
        for (Shard shard : shardsOf(step)) {
            try (Database.Scan rows = shard.table(table).scanAll()) {
                while (rows.next()) {
                    visit(rows, visitor);
                }
            }
        }
    }

    /** Passes on the rows whose encoded keys begin with these bytes, by slice and then by key. */
    public void scan(String step, String table, byte[] prefix, Visitor visitor) {
        ByteWriter key = new ByteWriter().writeRaw(prefix, 0, prefix.length);
        for (Shard shard : shardsOf(step)) {
            DiskTable disk = shard.table(table);
            for (long slice = Long.MIN_VALUE; ; slice++) {
                try (Database.Scan later = disk.scan(disk.start(slice), Long.MAX_VALUE)) {
                    if (!later.next()) {
                        break;
                    }
                    slice = DiskTable.sliceOf(later.key());
                }
                byte[] start = disk.rowKey(slice, key).toByteArray();
                try (Database.Scan rows = disk.scan(start, slice)) {
                    while (rows.next() && begins(rows.key(), start)) {
                        visit(rows, visitor);
                    }
                }
                if (slice == Long.MAX_VALUE) {
                    break;
                }
            }
        }
    }

    @Override
    public void close() {
        shards.values().forEach(list -> list.forEach(shard -> shard.database.close()));
        rocks.close();
    }

    /** A database for each image, and one for each gap between them: the heap has none, and nor has an empty task. */
    private void open(String step, Scope scope, CheckpointReader from) {
        List<Image> images = from.images().stream()
                .filter(image -> image.step().equals(step) && scope.needs(image))
                .toList();
        int[] bounds = IntStream.concat(
                        IntStream.of(scope.firstGroup, scope.endGroup),
                        images.stream().flatMapToInt(image -> IntStream.of(image.firstGroup(), image.endGroup())))
                .filter(group -> scope.firstGroup <= group && group <= scope.endGroup)
                .distinct()
                .sorted()
                .toArray();
        List<Shard> list = shards.computeIfAbsent(step, none -> new ArrayList<>());
        for (int at = 1; at < bounds.length; at++) {
            Shard shard = new Shard(rocks.newDatabase(), bounds[at - 1], bounds[at]);
            list.add(shard);
            for (Image image : images) {
                if (image.firstGroup() <= shard.firstGroup && shard.firstGroup < image.endGroup()) {
                    shard.database.restore(image, from, false);
                    image.tables().forEach(table -> shard.table(table).survey());
                }
            }
        }
    }

    private List<Shard> shardsOf(String step) {
        return shards.getOrDefault(step, List.of());
    }

    private static void visit(Database.Scan row, Visitor visitor) {
        byte[] key = row.key();
        byte[] value = row.value();
        visitor.visit(
                DiskTable.sliceOf(key),
                DiskTable.keyOf(key),
                new ByteReader(value, Integer.BYTES, value.length - Integer.BYTES));
    }

    private static boolean begins(byte[] key, byte[] start) {
        return key.length >= start.length && Arrays.equals(key, 0, start.length, start, 0, start.length);
    }

    /** One database. Whatever its image holds outside its key groups is out of date, and no key in scope leads there. */
    private static final class Shard {
        final Database database;
        final int firstGroup;
        private final int endGroup;
        private final Map<String, DiskTable> tables = new HashMap<>();

        Shard(Database database, int firstGroup, int endGroup) {
            this.database = database;
            this.firstGroup = firstGroup;
            this.endGroup = endGroup;
        }

        DiskTable table(String name) {
            return tables.computeIfAbsent(name, none -> new DiskTable(database, tables.size()));
        }

        void apply(Section section) {
            section.replay(firstGroup, endGroup, Restorer.verbatim(table(section.table()), firstGroup, endGroup));
        }
    }
}
