package dev.millrace.protocol;

import dev.millrace.api.RawRecord;
import dev.millrace.protocol.log.Partition;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The input offsets that {@code --skip} turns into dead letters. Immutable. */
public record Skips(List<Range> ranges) {
    public static final Skips NONE = new Skips(List.of());

    private static final Pattern ADVICE = Pattern.compile("add --skip \\S+$");

    /** From {@code first} to {@code last}, both included. */
    public record Range(Partition partition, long first, long last) {
        /** Where this chain read a value. Once it has waited in state, that may be where another chain did. */
        public static Range of(Origin origin) {
            RawRecord raw = origin.raw();
            return raw == null
                    ? new Range(origin.source(), origin.offset(), origin.offset())
                    : new Range(new Partition(raw.topic(), raw.partition()), raw.offset(), raw.offset());
        }

        /** As an operator writes it. */
        public String flag() {
            return "--skip " + partition.topic() + ":" + partition.index() + "=" + first
                    + (last == first ? "" : "-" + last);
        }
    }

    public Skips {
        ranges = List.copyOf(ranges);
    }

    /** The sentence, with a space before it, that ends the message of a halt. Empty if no one record is to blame. */
    public static String advice(@Nullable Origin origin) {
        return origin == null
                ? ""
                : " To make a dead letter of this record and go on, add %s"
                        .formatted(Range.of(origin).flag());
    }

    /** Adds these ranges to a halt that ends by advising another, since no commit may have passed them yet. */
    public String remind(String halt) {
        return ranges.isEmpty() || !ADVICE.matcher(halt).find()
                ? halt
                : halt + " and keep " + ranges.stream().map(Range::flag).collect(Collectors.joining(" "));
    }

    /** Called for every record, so it costs nothing when there are no ranges. */
    public boolean covers(Partition partition, long offset) {
        return !ranges.isEmpty() && endOfRun(partition, offset) > offset;
    }

    public boolean covers(Range wanted) {
        return endOfRun(wanted.partition, wanted.first) > wanted.last;
    }

    /** The first offset from this one on that is not skipped. */
    private long endOfRun(Partition partition, long offset) {
        long next = offset;
        for (boolean moved = true; moved; ) {
            moved = false;
            for (Range range : ranges) {
                if (range.first <= next && next <= range.last && range.partition.equals(partition)) {
                    next = range.last + 1;
                    moved = true;
                }
            }
        }
        return next;
    }
}
