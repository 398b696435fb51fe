package dev.millrace.testbench;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.AsyncSpec;
import dev.millrace.api.internal.Graph;
import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.Routing;
import dev.millrace.api.internal.SourceSpec;
import dev.millrace.api.internal.Step;
import dev.millrace.api.internal.TopicSpec;
import dev.millrace.operators.plan.TopicFormats;
import dev.millrace.protocol.EventHeader;
import dev.millrace.protocol.EventTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The layers under test, with an <em>inlet</em> for each inner topic that the test sends to: a source that feeds the
 * topic's readers beside its writer, if that runs. An inlet holds time back as any source does, so one beside a running
 * writer is opened only when it is needed.
 */
final class Wiring {
    private final Map<String, SourceSpec> inlets = new HashMap<>();
    private final boolean checkAhead;
    private Graph graph;

    Wiring(Graph layers, boolean checkAhead) {
        this.checkAhead = checkAhead;
        graph = layers;
        for (Step step : layers.steps()) {
            if (step.operation() instanceof Operation.Follow follow
                    && step.inputs().isEmpty()
                    && !hasInlet(follow.topic().name())) {
                openInlet(follow.topic());
            }
        }
    }

    Graph graph() {
        return graph;
    }

    /** The graph to run. */
    Graph steered(Answers answers) {
        List<Step> steps = new ArrayList<>();
        for (Step step : graph.steps()) {
            Operation operation = step.operation();
            if (operation instanceof Operation.Read read) {
                operation = new Operation.Read(Steering.steered(read.source(), checkAhead));
            } else if (operation instanceof AsyncSpec lookup) {
                operation = answers.relayed(lookup);
            }
            steps.add(copy(step, step.id(), step.inputs(), operation));
        }
        return new Graph(graph.name(), steps);
    }

    boolean hasInlet(String topic) {
        return inlets.containsKey(topic);
    }

    SourceSpec inlet(TopicSpec topic) {
        return requireNonNull(inlets.get(topic.name()));
    }

    /** @throws IllegalArgumentException if nothing reads the topic */
    void openInlet(TopicSpec topic) {
        Step firstReader = graph.steps().stream()
                .filter(step -> reads(step, topic))
                .findFirst()
                .orElseThrow(() ->
                        new IllegalArgumentException("No layer under test reads topic '%s'.".formatted(topic.name())));
        // A chain cannot read a log that it also writes.
        SourceSpec inlet = source(firstReader.inputs().isEmpty() ? topic.name() : topic.name() + ".sent", topic);
        int id = graph.steps().stream().mapToInt(Step::id).max().orElseThrow() + 1;
        List<Step> steps = new ArrayList<>();
        steps.add(copy(firstReader, id, List.of(), new Operation.Read(inlet)));
        graph.steps().forEach(step -> steps.add(reads(step, topic) ? alsoFrom(step, new Step.Port(id, 0)) : step));
        graph = new Graph(graph.name(), steps);
        inlets.put(topic.name(), inlet);
    }

    /** As between two chains, a record's header gives its time, and records do not move the watermark. */
    private static SourceSpec source(String log, TopicSpec topic) {
        SourceSpec.Timing timing = new SourceSpec.Timing(
                (value, record, watermark) -> EventHeader.decode(requireNonNull(record.header(EventHeader.NAME)))
                        .time(),
                (value, time, current) -> current,
                value -> false,
                0,
                EventTime.LIMIT / 2,
                SourceSpec.NEVER,
                SourceSpec.NEVER,
                null,
                false);
        return new SourceSpec(log, TopicFormats.of(topic), timing, 0);
    }

    private static boolean reads(Step step, TopicSpec topic) {
        return step.operation() instanceof Operation.Follow follow
                && follow.topic().name().equals(topic.name());
    }

    private static Step alsoFrom(Step reader, Step.Port port) {
        List<Step.Port> ports = new ArrayList<>(List.of(port));
        reader.inputs().forEach(input -> ports.addAll(input.from()));
        return copy(reader, reader.id(), List.of(new Step.Input(ports, new Routing.Local())), reader.operation());
    }

    private static Step copy(Step step, int id, List<Step.Input> inputs, Operation operation) {
        return new Step(id, step.layer(), step.name(), step.site(), inputs, operation);
    }
}
