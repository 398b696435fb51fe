package dev.millrace.runtime.internal.replay;

import dev.millrace.api.internal.Graph;
import dev.millrace.operators.cut.Logs;
import dev.millrace.operators.cut.Withholding;
import dev.millrace.operators.plan.Plan;
import dev.millrace.operators.plan.ShadowTopics;
import dev.millrace.operators.plan.Shadows;
import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.Cut;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Retryable;
import dev.millrace.protocol.Until;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.Partition;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.Settings;
import dev.millrace.runtime.internal.commit.Parts;
import dev.millrace.runtime.internal.kept.KeptCheckpoint;
import dev.millrace.runtime.internal.kept.LastCheckpoint;
import dev.millrace.runtime.internal.kept.Seed;
import dev.millrace.runtime.internal.upgrade.Edit;
import dev.millrace.runtime.internal.upgrade.Finding;
import dev.millrace.runtime.internal.upgrade.Upgrade;
import dev.millrace.sink.CommitLog;
import dev.millrace.sink.OutputTopics;
import dev.millrace.source.InputState;
import dev.millrace.source.ReadLimits;
import dev.millrace.state.checkpoint.CheckpointReader;
import dev.millrace.state.checkpoint.Manifest;
import dev.millrace.state.store.Marks;
import dev.millrace.state.store.StoreErrors;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Works out one {@link Request}, or refuses it. Changes nothing in Kafka or in any store. */
final class Planner {
    /**
     * What the replay goes on from.
     *
     * @param plant gives an empty store that state
     */
    private record Footing(
            Description.Beginning beginning,
            String words,
            Map<Partition, Long> offsets,
            Withholding withholding,
            Fit fit,
            Runnable plant) {}

    /** @param changes what becomes of stored state, in words */
    private record Fit(List<Edit> edits, List<String> changes) {}

    private final Replay replay;
    private final Environment own;
    private final Settings settings;
    private final Request request;
    private final Cluster cluster;
    private final Optional<CommitRecord> live;
    private final Scope scope;
    private final Plan plan;
    private final Logs logs;

    Planner(Replay replay, Graph graph, Settings settings, Request request, Cluster cluster) {
        this.replay = replay;
        this.settings = settings;
        this.request = request;
        this.cluster = cluster;
        own = replay.environment();
        live = lastCommit(replay.liveName());
        scope = Scope.of(graph, request.layers(), replay.liveName(), live);
        plan = new Plan(Shadows.of(scope.graph(), replay.as()), replay.name());
        logs = new Logs(new Plan(scope.graph(), replay.name()), cluster, this::lastCommit);
    }

    Launch launch() {
        // It would read on, past the offsets at which the promotion must be finished.
        live.filter(commit -> commit.promoting().equals(Optional.of(replay.as())))
                .ifPresent(commit -> commit.requireNoPromotion(replay.liveName()));
        Optional<Description> known = replay.description();
        Optional<Manifest> committed = known.flatMap(any -> new LastCheckpoint(replay.name(), own, cluster)
                .read(commit -> new CheckpointReader(own.store(), commit).manifest()));
        if (committed.isPresent()) {
            return resume(known.orElseThrow(), committed.get());
        }
        Start start = request.start()
                .orElseThrow(
                        () -> new Refusal(("Say where the new replay '%s' starts: --from-offsets, --from-timestamp,"
                                        + " --from-event-time, --from-savepoint or --from-start.")
                                .formatted(replay.as())));
        requireFreeName(known);
        Footing footing = start instanceof Start.Offsets || start instanceof Start.Position ? cold(start) : warm(start);
        Description description = new Description(
                replay.liveName(),
                replay.as(),
                live.map(CommitRecord::chain),
                footing.beginning(),
                request.layers(),
                scope.whole(),
                scope.topics(),
                live.stream()
                        .flatMap(commit -> commit.outputs().stream())
                        .map(CommitRecord.Output::topic)
                        .toList(),
                ending(footing.offsets()));
        return launch(description, footing);
    }

    private Launch resume(Description known, Manifest last) {
        requireSame(known);
        // A shadow with a hole in it would have a promotion delete the live topic's right rows.
        known.requireTopics(scope.topics());
        Map<Partition, Long> offsets = Parts.inputs(last).offsets();
        if (Parts.inputs(last).closing() && request.stop().until() != Until.END) {
            throw new Refusal(("Replay '%s' was run with --until end, which closes its windows for good. Repeat that"
                            + " command, or change --as.")
                    .formatted(replay.as()));
        }
        Description.Ending ending =
                known.ending().asked().equals(request.stop().words()) ? known.ending() : ending(offsets);
        return launch(
                known.resumed(ending),
                new Footing(
                        known.beginning(),
                        "where it left off; it began " + known.beginning().asked(),
                        offsets,
                        Withholding.restore(plan, last),
                        fit(last),
                        () -> {}));
    }

    private Launch launch(Description description, Footing footing) {
        Map<Partition, Long> stops = description.ending().offsets();
        Map<Partition, Long> from = logs.earliest();
        from.putAll(footing.offsets());
        Preview preview = new Preview(
                description,
                footing.words(),
                from,
                stops.isEmpty() ? logs.ends() : stops,
                footing.withholding().describe(),
                cautions(footing));
        ReadLimits limits = new ReadLimits(stops, stops.isEmpty() ? Set.of() : quiet(), request.recordsPerSecond());
        return new Launch(
                replay, scope.graph(), settings.withEdits(footing.fit().edits()), preview, limits, () -> {
                    replay.description()
                            .filter(old -> !old.beginning()
                                    .asked()
                                    .equals(description.beginning().asked()))
                            .ifPresent(old -> clear());
                    description.write(own.store());
                    footing.plant().run();
                });
    }

    /** For a replay that never committed, whose seed must not pass for that of another start. */
    private void clear() {
        try {
            own.store().destroy();
        } catch (IOException e) {
            throw StoreErrors.translate("delete", ".", own.store(), e);
        }
    }

    private Footing cold(Start start) {
        Cut cut = new Beginnings(replay, cluster, plan, logs).cut(start);
        return new Footing(
                new Description.Beginning(Description.Kind.CUT, start.words(), "", Optional.of(cut)),
                "with empty state, " + start.words(),
                cut.offsets(),
                new Withholding(plan, cut),
                new Fit(settings.edits(), List.of()),
                () -> {});
    }

    private Footing warm(Start start) {
        KeptCheckpoint kept = new Beginnings(replay, cluster, plan, logs).checkpoint(start);
        Description.Kind kind = start instanceof Start.Savepoint
                ? Description.Kind.SAVEPOINT
                : start instanceof Start.OwnStart ? Description.Kind.OWN_START : Description.Kind.CHECKPOINT;
        Manifest manifest = new CheckpointReader(kept.files()).manifest();
        InputState inputs = Inheritance.inputs(manifest, scope, plan, logs);
        logs.requireKept(kept.describe(), inputs.offsets());
        Consumer<Map<String, List<byte[]>>> edit = copy -> copy.put(Parts.INPUTS, List.of(inputs.encode()));
        Map<String, List<byte[]>> parts = Seed.parts(kept, manifest, plan);
        edit.accept(parts);
        Fit fit = fit(new Manifest(manifest.chain(), manifest.name(), manifest.base(), manifest.previous(), parts));
        return new Footing(
                new Description.Beginning(kind, start.words(), kept.label(), Optional.empty()),
                "%s, taken at %s".formatted(kept.describe(), Instant.ofEpochMilli(kept.timeMillis())),
                inputs.offsets(),
                Withholding.restore(plan, manifest),
                fit,
                () -> {
                    Baseline.write(kept, own.store());
                    Seed.plant(kept, own, plan, edit);
                });
    }

    /** @throws Refusal unless the plan can take the checkpoint over */
    private Fit fit(Manifest manifest) {
        List<Edit> edits = new ArrayList<>(settings.edits());
        List<Edit> drops = Inheritance.drops(manifest, scope, plan, request.layers());
        edits.addAll(drops);
        Upgrade upgrade = new Upgrade(manifest, plan, edits);
        upgrade.requireFits();
        return new Fit(
                edits,
                upgrade.findings().stream()
                        .filter(finding -> finding.kind() != Finding.Kind.IDLE)
                        .filter(finding ->
                                drops.stream().noneMatch(drop -> drop.subject().equals(finding.subject())))
                        .map(Finding::message)
                        .toList());
    }

    private List<String> cautions(Footing footing) {
        return Stream.of(
                        footing.withholding().unjudged().stream()
                                .map(
                                        "Step '%s' knows nothing of the records before the start, so its results may differ."
                                                ::formatted),
                        footing.fit().changes().stream(),
                        // It may come from the live chain's file, and name the very record that the fix is for.
                        settings.read().skips().ranges().stream()
                                .map(range -> range.flag() + " holds for this replay too."))
                .flatMap(lines -> lines)
                .toList();
    }

    private Description.Ending ending(Map<Partition, Long> position) {
        return new Endings(own, cluster, plan, logs).find(request.stop(), position);
    }

    private void requireSame(Description known) {
        String began = known.beginning().asked();
        if (request.start().filter(start -> !start.words().equals(began)).isPresent()) {
            throw new Refusal(("Replay '%s' exists, and began %s. To resume it, give that or no start. To start"
                            + " elsewhere, change --as or discard it.")
                    .formatted(replay.as(), began));
        }
        if (!known.layers().equals(request.layers())) {
            throw new Refusal("Replay '%s' exists, and runs %s. To run other layers, change --as or discard it."
                    .formatted(
                            replay.as(),
                            known.layers().isEmpty() ? "every layer" : "--layers " + String.join(",", known.layers())));
        }
    }

    /** A first run that was cut short may have left aborted records, but nobody else can have. */
    private void requireFreeName(Optional<Description> known) {
        if (new Marks(own.store()).committedChain().isPresent()) {
            if (known.isPresent() && own.mayHaveCommitted(replay.name(), cluster)) {
                throw Retryable.failure(
                        "The broker has yet to show the first commit of replay '%s'. Repeat the command."
                                .formatted(replay.as()),
                        null);
            }
            throw new Refusal(
                    known.isEmpty()
                            ? "'%s' is the name of a chain, not of a replay. Change --as.".formatted(replay.name())
                            : "Replay '%s' has committed, but the topic '%s' is empty or missing. Check --bootstrap-servers, or discard the replay."
                                    .formatted(replay.as(), CommitLog.topic(replay.name())));
        }
        if (known.isPresent()) {
            return;
        }
        if (lastCommit(replay.name()).isPresent()) {
            throw new Refusal(
                    ("'%s' has commits, but no checkpoints in %s. Check --checkpoint-dir, or change --as. If it"
                                    + " is a replay whose checkpoints are lost, 'discard --as %s' says how to remove it.")
                            .formatted(replay.name(), own.store().location(), replay.as()));
        }
        List<String> topics = new ArrayList<>(shadows(scope.topics()));
        topics.add(CommitLog.topic(replay.name()));
        topics.add(OutputTopics.deadLetterTopic(replay.name()));
        ShadowTopics.requireUnused(cluster, topics);
    }

    /** The partitions whose newest record, by its Kafka timestamp, is older than the idle timeout. */
    private Set<Partition> quiet() {
        long sinceMillis =
                own.clock().epochMillis() - settings.read().idleTimeout().toMillis();
        if (sinceMillis < 0) {
            return Set.of();
        }
        Set<Partition> quiet = new HashSet<>(logs.partitions());
        quiet.removeAll(cluster.offsetsAt(logs.partitions(), sinceMillis).keySet());
        return quiet;
    }

    private List<String> shadows(List<String> topics) {
        return topics.stream().map(topic -> Shadows.topic(topic, replay.as())).toList();
    }

    private Optional<CommitRecord> lastCommit(String chain) {
        return own.peekCommit(chain, cluster);
    }
}
