package dev.millrace.runtime.internal.inspect.graph;

import dev.millrace.api.internal.Aggregate;
import dev.millrace.api.internal.AsyncSpec;
import dev.millrace.api.internal.Contents;
import dev.millrace.api.internal.Deduplicate;
import dev.millrace.api.internal.DropRedeliveries;
import dev.millrace.api.internal.Graph;
import dev.millrace.api.internal.IntervalJoin;
import dev.millrace.api.internal.MeasureSpec;
import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.ProcessSpec;
import dev.millrace.api.internal.Routing;
import dev.millrace.api.internal.Step;
import dev.millrace.api.internal.TableLookup;
import dev.millrace.api.internal.Top;
import dev.millrace.operators.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A chain's steps, as {@code describe --json} prints them.
 *
 * @param steps each after those that feed it
 */
public record Outline(String chain, List<Node> steps) {
    /**
     * @param id its place in the list, from 1
     * @param topic that it reads or writes
     * @param upstream the other chain that writes the topic which it reads
     * @param state what a stateful step does, in words
     * @param site the user's file and line
     */
    public record Node(
            int id,
            String layer,
            String name,
            String kind,
            @Nullable String topic,
            @Nullable String upstream,
            @Nullable String state,
            List<String> measures,
            List<Edge> from,
            String site) {}

    /**
     * @param output null for the step's main output
     * @param input null if the receiving step has only one
     * @param routing {@code local}, {@code key} or {@code broadcast}
     */
    public record Edge(
            int step,
            @Nullable String output,
            @Nullable String input,
            String routing,
            @Nullable String keyType) {
        /** Empty for the plainest kind. */
        List<String> notes() {
            List<String> notes = new ArrayList<>();
            if (output != null) {
                notes.add(output);
            }
            if (input != null) {
                notes.add("as " + input);
            }
            if (!routing.equals("local")) {
                notes.add(keyType == null ? routing : "by " + keyType);
            }
            return notes;
        }
    }

    public static Outline of(Graph graph) {
        Plan plan = Plan.unlinked(graph);
        Map<Integer, Step> byId = new HashMap<>();
        Map<Integer, Integer> numbers = new HashMap<>();
        List<Node> nodes = new ArrayList<>();
        for (Step step : graph.steps()) {
            byId.put(step.id(), step);
            numbers.put(step.id(), nodes.size() + 1);
            List<Edge> edges = new ArrayList<>();
            for (int input = 0; input < step.inputs().size(); input++) {
                Routing routing = step.inputs().get(input).routing();
                for (Step.Port port : step.inputs().get(input).from()) {
                    edges.add(new Edge(
                            Objects.requireNonNull(numbers.get(port.step())),
                            output(Objects.requireNonNull(byId.get(port.step())), port.output()),
                            input(step, input),
                            routing instanceof Routing.Local
                                    ? "local"
                                    : routing instanceof Routing.ByKey ? "key" : "broadcast",
                            routing instanceof Routing.ByKey keyed
                                    ? keyed.keyType().getSimpleName()
                                    : null));
                }
            }
            Operation operation = step.operation();
            nodes.add(new Node(
                    nodes.size() + 1,
                    step.layer(),
                    step.name(),
                    kind(operation),
                    topic(operation),
                    operation instanceof Operation.Follow follow && edges.isEmpty()
                            ? follow.topic().writer()
                            : null,
                    operation instanceof Operation.Stateful
                            ? plan.operator(step).signature()
                            : null,
                    operation instanceof Aggregate aggregate
                            ? aggregate.measures().stream()
                                    .map(MeasureSpec::name)
                                    .toList()
                            : List.of(),
                    edges,
                    step.site()));
        }
        return new Outline(graph.name(), nodes);
    }

    /** In the order of their first steps. */
    List<String> layers() {
        return steps.stream().map(Node::layer).distinct().toList();
    }

    List<Node> stepsOf(String layer) {
        return steps.stream().filter(node -> node.layer().equals(layer)).toList();
    }

    private static @Nullable String topic(Operation operation) {
        if (operation instanceof Operation.Read read) {
            return read.source().topic();
        } else if (operation instanceof Operation.Follow follow) {
            return follow.topic().name();
        }
        return operation instanceof Operation.Write write ? write.topic().name() : null;
    }

    private static String kind(Operation operation) {
        if (operation instanceof Operation.Read || operation instanceof Operation.Follow) {
            return "read";
        } else if (operation instanceof Operation.Write write) {
            return write.topic().upsert() ? "upsert" : "write";
        } else if (operation instanceof Operation.Transform) {
            return "map";
        } else if (operation instanceof Operation.Expand) {
            return "flatMap";
        } else if (operation instanceof Operation.Filter) {
            return "filter";
        } else if (operation instanceof Aggregate) {
            return "aggregate";
        } else if (operation instanceof Contents) {
            return "window";
        } else if (operation instanceof Top) {
            return "top";
        } else if (operation instanceof IntervalJoin) {
            return "intervalJoin";
        } else if (operation instanceof Deduplicate) {
            return "deduplicate";
        } else if (operation instanceof DropRedeliveries) {
            return "dropRedeliveries";
        } else if (operation instanceof TableLookup) {
            return "lookup";
        } else if (operation instanceof AsyncSpec) {
            return "lookupAsync";
        } else if (operation instanceof ProcessSpec) {
            return "process";
        }
        throw new IllegalStateException("No word describes " + operation.getClass());
    }

    private static @Nullable String output(Step step, int port) {
        if (port < 0) {
            return step.inputs().size() == 1 ? "late" : "late " + input(step, Step.latePort(port));
        } else if (port == 0) {
            return null;
        } else if (step.operation() instanceof IntervalJoin) {
            return port == IntervalJoin.UNMATCHED_LEFT ? "unmatched left" : "unmatched right";
        }
        return "side output " + port;
    }

    private static @Nullable String input(Step step, int input) {
        if (step.inputs().size() == 1) {
            return null;
        } else if (step.operation() instanceof TableLookup) {
            return input == TableLookup.FACTS ? "facts" : input == TableLookup.EDITS ? "rows" : "truncations";
        } else if (step.operation() instanceof ProcessSpec process) {
            int flows = process.body().onEvent().size();
            if (input >= flows) {
                return process.broadcasts().get(input - flows).name();
            } else if (flows == 1) {
                return "events";
            }
        }
        return input == 0 ? "left" : "right";
    }
}
