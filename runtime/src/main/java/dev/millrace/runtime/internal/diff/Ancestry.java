package dev.millrace.runtime.internal.diff;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.AsyncSpec;
import dev.millrace.api.internal.Deduplicate;
import dev.millrace.api.internal.DropRedeliveries;
import dev.millrace.api.internal.IntervalJoin;
import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.Step;
import dev.millrace.api.internal.TableLookup;
import dev.millrace.operators.plan.Plan;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * What the rows of a topic have been through.
 *
 * @param stateful whether a step may have held them back, here or in a chain upstream
 * @param waiting whether a step of this chain may keep one although it has all the input that the row needs
 * @param trailMillis the most by which its watermark stays behind its inputs'
 * @param inputs the topics that they come from
 */
record Ancestry(boolean stateful, boolean waiting, long trailMillis, Set<String> inputs) {
    private static final Ancestry NONE = new Ancestry(false, false, 0, Set.of());

    /** By output topic. */
    static Map<String, Ancestry> of(Plan plan) {
        Map<Step.Port, Ancestry> ports = new HashMap<>();
        Map<String, Ancestry> topics = new HashMap<>();
        for (Step step : plan.steps()) {
            Ancestry its = step.inputs().stream()
                    .flatMap(input -> input.from().stream())
                    .map(port -> requireNonNull(ports.get(port)))
                    .reduce(NONE, Ancestry::and);
            if (step.operation() instanceof Operation.Read read) {
                its = new Ancestry(
                        read.source().writer() != null,
                        false,
                        0,
                        Set.of(read.source().topic()));
            } else if (step.operation() instanceof Operation.Stateful) {
                its = new Ancestry(
                        true, its.waiting, its.trailMillis + plan.operator(step).trailMillis(), its.inputs);
            } else if (step.operation() instanceof Operation.Write write) {
                topics.merge(write.topic().name(), its, Ancestry::and);
            }
            for (int port : plan.usedPorts(step)) {
                ports.put(
                        new Step.Port(step.id(), port),
                        new Ancestry(its.stateful, its.waiting || waits(step, port), its.trailMillis, its.inputs));
            }
        }
        return topics;
    }

    private static boolean waits(Step step, int port) {
        Operation operation = step.operation();
        boolean prompt = (operation instanceof IntervalJoin && port == IntervalJoin.MATCHED)
                || (operation instanceof Deduplicate && !(operation instanceof Deduplicate.Earliest))
                || (operation instanceof TableLookup lookup && lookup.latest())
                || operation instanceof DropRedeliveries
                || operation instanceof AsyncSpec;
        return operation instanceof Operation.Stateful && !prompt;
    }

    Ancestry asStateful() {
        return new Ancestry(true, waiting, trailMillis, inputs);
    }

    private Ancestry and(Ancestry other) {
        Set<String> both = new TreeSet<>(inputs);
        both.addAll(other.inputs);
        return new Ancestry(
                stateful || other.stateful, waiting || other.waiting, Math.max(trailMillis, other.trailMillis), both);
    }
}
