package dev.millrace.runtime.internal.diff;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.Graph;
import dev.millrace.api.internal.TopicSpec;
import dev.millrace.operators.plan.Plan;
import dev.millrace.operators.plan.Shadows;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.runtime.internal.print.Plain;
import dev.millrace.runtime.internal.replay.Description;
import dev.millrace.runtime.internal.replay.Replay;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Compares a replay's topics with the live ones. Either chain may be running, and either may be ahead: a row counts only
 * if it follows the replay's start and both have come to it.
 */
public final class ReplayDiff {
    private final Replay replay;
    private final Cluster cluster;
    private final Spill spill;
    private final int samples;

    /** @param samples how many rows of each kind to show for a topic */
    public ReplayDiff(Replay replay, Cluster cluster, Spill spill, int samples) {
        this.replay = replay;
        this.cluster = cluster;
        this.spill = spill;
        this.samples = samples;
    }

    /**
     * @param graph the layers that the replay runs, or more
     * @param only live names; empty for all
     */
    public List<Difference> compare(Graph graph, Collection<String> only) {
        Description description = replay.requireDescription();
        for (String topic : only) {
            if (!description.topics().contains(topic)) {
                throw new Refusal("Replay '%s' does not recompute topic '%s'. Its topics are: %s."
                        .formatted(replay.as(), topic, String.join(", ", description.topics())));
            }
        }
        Standing replayed = Standing.last(replay.name(), replay.environment(), cluster)
                .orElseThrow(
                        () -> new Refusal("Replay '%s' has committed nothing yet. Run it, or check --bootstrap-servers."
                                .formatted(replay.as())));
        Standing live = Standing.last(replay.liveName(), replay.liveEnvironment(), cluster)
                .orElseThrow(
                        () -> new Refusal(("Chain '%s' has never committed, so it has no rows to compare. For topics"
                                        + " that something else writes, use --topic and --with.")
                                .formatted(replay.liveName())));
        Plan plan = new Plan(replay.scope(graph, live.commit()), replay.name());
        Sides.requireSameTopics(description, plan);
        Sides sides = new Sides(replay, plan, cluster, live, replayed);
        return Sides.specs(plan).stream()
                .filter(topic -> only.isEmpty() || only.contains(topic.name()))
                .map(topic -> compare(topic, sides.pair(topic, spill), plan))
                .toList();
    }

    private Difference compare(TopicSpec topic, TopicPair pair, Plan plan) {
        Findings findings = new Findings(plan.format(topic), samples);
        LongAdder unreached = new LongAdder();
        if (topic.upsert()) {
            pair.eachKey((live, earlier, replayed) -> {
                judgeKey(pair, live, replayed, findings);
                if (replayed == null && isUnreached(pair, requireNonNull(live))) {
                    unreached.increment();
                }
            });
        } else {
            pair.eachRowInRange((live, replayed) -> judgeRow(pair, live, replayed, findings));
        }
        String shadow = Shadows.topic(topic.name(), replay.as());
        List<String> notes = new ArrayList<>();
        if (unreached.sum() > 0) {
            notes.add(("The replay has not come to %s of the keys in '%s', which were not compared. Any that it still"
                            + " lacks on the same input, as with a larger disorder bound, 'promote' deletes until they are due.")
                    .formatted(Plain.number(unreached.sum()), topic.name()));
        }
        if (pair.isLiveTruncated()) {
            notes.add("Retention has deleted rows of '%s', whose counterparts may count as added."
                    .formatted(topic.name()));
        }
        if (pair.isShadowTruncated()) {
            notes.add("Retention has deleted rows of '%s', which may count as missing.".formatted(shadow));
        }
        if (!topic.upsert() && isCompacted(shadow)) {
            notes.add("The topic '%s' is compacted, so rows that were replaced may count as added or missing."
                    .formatted(topic.name()));
        }
        if (findings.hasDifference()) {
            TimingSteps.note(plan.steps(), topic.name()).ifPresent(notes::add);
        }
        return findings.conclude(topic.name(), shadow, topic.upsert(), notes);
    }

    private static boolean isUnreached(TopicPair pair, Written live) {
        return live.isFinal()
                && !live.isTombstone()
                && pair.coversKey(live)
                && !pair.replayed().hasPassed(live);
    }

    /** A shadow is made in its live topic's image. */
    private boolean isCompacted(String shadow) {
        return requireNonNull(cluster.settings(List.of(shadow)).get(shadow)).compacts();
    }

    private static void judgeRow(
            TopicPair pair, @Nullable Written live, @Nullable Written replayed, Findings findings) {
        if (replayed == null) {
            if (pair.covers(requireNonNull(live)) && pair.isSettled(live)) {
                findings.differ(live, null);
            } else if (pair.covers(live) && pair.replayed().hasRead(live)) {
                findings.pending(Delay.WATERMARK);
            }
        } else if (live != null && Written.BY_CONTENT.compare(live, replayed) == 0) {
            findings.same();
        } else if (pair.isSettled(replayed) && (live == null || pair.isSettled(live))) {
            findings.differ(live, replayed);
        } else if (live != null && pair.contradict(live, replayed)) {
            findings.differ(live, replayed);
        } else {
            findings.pending(delay(pair, replayed));
        }
    }

    private static Delay delay(TopicPair pair, Written replayed) {
        return pair.live().isBefore(replayed) ? Delay.UNREAD : Delay.WATERMARK;
    }

    /** Early rows and tombstones depend on timing, so a key is judged by a final row, of either side. */
    private static void judgeKey(
            TopicPair pair, @Nullable Written live, @Nullable Written replayed, Findings findings) {
        if (replayed != null && replayed.isFinal()) {
            if (live != null && live.isFinal() && Written.sameValue(live, replayed)) {
                findings.same();
            } else if (!pair.isSettled(replayed)) {
                findings.pending(delay(pair, replayed));
            } else {
                findings.differ(live, replayed);
            }
        } else if (live != null && live.isFinal() && pair.coversKey(live) && pair.isSettled(live)) {
            findings.differ(live, replayed);
        } else if (replayed != null && !replayed.isTombstone()) {
            findings.pending(Delay.EARLY);
        }
    }
}
