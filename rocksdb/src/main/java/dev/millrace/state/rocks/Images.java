package dev.millrace.state.rocks;

import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.checkpoint.CheckpointReader;
import dev.millrace.state.checkpoint.Image;
import dev.millrace.state.checkpoint.Section;
import dev.millrace.state.checkpoint.SectionWriter;
import java.util.function.Consumer;

/** Reads an image that no task can take as it is. */
public final class Images {
    private static final int CHUNK_BYTES = 256 << 10;

    private Images() {}

    /** Passes on every entry of the image as a change, a section at a time. */
    public static void export(Rocks rocks, Image image, CheckpointReader from, Consumer<Section> to) {
        try (Database database = rocks.newDatabase()) {
            database.restore(image, from, true);
            for (int number = 0; number < image.tables().size(); number++) {
                SectionWriter sections = new SectionWriter(
                        image.step(), image.tables().get(number), image.firstGroup(), image.endGroup());
                export(new DiskTable(database, number), sections, to);
            }
            database.destroy();
        }
    }

    private static void export(DiskTable table, SectionWriter sections, Consumer<Section> to) {
        ByteWriter key = new ByteWriter();
        ByteWriter value = new ByteWriter();
        try (Database.Scan scan = table.scanAll()) {
            while (scan.next()) {
                byte[] rowKey = scan.key();
                ByteReader stored = new ByteReader(scan.value());
                int hash = stored.readInt();
                sections.put(
                        DiskTable.sliceOf(rowKey),
                        hash,
                        Restorer.copy(DiskTable.keyOf(rowKey), key),
                        Restorer.copy(stored, value));
                if (sections.pendingBytes() >= CHUNK_BYTES) {
                    sections.take().forEach(to);
                }
            }
        }
        sections.take().forEach(to);
    }
}
