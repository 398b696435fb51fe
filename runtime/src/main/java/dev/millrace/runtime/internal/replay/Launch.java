package dev.millrace.runtime.internal.replay;

import dev.millrace.api.internal.Graph;
import dev.millrace.operators.plan.ShadowTopics;
import dev.millrace.operators.plan.Shadows;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.runtime.internal.Observer;
import dev.millrace.runtime.internal.Settings;
import dev.millrace.runtime.internal.Supervisor;
import dev.millrace.source.ReadLimits;

/** A {@code replay} command that has been checked and worked out, and has changed nothing yet. */
public final class Launch {
    private final Replay replay;
    private final Graph graph;
    private final Settings settings;
    private final Preview preview;
    private final ReadLimits limits;
    private final Runnable create;

    /** @param create writes the replay's store */
    Launch(Replay replay, Graph graph, Settings settings, Preview preview, ReadLimits limits, Runnable create) {
        this.replay = replay;
        this.graph = graph;
        this.settings = settings;
        this.preview = preview;
        this.limits = limits;
        this.create = create;
    }

    public Preview preview() {
        return preview;
    }

    /** What the run is given, with the shadow topics. */
    public Graph graph() {
        return Shadows.of(graph, replay.as());
    }

    /** What the run is given, under the replay's name. */
    public Settings settings() {
        return replay.settings(
                settings, preview.description(), preview.description().ending().until(), limits);
    }

    /** Creates the replay if it is new, and returns its run, which has not begun. It is safe to kill and repeat. */
    public Supervisor start(Observer observer) {
        create.run();
        Description description = preview.description();
        try (Cluster cluster = replay.environment().kafka().cluster()) {
            ShadowTopics.create(cluster, description.topics(), replay.as());
        }
        return replay.supervisor(graph, settings, description.ending().until(), limits, observer);
    }
}
