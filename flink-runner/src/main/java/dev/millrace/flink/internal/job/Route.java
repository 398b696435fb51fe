package dev.millrace.flink.internal.job;

import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.Step;
import dev.millrace.operators.plan.Plan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One way from a stage to an input of a stateful step.
 *
 * @param tag marks the route's {@link Packets}; never stored
 * @param head the source or stateful step with which the stage begins
 */
public record Route(int tag, Step head, Plan.Edge edge) {
    public static List<Route> all(Plan plan) {
        List<Route> routes = new ArrayList<>();
        for (Step head : plan.steps()) {
            if (head.operation() instanceof Operation.Read || head.operation() instanceof Operation.Stateful) {
                Map<List<Integer>, Plan.Edge> edges = new LinkedHashMap<>();
                collect(plan, head, edges, new HashSet<>());
                edges.values().forEach(edge -> routes.add(new Route(Packets.SINK + 1 + routes.size(), head, edge)));
            }
        }
        return routes;
    }

    private static void collect(Plan plan, Step from, Map<List<Integer>, Plan.Edge> edges, Set<Integer> visited) {
        for (int port : plan.usedPorts(from)) {
            for (Plan.Edge edge : plan.consumers(new Step.Port(from.id(), port))) {
                if (edge.step().operation() instanceof Operation.Stateful) {
                    edges.put(List.of(edge.step().id(), edge.input()), edge);
                } else if (visited.add(edge.step().id())) {
                    collect(plan, edge.step(), edges, visited);
                }
            }
        }
    }

    public boolean leadsTo(Step step, int input) {
        return edge.step().id() == step.id() && edge.input() == input;
    }

    public String name() {
        String from =
                head.operation() instanceof Operation.Read read ? read.source().topic() : head.label();
        return "%s to %s#%d".formatted(from, edge.step().label(), edge.input());
    }
}
