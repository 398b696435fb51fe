package dev.millrace.runtime.internal;

import dev.millrace.protocol.log.Partition;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Hears what a run is doing. Called on the engine's threads, so it must be quick. */
public interface Observer {
    /** An attempt has recovered and begins to process. Checkpoint 0 is the start of a new name. */
    default void resumed(long checkpoint) {}

    /** The name has made its first commit, and something else has written to these outputs before. */
    default void foundRows(List<String> topics) {}

    /**
     * Told just before {@link #committed}.
     *
     * @param offsets the next to read
     * @param withheld by step, the rows that were incomplete because the name began part way through its input
     */
    default void reached(Map<Partition, Long> offsets, Map<String, Long> withheld) {}

    default void committed(Progress progress) {}

    /** How long a checkpoint took, from the request for its barrier until its commit. */
    default void checkpointed(Duration took) {}

    /** An attempt failed, and another follows after the delay. */
    default void retrying(String cause, Duration delay) {}

    /**
     * What this process has committed so far.
     *
     * @param written by output topic
     * @param deadLetters by reason
     * @param offsetsLeft how far a bounded run is from its end, which counts markers and gaps too; empty if unbounded
     */
    record Progress(
            long checkpoint,
            long read,
            Map<String, Long> written,
            Map<String, Long> deadLetters,
            OptionalLong offsetsLeft) {}
}
