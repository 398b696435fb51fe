package dev.millrace.runtime.internal.replay;

import dev.millrace.options.OffsetList;
import dev.millrace.protocol.From;
import dev.millrace.protocol.log.Partition;
import java.time.Instant;
import java.util.Map;

/** Where an operator has asked a replay to start. */
public sealed interface Start {
    /** As flags, in one spelling, so that a repeated command is known again. */
    String words();

    /** @param offsets the first to read; a partition that has none starts at its beginning */
    record Offsets(Map<Partition, Long> offsets) implements Start {
        @Override
        public String words() {
            return "--from-offsets " + OffsetList.format(offsets);
        }
    }

    /** Where {@code run --from} would. */
    record Position(From from) implements Start {
        @Override
        public String words() {
            return from instanceof From.Timestamp time
                    ? "--from-timestamp " + Instant.ofEpochMilli(time.epochMillis())
                    : from instanceof From.Latest ? "--from latest" : "--from earliest";
        }
    }

    record EventTime(long millis) implements Start {
        @Override
        public String words() {
            return "--from-event-time " + Instant.ofEpochMilli(millis);
        }
    }

    record Savepoint(String label) implements Start {
        @Override
        public String words() {
            return "--from-savepoint " + label;
        }
    }

    /** Where the live chain began. */
    record OwnStart() implements Start {
        @Override
        public String words() {
            return "--from-start";
        }
    }
}
