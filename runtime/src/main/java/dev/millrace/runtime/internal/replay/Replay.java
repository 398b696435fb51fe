package dev.millrace.runtime.internal.replay;

import dev.millrace.api.internal.Graph;
import dev.millrace.operators.plan.Shadows;
import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.From;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Until;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.Partition;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.Observer;
import dev.millrace.runtime.internal.Settings;
import dev.millrace.runtime.internal.Supervisor;
import dev.millrace.runtime.internal.kept.Seed;
import dev.millrace.source.ReadLimits;
import dev.millrace.source.ReadSettings;
import dev.millrace.state.backends.StateSettings;
import dev.millrace.state.store.Store;
import dev.millrace.state.store.StoreErrors;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One replay of a live chain, whether or not it exists yet. It runs as the chain {@code NAME.REPLAY}. */
public final class Replay {
    private final Environment live;
    private final String liveName;
    private final String as;
    private final Environment own;

    /**
     * @param live the live chain's
     * @throws Refusal if {@code as} cannot name a replay
     */
    public Replay(Environment live, String liveName, String as) {
        this.live = live;
        this.liveName = liveName;
        this.as = as;
        Shadows.requireName(liveName, as);
        own = new Environment(
                live.clock(),
                live.threads(),
                live.kafka(),
                live.store().parent().child(name()),
                live.ids());
    }

    /** The name under which it runs and commits. */
    public String name() {
        return liveName + "." + as;
    }

    public String liveName() {
        return liveName;
    }

    public String as() {
        return as;
    }

    public Environment liveEnvironment() {
        return live;
    }

    /** The live chain's, with the replay's own store. */
    public Environment environment() {
        return own;
    }

    /**
     * Empty if there is no such replay.
     *
     * @throws Refusal if another chain's replay has the same full name, as {@code a.b} and {@code c} have with {@code a}
     *     and {@code b.c}
     */
    public Optional<Description> description() {
        Optional<Description> found = Description.read(own.store());
        found.filter(other -> !other.name().equals(liveName)).ifPresent(other -> {
            throw new Refusal("'%s' is replay '%s' of chain '%s'. Check --name and --as."
                    .formatted(name(), other.as(), other.name()));
        });
        return found;
    }

    /** @throws Refusal if there is no such replay, with the names of those that there are */
    public Description requireDescription() {
        return description().orElseThrow(() -> {
            List<String> others = Replays.names(liveName, live.store());
            return new Refusal("Chain '%s' has no replay '%s' in %s. %s"
                    .formatted(
                            liveName,
                            as,
                            own.store().location(),
                            others.isEmpty()
                                    ? "Check --name, --as and --checkpoint-dir."
                                    : "Its replays are: %s.".formatted(String.join(", ", others))));
        });
    }

    /**
     * Works out a command, which starts the replay or resumes it. Changes nothing.
     *
     * @param graph the live chain's, or some layers of it
     * @param settings the live chain's
     */
    public Launch plan(Graph graph, Settings settings, Request request) {
        Description.read(live.store()).ifPresent(other -> {
            throw new Refusal(
                    "--name is '%s', which is a replay. Name the live chain, '%s'.".formatted(liveName, other.name()));
        });
        try (Cluster cluster = live.kafka().cluster()) {
            cluster.awaitReachable(settings.connectTimeout());
            return new Planner(this, graph, settings, request, cluster).launch();
        }
    }

    /** @throws Refusal if this is a replay's store, whose state must never write the live topics by accident */
    public static void requireChain(Store store) {
        Description.read(store).ifPresent(replay -> {
            throw new Refusal("'%1$s.%2$s' is a replay. Resume it with: replay --name %1$s --as %2$s"
                    .formatted(replay.name(), replay.as()));
        });
        try {
            if (store.children().stream().anyMatch(child -> child.matches("run-[0-9]+"))) {
                throw new Refusal(
                        ("%s holds the checkpoints of a Flink job, which the local engine cannot take over. Replay"
                                        + " the input into new topics, or use another --name.")
                                .formatted(store.location()));
            }
        } catch (IOException e) {
            throw StoreErrors.translate("list", ".", store, e);
        }
    }

    /**
     * Runs an existing replay to exactly these offsets, and leaves open the windows that are open there. A partition that
     * is at or past its offset, or has none, stays where it is.
     *
     * @param idle partitions that hold back no other once they are read to their end
     * @param graph the live chain's
     * @param settings the live chain's
     */
    public Supervisor upTo(
            Map<Partition, Long> offsets, Set<Partition> idle, Graph graph, Settings settings, Observer observer) {
        return supervisor(graph, settings, Until.CAUGHT_UP, new ReadLimits(offsets, idle, 0), observer);
    }

    /** What an existing replay runs of the live chain's graph, with the live names of its topics. */
    public Graph scope(Graph graph, CommitRecord last) {
        List<String> layers = description().map(Description::layers).orElse(List.of());
        try {
            Graph chosen = layers.isEmpty() ? graph : graph.only(Set.copyOf(layers));
            return Scope.of(chosen, layers, liveName, Optional.of(last)).graph();
        } catch (IllegalArgumentException e) {
            throw new Refusal("Use the jar and the parameters of replay '%s'. %s".formatted(as, e.getMessage()), e);
        }
    }

    Supervisor supervisor(Graph graph, Settings settings, Until until, ReadLimits limits, Observer observer) {
        Description description = requireDescription();
        if (description.beginning().cut().isEmpty() && Seed.find(own.store()).isEmpty()) {
            throw new Refusal("Replay '%s' was cut short before it had its state. Repeat its command.".formatted(as));
        }
        return new Supervisor(Shadows.of(graph, as), settings(settings, description, until, limits), own, observer);
    }

    Settings settings(Settings settings, Description description, Until until, ReadLimits limits) {
        From from = description.beginning().cut().map(From.class::cast).orElseGet(From.Earliest::new);
        return settings(settings, settings.read().over(from, until, limits));
    }

    /** The live chain's settings under the replay's name. */
    public Settings settings(Settings settings, ReadSettings read) {
        StateSettings state = settings.state();
        return settings.as(name(), read, state.in(workDirectory(state.directory())));
    }

    /** From {@code DIR/NAME/work} to {@code DIR/NAME.REPLAY/work}. Two processes must never share one. */
    private Path workDirectory(Path ofLive) {
        Path parent = ofLive.getParent();
        return parent != null && parent.endsWith(liveName)
                ? parent.resolveSibling(name()).resolve(ofLive.getFileName())
                : ofLive.resolveSibling(ofLive.getFileName() + "." + as);
    }
}
