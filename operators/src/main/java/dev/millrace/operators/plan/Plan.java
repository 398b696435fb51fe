package dev.millrace.operators.plan;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.Format;
import dev.millrace.api.internal.Graph;
import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.SourceSpec;
import dev.millrace.api.internal.Step;
import dev.millrace.api.internal.TableLookup;
import dev.millrace.api.internal.TopicSpec;
import dev.millrace.operators.operator.OperatorPlan;
import dev.millrace.protocol.Refusal;
import dev.millrace.sink.CommitLog;
import dev.millrace.sink.OutputTopics;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * A graph, cut into stages. Each stage begins at a head, which is a source or a stateful step, and holds every stateless
 * step that follows up to the next heads. Immutable.
 */
public final class Plan {
    /** An input of a step. */
    public record Edge(Step step, int input) {}

    private final Graph graph;
    private final Map<Step.Port, List<Edge>> consumers = new HashMap<>();
    private final Map<Integer, OperatorPlan> operators = new HashMap<>();
    private final Map<String, Format<Object>> formats = new HashMap<>();
    private final Map<String, Set<String>> aligned = new HashMap<>();

    /** @throws Refusal if the chain cannot run under this name */
    public Plan(Graph declared, String name) {
        graph = Links.close(declared, name);
        Map<Integer, Set<String>> upstreamTopics = new HashMap<>();
        Set<String> exported = new TreeSet<>();
        for (Step step : graph.steps()) {
            Set<String> topics = new TreeSet<>();
            for (int input = 0; input < step.inputs().size(); input++) {
                for (Step.Port port : step.inputs().get(input).from()) {
                    consumers.computeIfAbsent(port, none -> new ArrayList<>()).add(new Edge(step, input));
                    if (!(step.operation() instanceof Operation.Stateful stateful) || stateful.isTimedBy(input)) {
                        topics.addAll(requireNonNull(upstreamTopics.get(port.step())));
                    }
                }
            }
            if (step.operation() instanceof Operation.Read read) {
                topics.add(read.source().topic());
            } else if (step.operation() instanceof Operation.Stateful) {
                align(topics);
            }
            if (step.operation() instanceof Operation.Write write
                    && write.topic().writer() != null) {
                exported.addAll(topics);
            }
            upstreamTopics.put(step.id(), topics);
        }
        // They may meet at a stateful step of another chain, which cannot bring merged partitions back into step.
        align(exported);
        // A topic counts as state does: the chain may be split there, and must then break its ties in the same way.
        Set<Integer> afterState = new HashSet<>();
        for (Step step : graph.steps()) {
            if (step.operation() instanceof Operation.Stateful
                    || step.operation() instanceof Operation.Follow
                    || step.inputs().stream()
                            .flatMap(input -> input.from().stream())
                            .anyMatch(port -> afterState.contains(port.step()))) {
                afterState.add(step.id());
            }
            if (step.operation() instanceof Operation.Stateful stateful) {
                operators.put(
                        step.id(),
                        Operators.plan(
                                step,
                                stateful,
                                usedPorts(step),
                                input -> step.inputs().get(input).from().stream()
                                        .noneMatch(port -> afterState.contains(port.step()))));
            }
        }
        graph.outputs().forEach(topic -> formats.put(topic.name(), TopicFormats.of(topic)));
        for (String own : List.of(CommitLog.topic(name), OutputTopics.deadLetterTopic(name))) {
            if (formats.containsKey(own)
                    || sources().stream().anyMatch(source -> source.topic().equals(own))) {
                throw new Refusal(
                        "The topic '%s' belongs to the chain's own name. Use another topic, or another --name."
                                .formatted(own));
            }
        }
    }

    /** Every step follows those that feed it. */
    public List<Step> steps() {
        return graph.steps();
    }

    /** For looking at steps and never for running them, so it needs no name, nor to know who writes its inputs. */
    public static Plan unlinked(Graph graph) {
        // No chain can have either name.
        return new Plan(graph.withWriters(topic -> "(upstream)"), "(unnamed)");
    }

    public List<SourceSpec> sources() {
        Set<String> tables = tableTopics();
        return graph.sources().stream()
                .map(source -> source.holdingTable(tables.contains(source.topic())))
                .toList();
    }

    public List<TopicSpec> outputs() {
        return graph.outputs();
    }

    public List<Operation.Write> writes() {
        return graph.steps().stream()
                .map(Step::operation)
                .filter(Operation.Write.class::isInstance)
                .map(Operation.Write.class::cast)
                .toList();
    }

    public List<Step> sourceSteps() {
        return graph.steps().stream()
                .filter(step -> step.operation() instanceof Operation.Read)
                .toList();
    }

    /** Upstream first. */
    public List<Step> statefulSteps() {
        return graph.steps().stream()
                .filter(step -> operators.containsKey(step.id()))
                .toList();
    }

    /** The input topics whose records can reach an input of a step. */
    public Set<String> topicsFeeding(Step step, int input) {
        Set<Integer> upstream = new HashSet<>();
        step.inputs().get(input).from().forEach(port -> upstream.add(port.step()));
        Set<String> topics = new TreeSet<>();
        for (int index = graph.steps().size() - 1; index >= 0; index--) {
            Step earlier = graph.steps().get(index);
            if (upstream.contains(earlier.id())) {
                earlier.inputs().forEach(each -> each.from().forEach(port -> upstream.add(port.step())));
                if (earlier.operation() instanceof Operation.Read read) {
                    topics.add(read.source().topic());
                }
            }
        }
        return topics;
    }

    /** The input topics from which any step builds a table. */
    public Set<String> tableTopics() {
        return graph.steps().stream()
                .flatMap(step -> tableTopics(step).stream())
                .collect(Collectors.toSet());
    }

    /** The input topics from which a step builds a table; none for most steps. */
    public Set<String> tableTopics(Step step) {
        return step.operation() instanceof TableLookup ? topicsFeeding(step, TableLookup.EDITS) : Set.of();
    }

    public List<Edge> consumers(Step.Port port) {
        return consumers.getOrDefault(port, List.of());
    }

    /** The ports of a step that something reads. */
    public Set<Integer> usedPorts(Step step) {
        return consumers.keySet().stream()
                .filter(port -> port.step() == step.id())
                .map(Step.Port::output)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    public OperatorPlan operator(Step step) {
        return requireNonNull(operators.get(step.id()));
    }

    public Format<Object> format(TopicSpec topic) {
        return requireNonNull(formats.get(topic.name()));
    }

    /** The input topics that this one meets at stateful steps or in other chains, itself included; none if it reaches neither. */
    public Set<String> alignedWith(String topic) {
        return aligned.getOrDefault(topic, Set.of());
    }

    private void align(Set<String> meeting) {
        Set<String> group = new TreeSet<>(meeting);
        meeting.forEach(topic -> group.addAll(alignedWith(topic)));
        group.forEach(topic -> aligned.put(topic, group));
    }
}
