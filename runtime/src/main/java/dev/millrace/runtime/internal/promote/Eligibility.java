package dev.millrace.runtime.internal.promote;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.TopicSpec;
import dev.millrace.operators.cut.Withholding;
import dev.millrace.operators.plan.Plan;
import dev.millrace.operators.plan.Shadows;
import dev.millrace.operators.stage.UpsertKeys;
import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.Cut;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.Partition;
import dev.millrace.runtime.internal.commit.Parts;
import dev.millrace.runtime.internal.diff.Sides;
import dev.millrace.runtime.internal.diff.Standing;
import dev.millrace.runtime.internal.replay.Description;
import dev.millrace.runtime.internal.replay.Replay;
import dev.millrace.sink.OutputTopics;
import dev.millrace.source.InputState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Which replays can become the live chain. It changes nothing. */
final class Eligibility {
    private final Replay replay;
    private final Plan plan;
    private final Cluster cluster;

    Eligibility(Replay replay, Plan plan, Cluster cluster) {
        this.replay = replay;
        this.plan = plan;
        this.cluster = cluster;
    }

    static void require(Description description) {
        if (!description.whole()) {
            throw refusal(
                    description.as(),
                    "it runs only some layers, so it lacks the others' state. Replay the whole chain");
        }
        if (description.beginning().kind() == Description.Kind.CUT) {
            throw refusal(
                    description.as(),
                    ("it began with empty state (%s), so it lacks what the live chain had seen by then. Replay with"
                                    + " --from-event-time, --from-savepoint or --from-start")
                            .formatted(description.beginning().asked()));
        }
    }

    /** @throws Refusal unless the live chain could go on from the replay's state */
    void require(Standing live, Standing replayed) {
        Description description = replay.requireDescription();
        Sides.requireSameTopics(description, plan);
        if (!description.liveChain().equals(Optional.of(live.commit().chain()))) {
            throw refusal(
                    replay.as(),
                    "chain '%s' has been started afresh since the replay began. Replay again"
                            .formatted(replay.liveName()));
        }
        live.commit()
                .promoting()
                .filter(other -> !other.equals(replay.as()))
                .ifPresent(other -> live.commit().requireNoPromotion(replay.liveName()));
        if (replayed.inputs().closing()) {
            throw refusal(
                    replay.as(), "it was run with --until end, which closed its windows for good. Replay without that");
        }
        if (live.inputs().closing()) {
            throw refusal(
                    replay.as(),
                    "chain '%s' was run with --until end, and is closed for good".formatted(replay.liveName()));
        }
        for (InputState.TopicState input : live.inputs().topics()) {
            if (replayed.inputs().topics().stream()
                    .noneMatch(
                            its -> its.name().equals(input.name()) && its.id().equals(input.id()))) {
                throw refusal(
                        replay.as(), "it does not read topic '%s' as the live chain does".formatted(input.name()));
            }
        }
        for (CommitRecord.Output output : live.commit().outputs()) {
            if (!description.liveTopics().contains(output.topic())
                    && !description.topics().contains(output.topic())) {
                throw refusal(
                        replay.as(),
                        ("chain '%s' has been upgraded to write topic '%s' since the replay began, and would lose the"
                                        + " state behind that. Replay again, with a jar that has both changes")
                                .formatted(replay.liveName(), output.topic()));
            }
        }
        requireNoLaterCut(live, replayed);
        plan.outputs().forEach(topic -> requireWholeShadow(topic, replayed));
        OutputTopics.requireIntact(cluster, plan.outputs(), live.commit());
        var unused = new UpsertKeys(plan.writes())
                .restore(upsertKeys(replayed), cluster)
                .verify();
    }

    /** A savepoint can descend from a reset that has since been undone. What it withholds would be deleted. */
    private void requireNoLaterCut(Standing live, Standing replayed) {
        Map<Partition, Long> began =
                Withholding.cut(live.manifest()).map(Cut::offsets).orElse(Map.of());
        for (Cut.Entry entry :
                Withholding.cut(replayed.manifest()).map(Cut::entries).orElse(List.of())) {
            if (entry.horizon() != EventTime.BEGINNING && entry.offset() > began.getOrDefault(entry.partition(), 0L)) {
                throw refusal(
                        replay.as(),
                        ("its state began empty at offset %d of %s, and the live chain's goes further back. Replay from"
                                        + " another checkpoint or savepoint")
                                .formatted(entry.offset(), entry.partition()));
            }
        }
    }

    /** A row that the shadow has lost would be deleted from the live topic. */
    private void requireWholeShadow(TopicSpec topic, Standing replayed) {
        Cluster.TopicInfo shadow = Sides.shadow(topic.name(), replay, replayed, cluster);
        if (topic.upsert()
                && requireNonNull(cluster.settings(List.of(shadow.name())).get(shadow.name()))
                        .deletes()
                && cluster.offsets(shadow.partitions(), Cluster.Bound.EARLIEST).values().stream()
                        .anyMatch(earliest -> earliest > 0)) {
            throw refusal(
                    replay.as(), "retention has deleted rows of topic '%s'. Replay again".formatted(shadow.name()));
        }
    }

    /** The replay's samples of its keys, as samples of the live topics. */
    List<byte[]> upsertKeys(Standing replayed) {
        Map<String, Cluster.TopicInfo> targets = new HashMap<>();
        cluster.describe(Sides.specs(plan).stream().map(TopicSpec::name).toList())
                .forEach((name, topic) -> targets.put(Shadows.topic(name, replay.as()), topic));
        return UpsertKeys.moved(replayed.manifest().part(Parts.UPSERT_KEYS), targets);
    }

    /** Where the replay has read further than the live chain, and the ways on. An input that is new to it does not count. */
    Optional<String> lead(Standing live, Standing replayed) {
        Map<Partition, Long> limits = live.inputs().offsets();
        Set<String> shared = limits.keySet().stream().map(Partition::topic).collect(Collectors.toSet());
        for (var read : new TreeMap<>(replayed.inputs().offsets()).entrySet()) {
            Partition partition = read.getKey();
            long limit = limits.getOrDefault(partition, 0L);
            if (shared.contains(partition.topic()) && read.getValue() > limit) {
                return Optional.of(
                        ("it has read %s up to offset %d, and the live chain only up to %d. Let the live chain"
                                        + " run past that, and repeat the command. If it is to stay down, discard the replay and"
                                        + " make it again with --until-offsets %s")
                                .formatted(partition, read.getValue(), limit, asFlagValue(limits)));
            }
        }
        return Optional.empty();
    }

    Refusal ahead(String lead) {
        return refusal(replay.as(), lead);
    }

    private static String asFlagValue(Map<Partition, Long> offsets) {
        return new TreeMap<>(offsets)
                .entrySet().stream()
                        .map(at -> at.getKey().topic() + ":" + at.getKey().index() + "=" + at.getValue())
                        .collect(Collectors.joining(","));
    }

    /** @throws Refusal unless the replay has read exactly what the live chain has */
    void requireLevel(Standing live, Standing replayed) {
        lead(live, replayed).ifPresent(lead -> {
            throw ahead(lead);
        });
        Map<Partition, Long> reached = replayed.inputs().offsets();
        live.inputs().offsets().forEach((partition, offset) -> {
            if (reached.getOrDefault(partition, 0L) < offset) {
                throw refusal(replay.as(), "it stopped short of offset %d of %s".formatted(offset, partition));
            }
        });
    }

    void requireNoRepeat(Effect effect) {
        if (effect.repeated() > 0) {
            throw refusal(
                    replay.as(),
                    ("the append-only topic '%s' has %d rows that the replay has not come to, since its event time is"
                                    + " behind the live chain's or one of its steps still holds them. They may be written"
                                    + " a second time. To go on all the same, add --accept-repeats")
                            .formatted(effect.topic(), effect.repeated()));
        }
    }

    static Refusal refusal(String as, String reason) {
        return new Refusal("Replay '%s' cannot be promoted: %s.".formatted(as, reason));
    }
}
