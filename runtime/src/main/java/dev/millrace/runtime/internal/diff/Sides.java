package dev.millrace.runtime.internal.diff;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.Step;
import dev.millrace.api.internal.TopicSpec;
import dev.millrace.operators.plan.Plan;
import dev.millrace.operators.plan.Shadows;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.runtime.internal.commit.Parts;
import dev.millrace.runtime.internal.replay.Description;
import dev.millrace.runtime.internal.replay.Replay;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A replay and its live chain, each at one commit. */
public final class Sides {
    private final Replay replay;
    private final Cluster cluster;
    private final Standing live;
    private final Standing replayed;
    private final Map<String, Ancestry> ancestries;
    private final Outsets outsets;

    /** The plan is the replay's. A step that only the live chain has may hold back rows of any topic. */
    private final boolean liveHasOtherSteps;

    /** @param plan what the replay runs, with the live names of its topics */
    public Sides(Replay replay, Plan plan, Cluster cluster, Standing live, Standing replayed) {
        this.replay = replay;
        this.cluster = cluster;
        this.live = live;
        this.replayed = replayed;
        ancestries = Ancestry.of(plan);
        Description description = replay.requireDescription();
        outsets = new Outsets(replay, description, plan, live, replayed, cluster);
        Set<String> own = plan.statefulSteps().stream().map(Step::label).collect(Collectors.toSet());
        liveHasOtherSteps = description.whole()
                && Parts.layout(live.manifest()).steps().stream().anyMatch(step -> !own.contains(step.label()));
    }

    /** @throws Refusal unless the plan writes the topics that the replay was made for */
    public static void requireSameTopics(Description description, Plan plan) {
        description.requireTopics(specs(plan).stream().map(TopicSpec::name).toList());
    }

    /** One for each topic, in the order of their names. */
    public static List<TopicSpec> specs(Plan plan) {
        Map<String, TopicSpec> byName = new TreeMap<>();
        plan.outputs().forEach(topic -> byName.putIfAbsent(topic.name(), topic));
        return List.copyOf(byName.values());
    }

    /** @throws Refusal if the shadow topic is not the one that the replay wrote */
    public static Cluster.TopicInfo shadow(String topic, Replay replay, Standing replayed, Cluster cluster) {
        String name = Shadows.topic(topic, replay.as());
        return Optional.ofNullable(cluster.describe(List.of(name)).get(name))
                .filter(found ->
                        Standing.find(replayed.commit().outputs(), found).isPresent())
                .orElseThrow(() -> new Refusal(
                        "The topic '%s' was deleted since replay '%s' wrote it. Discard the replay, and replay again."
                                .formatted(name, replay.as())));
    }

    public TopicPair pair(TopicSpec topic, Spill spill) {
        Ancestry ancestry = requireNonNull(ancestries.get(topic.name()));
        Cluster.TopicInfo shadow = shadow(topic.name(), replay, replayed, cluster);
        TopicPair.Side theirs = new TopicPair.Side(
                Scan.of(cluster, Map.of(), replayed.ends(shadow)), Frontier.of(replayed, shadow, ancestry, live));
        Cluster.TopicInfo original = cluster.describe(List.of(topic.name())).get(topic.name());
        Outset outset = original == null
                ? new Outset(Map.of(), EventTime.BEGINNING, Map.of(), time -> false, EventTime.BEGINNING)
                : outsets.of(original, ancestry);
        // An upsert topic's earlier rows still count, until they are replaced.
        TopicPair.Side ours = original == null
                ? new TopicPair.Side(Scan.of(cluster, Map.of(), Map.of()), Frontier.NOWHERE)
                : new TopicPair.Side(
                        Scan.of(cluster, topic.upsert() ? Map.of() : outset.offsets(), live.ends(original)),
                        Frontier.of(live, original, liveHasOtherSteps ? ancestry.asStateful() : ancestry, replayed));
        boolean nested = live.includes(replayed, ancestry.inputs()) || replayed.includes(live, ancestry.inputs());
        return new TopicPair(ours, theirs, outset, ancestry, nested, replay.environment(), new Matching(spill));
    }
}
