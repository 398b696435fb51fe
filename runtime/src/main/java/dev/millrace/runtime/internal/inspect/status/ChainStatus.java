package dev.millrace.runtime.internal.inspect.status;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a chain stands, as {@code status --json} prints it. Times are as {@code Plain.time} writes them.
 *
 * @param lag of all inputs
 * @param holds none once the chain has finished, or if nothing in it waits for event time
 * @param replays the names of those in the checkpoint directory
 * @param problems each a sentence
 */
public record ChainStatus(
        String name,
        Commit commit,
        long lag,
        List<Input> inputs,
        List<StepTime> steps,
        List<Output> outputs,
        List<Hold> holds,
        List<String> replays,
        List<String> problems) {

    /**
     * @param overdue whether a running chain would have committed again by now
     * @param promoting the replay whose promotion has begun and not ended
     */
    public record Commit(
            long number,
            String checkpoint,
            String time,
            long ageMillis,
            boolean finished,
            boolean overdue,
            @Nullable String promoting) {}

    /**
     * @param offset the next to be read; null for a partition that the chain has yet to find
     * @param end the last stable offset; null if the partition is gone
     * @param lag in offsets, of which transaction markers and aborted records take some
     * @param uncommitted offsets behind a writer's open transaction
     * @param stopOffset where a bounded run ends
     * @param watermark null if the checkpoint cannot be read
     * @param lastRead when the offset last changed, or else when the chain first watched the partition
     */
    public record Input(
            String topic,
            int partition,
            @Nullable Long offset,
            @Nullable Long end,
            long lag,
            long uncommitted,
            @Nullable Long stopOffset,
            @Nullable String watermark,
            @Nullable String lastRead) {}

    /**
     * @param watermark the lowest of the step's tasks
     * @param waitingRecords those that it holds whole until they are due
     */
    public record StepTime(String step, String watermark, long waitingRecords) {}

    public record Output(String topic, String watermark, List<Long> endOffsets) {}

    /**
     * The partition for which some steps wait.
     *
     * @param waiting labels of steps, and names of topics whose watermark other chains follow
     * @param since when the partition was last read, or for a silent topic any of its partitions
     * @param cause {@code backlog}, {@code open-transaction}, {@code upstream}, {@code empty-partition},
     *     {@code silent-partition}, {@code silent-topic}, {@code no-heartbeats}, {@code clock} or {@code slowest}
     */
    public record Hold(
            List<String> waiting,
            String topic,
            int partition,
            String watermark,
            @Nullable String since,
            String cause,
            String explanation) {}
}
