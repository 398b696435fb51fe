package dev.millrace.options;

import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.log.Partition;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Offsets as people type them, and as Kafka's tools and logs print them. */
public final class OffsetList {
    private static final Pattern ITEM = Pattern.compile("(?:([\\w.-]+)[:/-])?([0-9]{1,9})[=:@]([0-9]{1,18})");

    private OffsetList() {}

    /**
     * @param flag names the list in a refusal
     * @param inputs the chain's input topics. If there is only one, no item need name it.
     * @throws Refusal unless the text gives at least one partition, and each of them one offset
     */
    public static Map<Partition, Long> parse(String flag, String text, Collection<String> inputs) {
        Map<Partition, Long> offsets = new TreeMap<>();
        String topic = inputs.size() == 1 ? inputs.iterator().next() : null;
        for (String item : items(text)) {
            Matcher parts = ITEM.matcher(item);
            if (parts.matches() && parts.group(1) != null) {
                topic = parts.group(1);
            }
            if (!parts.matches() || topic == null) {
                throw new Refusal(("%s has '%s' where TOPIC:PARTITION=OFFSET belongs, as in events:0=120,events:1=95."
                                + " Write the numbers in plain digits.")
                        .formatted(flag, item));
            }
            Partition partition = new Partition(topic, Integer.parseInt(parts.group(2)));
            long offset = Long.parseLong(parts.group(3));
            Long earlier = offsets.put(partition, offset);
            if (earlier != null && earlier != offset) {
                throw new Refusal(
                        "%s gives both %d and %d for %s. Keep one.".formatted(flag, earlier, offset, partition));
            }
        }
        if (offsets.isEmpty()) {
            throw new Refusal("%s is empty. Write it as in events:0=120,events:1=95.".formatted(flag));
        }
        return offsets;
    }

    /** What {@link #parse} reads, in order. */
    public static String format(Map<Partition, Long> offsets) {
        return new TreeMap<>(offsets)
                .entrySet().stream()
                        .map(entry -> name(entry.getKey()) + "=" + entry.getValue())
                        .collect(Collectors.joining(","));
    }

    public static String name(Partition partition) {
        return partition.topic() + ":" + partition.index();
    }

    private static List<String> items(String text) {
        String tight = text.replaceAll("[\\s\\h]+", " ").replaceAll(" ?([=:@]) ?", "$1");
        return Pattern.compile("[,; ]+")
                .splitAsStream(tight)
                .filter(item -> !item.isEmpty())
                .toList();
    }
}
