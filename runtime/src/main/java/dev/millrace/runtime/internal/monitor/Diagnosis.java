package dev.millrace.runtime.internal.monitor;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.millrace.runtime.internal.monitor.Status.Condition;
import dev.millrace.runtime.internal.monitor.Status.PartitionStatus;
import dev.millrace.runtime.internal.monitor.Status.StageStatus;
import dev.millrace.runtime.internal.monitor.Status.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Answers "why is there no output?" with the first cause that applies.
 *
 * @param uncommittedSinceMillis the last time at which there was no lag, or a commit
 * @param commitsDue how long a chain with input may go without a commit
 */
record Diagnosis(
        long nowMillis,
        List<PartitionStatus> partitions,
        List<StageStatus> stages,
        Period period,
        long uncommittedSinceMillis,
        Duration commitsDue) {

    /** How long something must stand still to be worth a word. */
    private static final long STILL_MILLIS = 10_000;

    private static final String BEHIND_A_TRANSACTION =
            "The records behind the transaction become readable when it is committed, or aborted by its timeout.";

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    static Verdict starting() {
        return new Verdict(
                Condition.STARTING, "The chain is starting: it is connecting to Kafka and restoring its state.", "");
    }

    static Verdict ending() {
        return new Verdict(Condition.ENDING, "The run is ending.", "");
    }

    static Verdict retrying(long sinceMillis, String problem) {
        return new Verdict(
                Condition.RETRYING,
                "The chain has been failing and retrying since " + time(sinceMillis) + ".",
                problem);
    }

    static Verdict noKafka(long sinceMillis) {
        return new Verdict(
                Condition.NO_KAFKA,
                "Kafka has not answered since " + time(sinceMillis) + ".",
                "The chain waits, and goes on from its last commit when the brokers are back.");
    }

    /** For a chain that is running and in touch with Kafka. */
    Verdict verdict() {
        Optional<PartitionStatus> holder = partitions.stream()
                .filter(each -> each.heldSinceMillis() != null && isStill(each.heldSinceMillis()))
                // Of several that tie, one whose siblings have moved on is the likelier culprit.
                .min(comparing(this::isTopicStill).thenComparing(each -> requireNonNull(each.heldSinceMillis())));
        return loading()
                .or(this::stalled)
                .or(() -> holder.filter(this::isSilent).map(this::silent))
                .or(this::backpressure)
                .or(this::openTransaction)
                .or(() -> holder.map(Diagnosis::notAdvancing))
                .orElseGet(this::flow);
    }

    private Optional<Verdict> loading() {
        return stages.stream()
                .filter(stage -> stage.share(Activity.AWAITING_TABLE) > Stages.HELD_UP)
                .findFirst()
                .map(stage -> new Verdict(
                        Condition.LOADING, "Step " + stage.name() + " is loading its table, and its facts wait.", ""));
    }

    private Verdict silent(PartitionStatus holder) {
        if (holder.writer() != null) {
            return held(
                    Condition.HELD_BACK,
                    holder,
                    "chain " + holder.writer() + " has committed no later watermark",
                    "Look at that chain's status.");
        }
        if (holder.hidden() > 0) {
            return held(Condition.HELD_BACK, holder, "its writer has a transaction open", BEHIND_A_TRANSACTION);
        }
        if (isTopicStill(holder)) {
            return held(
                    partitions.stream().allMatch(this::isSilent) ? Condition.NO_INPUT : Condition.HELD_BACK,
                    holder,
                    "the whole topic is silent",
                    "Windows stay open until more comes, unless the source has heartbeats or advanceWhenQuiet.");
        }
        return held(
                Condition.HELD_BACK,
                holder,
                holder.offset() == 0 ? "it is empty" : "it is silent",
                "Windows stay open until it gets a record, or has been quiet for --idle-timeout.");
    }

    private static Verdict notAdvancing(PartitionStatus holder) {
        return held(
                Condition.HELD_BACK,
                holder,
                "no later event time has been read from it",
                "Check its writer's clock, and the dead letters.");
    }

    private static Verdict held(Condition condition, PartitionStatus holder, String cause, String advice) {
        String since = time(requireNonNull(holder.heldSinceMillis()));
        return new Verdict(
                condition,
                "Partition %d of topic %s has held back event time since %s, because %s."
                        .formatted(holder.partition(), holder.topic(), since, cause),
                holder.watermarkMillis() == null
                        ? advice
                        : "Its watermark stands at %s. %s".formatted(time(holder.watermarkMillis()), advice));
    }

    private Optional<Verdict> backpressure() {
        if (stages.stream().anyMatch(stage -> stage.share(Activity.BLOCKED_BY_OUTPUT) > Stages.HELD_UP)) {
            return Optional.of(new Verdict(
                    Condition.BACKPRESSURED,
                    "Backpressure starts at the output: writing and committing cannot keep up with the steps.",
                    "Look at the commit times, the brokers and the checkpoint store."));
        }
        return stages.stream().filter(StageStatus::bottleneck).findFirst().map(Diagnosis::backpressureAt);
    }

    private static Verdict backpressureAt(StageStatus stage) {
        String start = "Backpressure starts at " + name(stage);
        if (stage.share(Activity.AWAITING_ANSWERS) > Stages.HELD_UP) {
            return new Verdict(
                    Condition.BACKPRESSURED,
                    start + ", which is waiting for the system that it asks.",
                    "Raise the lookup's capacity, or give it a cache.");
        }
        return new Verdict(
                Condition.BACKPRESSURED,
                "%s, which with the steps fused to it is busy %d%% of the time."
                        .formatted(start, Math.round(100 * stage.share(Activity.BUSY))),
                stage.skew() >= 1.5
                        ? "One task gets far more than its share of the records, so more workers may not help."
                        : "Raise --parallelism if there are cores to spare, or make those steps cheaper.");
    }

    private Optional<Verdict> stalled() {
        if (nowMillis - uncommittedSinceMillis < commitsDue.toMillis()) {
            return Optional.empty();
        }
        return Optional.of(new Verdict(
                Condition.STALLED,
                "Input has been waiting since " + time(uncommittedSinceMillis)
                        + ", and no checkpoint has been committed.",
                stages.stream()
                        .filter(StageStatus::bottleneck)
                        .map(stage -> "The time goes into " + name(stage) + ". A thread dump shows where.")
                        .findFirst()
                        .orElse("Look at the checkpoint store, the brokers of the output topics, and a thread dump.")));
    }

    private static String name(StageStatus stage) {
        return stage.source() == null ? "step " + stage.name() : "the reader of topic " + stage.source();
    }

    private Optional<Verdict> openTransaction() {
        return partitions.stream()
                .filter(each -> each.hidden() > 0 && isSilent(each))
                .findFirst()
                .map(each -> new Verdict(
                        Condition.HELD_BACK,
                        "Partition %d of topic %s has given nothing since %s, because its writer has a transaction open."
                                .formatted(each.partition(), each.topic(), time(each.movedAtMillis())),
                        BEHIND_A_TRANSACTION));
    }

    private Verdict flow() {
        if (period.growth(Sample::written) > 0) {
            return new Verdict(Condition.HEALTHY, "Output is flowing, and nothing holds it back.", "");
        }
        if (period.growth(Sample::read) > 0) {
            return new Verdict(
                    Condition.READING,
                    "Records are being read, but they are filtered, become dead letters, or go into windows and joins"
                            + " that are not yet due.",
                    "The books below say which.");
        }
        long movedMillis = partitions.stream()
                .mapToLong(PartitionStatus::movedAtMillis)
                .max()
                .orElse(nowMillis);
        return new Verdict(Condition.NO_INPUT, "No input has arrived since " + time(movedMillis) + ".", "");
    }

    private boolean isSilent(PartitionStatus partition) {
        return partition.lag() == 0 && isStill(partition.movedAtMillis());
    }

    private boolean isTopicStill(PartitionStatus one) {
        return partitions.stream()
                .filter(each -> each.topic().equals(one.topic()))
                .allMatch(this::isSilent);
    }

    private boolean isStill(long sinceMillis) {
        return nowMillis - sinceMillis >= STILL_MILLIS;
    }

    private static String time(long millis) {
        return TIME.format(Instant.ofEpochMilli(millis));
    }
}
