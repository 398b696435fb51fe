package dev.millrace.runtime.internal.monitor;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.Step;
import dev.millrace.operators.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A plan as its operator sees it: steps with names of their own, in layers and in stages. Immutable. */
final class Outline {
    final Plan plan;

    private final Map<Integer, Step> steps = new HashMap<>();
    private final Map<Integer, String> names = new HashMap<>();
    private final Map<Integer, Set<Integer>> heads = new HashMap<>();
    private final Map<String, List<Step>> layers = new LinkedHashMap<>();

    Outline(Plan plan) {
        this.plan = plan;
        Map<String, Integer> uses = new HashMap<>();
        for (Step step : plan.steps()) {
            steps.put(step.id(), step);
            int use = uses.merge(step.label(), 1, Integer::sum);
            names.put(step.id(), use == 1 ? step.label() : step.label() + "/" + use);
            layers.computeIfAbsent(layerOf(step), none -> new ArrayList<>()).add(step);
            Set<Integer> own = new LinkedHashSet<>();
            if (isHead(step)) {
                own.add(step.id());
            } else {
                feeding(step).forEach(port -> own.addAll(heads(step(port))));
            }
            heads.put(step.id(), own);
        }
    }

    /** A source's reader serves every layer that reads it, so it belongs to none of them. */
    static String layerOf(Step step) {
        return step.operation() instanceof Operation.Read read
                ? Step.ownerFor(read.source().topic())
                : step.layer();
    }

    static boolean isHead(Step step) {
        return step.operation() instanceof Operation.Read || step.operation() instanceof Operation.Stateful;
    }

    static List<Step.Port> feeding(Step step) {
        return step.inputs().stream().flatMap(input -> input.from().stream()).toList();
    }

    Map<String, List<Step>> layers() {
        return layers;
    }

    Step step(Step.Port port) {
        return requireNonNull(steps.get(port.step()));
    }

    /** The step's label, with a number if an earlier step has the same. */
    String name(int step) {
        return requireNonNull(names.get(step));
    }

    /** The heads of the stages in which the step runs: several, if it follows a union. */
    Set<Integer> heads(Step step) {
        return requireNonNull(heads.get(step.id()));
    }

    List<String> layersFeeding(String layer) {
        return requireNonNull(layers.get(layer)).stream()
                .flatMap(step -> feeding(step).stream())
                .map(port -> layerOf(step(port)))
                .filter(other -> !other.equals(layer))
                .distinct()
                .toList();
    }
}
