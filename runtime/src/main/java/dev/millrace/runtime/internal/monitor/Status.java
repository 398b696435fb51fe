package dev.millrace.runtime.internal.monitor;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A chain at one moment, for the metrics and the page. It holds names, numbers and the engine's own sentences, and no
 * payload. Counts are of what this process has committed; rates and shares are of the last ten seconds, committed or not.
 * A time that is null is not known.
 */
public record Status(
        String chain,
        long nowMillis,
        long startedMillis,
        boolean ready,
        Verdict verdict,
        List<LayerStatus> layers,
        List<StageStatus> stages,
        List<PartitionStatus> partitions,
        Commits commits,
        List<DeadLetters> deadLetters,
        List<Problem> problems,
        Map<String, Long> counters,
        List<Point> history) {

    public enum Condition {
        STARTING,
        ENDING,
        RETRYING,
        NO_KAFKA,
        LOADING,
        HELD_BACK,
        BACKPRESSURED,
        STALLED,
        NO_INPUT,
        READING,
        HEALTHY
    }

    /**
     * @param sentence answers "why is there no output?"
     * @param advice empty if there is nothing to do
     */
    public record Verdict(Condition condition, String sentence, String advice) {}

    /** @param source the topic, if it stands for the reader of one */
    public record LayerStatus(
            String name,
            @Nullable String source,
            List<String> fedBy,
            Ledger books,
            double inRate,
            double outRate,
            List<StepStatus> steps) {}

    /**
     * @param writes the topic, for a step that writes one
     * @param deadLetters by reason
     */
    public record StepStatus(
            String name,
            List<String> stages,
            @Nullable String writes,
            Ledger books,
            long late,
            Map<String, Long> deadLetters) {}

    /**
     * A head, with the stateless steps that are fused to it. Shares are those of the task that has the highest.
     *
     * @param source the topic, if the head reads one
     * @param skew what the busiest task received over the mean; 1 if none received anything
     * @param bottleneck whether backpressure starts here
     */
    public record StageStatus(
            String name,
            String layer,
            @Nullable String source,
            Map<Activity, Double> shares,
            double skew,
            @Nullable Long watermarkMillis,
            @Nullable Long stateEntries,
            @Nullable Long stateBytes,
            boolean bottleneck,
            List<Map<Activity, Double>> secondsByTask) {

        double share(Activity activity) {
            return shares.getOrDefault(activity, 0.0);
        }
    }

    /**
     * @param lag offsets from the committed one to the last stable one
     * @param unread offsets that are not yet processed
     * @param hidden offsets behind a writer's open transaction
     * @param heldSinceMillis since when the time of its stateful steps has not moved, if it is what they wait for
     * @param writer the chain whose commits move its watermark, if any
     */
    public record PartitionStatus(
            String topic,
            int partition,
            long offset,
            long lag,
            long unread,
            long hidden,
            @Nullable Long watermarkMillis,
            boolean idle,
            long movedAtMillis,
            @Nullable Long heldSinceMillis,
            @Nullable String writer) {}

    /**
     * @param lastMillis when the last commit was made, or else when the process began
     * @param restarts by cause
     */
    public record Commits(
            @Nullable Long checkpoint,
            long lastMillis,
            @Nullable Long storedBytes,
            Map<String, Long> restarts) {}

    /** @param place the topic, partition and offset of a recent one */
    public record DeadLetters(
            String step,
            String reason,
            long count,
            long lastMillis,
            @Nullable String place) {}

    /** A failure that was retried, {@code count} times in a row. */
    public record Problem(String text, long count, long lastMillis) {}

    /** @param checkpointMillis the longest since the point before, if any was committed */
    public record Point(
            long atMillis,
            double readRate,
            double writeRate,
            long lag,
            @Nullable Double checkpointMillis) {}
}
