package dev.millrace.protocol;

import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.protocol.log.Partition;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Where a name began with empty state, and how far in event time the input that it left out can reach. Every checkpoint
 * carries it.
 *
 * @param entries a partition that has none is read from its beginning
 * @param strict whether to withhold, too, the windows of which nobody can tell that they are whole
 */
public record Cut(List<Entry> entries, boolean strict) implements From {
    /** Leaves nothing out. */
    public static final Cut NONE = new Cut(List.of(), false);

    /**
     * @param watermark what the records before the offset made it
     * @param horizon no record before the offset is later than this; {@link EventTime#BEGINNING} if there is none
     */
    public record Entry(Partition partition, long offset, long watermark, long horizon) {
        /** Of a partition that leaves nothing out. */
        public static Entry whole(Partition partition, long offset) {
            return new Entry(partition, offset, EventTime.BEGINNING, EventTime.BEGINNING);
        }
    }

    public Cut {
        entries = List.copyOf(entries);
    }

    public Map<Partition, Long> offsets() {
        return entries.stream().collect(Collectors.toMap(Entry::partition, Entry::offset, Math::min, TreeMap::new));
    }

    /** For each topic of which something was left out, the latest event time that it can have. */
    public Map<String, Long> horizons() {
        return entries.stream()
                .filter(entry -> entry.horizon() != EventTime.BEGINNING)
                .collect(Collectors.toMap(entry -> entry.partition().topic(), Entry::horizon, Math::max, TreeMap::new));
    }

    public void writeTo(ByteWriter out) {
        out.writeList(entries, entry -> {
            entry.partition().writeTo(out);
            out.writeUnsigned(entry.offset()).writeSigned(entry.watermark()).writeSigned(entry.horizon());
        });
        out.writeBoolean(strict);
    }

    public static Cut readFrom(ByteReader in) {
        return new Cut(
                in.readList(
                        () -> new Entry(Partition.readFrom(in), in.readNatural(), in.readSigned(), in.readSigned())),
                in.readBoolean());
    }
}
