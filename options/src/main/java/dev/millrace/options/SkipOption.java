package dev.millrace.options;

import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Skips;
import dev.millrace.protocol.log.Partition;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code --skip}. */
public final class SkipOption {
    private static final Pattern RANGE = Pattern.compile("([\\w.-]+):([0-9]{1,9})=([0-9]{1,18})(?:-([0-9]{1,18}))?");

    /** Every record is compared with each. */
    private static final int MOST = 100;

    private SkipOption() {}

    public static Skips skips(Values values) {
        return values.find(Option.SKIP).map(SkipOption::parse).orElse(Skips.NONE);
    }

    private static Skips parse(Value value) {
        List<Skips.Range> ranges = new ArrayList<>();
        for (String item : value.text().split(",", -1)) {
            Matcher parts = RANGE.matcher(item.strip());
            if (!parts.matches()) {
                throw new Refusal("%s has '%s', but takes TOPIC:PARTITION=OFFSET or TOPIC:PARTITION=FIRST-LAST."
                        .formatted(value.origin(), item));
            }
            long first = Long.parseLong(parts.group(3));
            long last = parts.group(4) == null ? first : Long.parseLong(parts.group(4));
            if (last < first) {
                throw new Refusal("%s has '%s', which ends before it begins.".formatted(value.origin(), item));
            }
            ranges.add(new Skips.Range(new Partition(parts.group(1), Integer.parseInt(parts.group(2))), first, last));
        }
        if (ranges.size() > MOST) {
            throw new Refusal("%s has %d ranges, and the limit is %d. Remove those that the chain has passed."
                    .formatted(value.origin(), ranges.size(), MOST));
        }
        return new Skips(ranges);
    }
}
