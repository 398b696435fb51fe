package dev.millrace.runtime.internal.replay;

import dev.millrace.operators.plan.Shadows;
import dev.millrace.options.OffsetList;
import dev.millrace.protocol.Until;
import dev.millrace.protocol.log.Partition;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a {@code replay} command will do.
 *
 * @param origin the state that it goes on from, in words
 * @param from the next offsets to read
 * @param to where it stops; if it follows the input, where that ends now
 * @param withheld each kind of result that it will not write
 * @param cautions what else may make its results differ from the live ones
 */
public record Preview(
        Description description,
        String origin,
        Map<Partition, Long> from,
        Map<Partition, Long> to,
        List<String> withheld,
        List<String> cautions) {

    /** At most this many records, since transaction markers and compacted records have offsets too. */
    public long offsetsLeft() {
        return to.keySet().stream().mapToLong(this::left).sum();
    }

    /** What an operator should know of a run that is about to start. */
    public List<String> summary() {
        List<String> lines = new ArrayList<>();
        lines.add(line("starts", origin));
        lines.add(line("stops", ending()));
        lines.add(line("reads", String.format(Locale.ROOT, "about %,d records", offsetsLeft())));
        description.topics().forEach(topic -> lines.add(line("writes", Shadows.topic(topic, description.as()))));
        withheld.forEach(kind -> lines.add(line("withholds", kind)));
        if (withheld.isEmpty()) {
            lines.add(line("withholds", "nothing"));
        }
        cautions.forEach(caution -> lines.add(line("caution", caution)));
        return lines;
    }

    /** One line for each partition, under a heading. */
    public List<String> table() {
        int width = to.keySet().stream()
                .mapToInt(partition -> OffsetList.name(partition).length())
                .reduce("partition".length(), Math::max);
        String row = "%-" + width + "s %14s %14s %14s";
        List<String> lines = new ArrayList<>(List.of(row.formatted("partition", "from", "to", "records")));
        new TreeMap<>(to).forEach((partition, end) -> {
            long first = from.getOrDefault(partition, 0L);
            String count = String.format(Locale.ROOT, "%,d", left(partition));
            lines.add(row.formatted(OffsetList.name(partition), first, Math.max(first, end), count));
        });
        return lines;
    }

    private String ending() {
        Description.Ending ending = description.ending();
        return ending.until() == Until.STOPPED
                ? "never: it catches up, and then follows the input"
                : ending.asked()
                        + (ending.until() == Until.END ? ", closing every window" : ", leaving open windows open");
    }

    private long left(Partition partition) {
        return Math.max(0, to.getOrDefault(partition, 0L) - from.getOrDefault(partition, 0L));
    }

    private static String line(String label, String text) {
        return "%-10s %s".formatted(label, text);
    }
}
