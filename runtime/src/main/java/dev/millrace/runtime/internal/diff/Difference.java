package dev.millrace.runtime.internal.diff;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one topic differs from another.
 *
 * @param byKey whether only the latest row of each key counts
 * @param added rows that only {@code with} has
 * @param missing rows that only {@code topic} has
 * @param pending rows that cannot be judged yet
 * @param pendingFor why not
 * @param samples some of each kind
 * @param notes what makes the figures less than whole
 */
public record Difference(
        String topic,
        String with,
        boolean byKey,
        long same,
        long added,
        long missing,
        long changed,
        long pending,
        List<Pending> pendingFor,
        List<Sample> samples,
        List<String> notes) {
    public enum Kind {
        ADDED,
        MISSING,
        CHANGED
    }

    /** @param cause {@code early}, {@code unread} or {@code watermark} */
    public record Pending(String cause, long rows, String explanation) {}

    /** @param before the row of {@code topic}; {@code after} is that of {@code with} */
    public record Sample(
            Kind kind, @Nullable Row before, @Nullable Row after) {}

    /** @param value null for a tombstone. It and the key are cut short if they are long. */
    public record Row(
            int partition,
            long offset,
            @Nullable String key,
            @Nullable String value) {}

    public boolean isEmpty() {
        return added + missing + changed == 0;
    }
}
