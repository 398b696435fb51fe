package dev.millrace.api;

import dev.millrace.api.internal.Checks;
import dev.millrace.api.internal.Graph;

/** Layers that run in one process, with one checkpoint and one Kafka transaction for all of them. Immutable. */
public final class Chain {
    static {
        Graph.grantAccess(chain -> chain.graph);
    }

    private final Graph graph;

    private Chain(Graph graph) {
        this.graph = graph;
    }

    /**
     * Defines the layers, which may be given in any order, and joins them by their topics.
     *
     * @param name the default for {@code --name}
     * @throws IllegalArgumentException for a wiring mistake; the message names the lines involved
     */
    public static Chain of(String name, Layer... layers) {
        GraphBuilder builder = new GraphBuilder(Checks.chainName(name));
        for (Layer layer : layers) {
            layer.define(new Inputs(builder.layer(layer.name())));
        }
        return new Chain(builder.build());
    }

    /** As given to {@link #of}, whatever {@code --name} says. */
    public String name() {
        return graph.name();
    }
}
