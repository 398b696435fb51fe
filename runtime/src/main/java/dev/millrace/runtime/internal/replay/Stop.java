package dev.millrace.runtime.internal.replay;

import dev.millrace.options.OffsetList;
import dev.millrace.protocol.Until;
import dev.millrace.protocol.log.Partition;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;

/** Where an operator has asked a replay to stop. */
public sealed interface Stop {
    /** As flags, in one spelling, so that a repeated command is known again. */
    String words();

    /** A stop inside the input closes no window, since the rest of its records may lie beyond. */
    default Until until() {
        return Until.CAUGHT_UP;
    }

    /** Where {@code run --until} would. */
    record AsRun(Until until) implements Stop {
        @Override
        public String words() {
            return "--until " + until.name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** @param offsets the first not to read; a partition that has none is read to its end */
    record Offsets(Map<Partition, Long> offsets) implements Stop {
        @Override
        public String words() {
            return "--until-offsets " + OffsetList.format(offsets);
        }
    }

    /** Before each partition's first record with this Kafka timestamp or a later one. */
    record Timestamp(long epochMillis) implements Stop {
        @Override
        public String words() {
            return "--until-timestamp " + Instant.ofEpochMilli(epochMillis);
        }
    }

    /** Where each partition's watermark has reached this time. */
    record EventTime(long millis) implements Stop {
        @Override
        public String words() {
            return "--until-event-time " + Instant.ofEpochMilli(millis);
        }
    }
}
