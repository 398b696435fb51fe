package dev.millrace.operators.plan;

import dev.millrace.api.internal.Graph;
import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.Routing;
import dev.millrace.api.internal.SourceSpec;
import dev.millrace.api.internal.Step;
import dev.millrace.api.internal.TopicSpec;
import dev.millrace.protocol.Refusal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Feeds a graph's {@linkplain Graph#openTopics() open topics} from Kafka, with one reader for each. */
final class Links {
    private Links() {}

    /** @throws Refusal unless each open topic names another chain as its writer */
    static Graph close(Graph graph, String name) {
        int nextId = graph.steps().stream().mapToInt(Step::id).max().orElse(0) + 1;
        Map<String, Step.Port> readers = new HashMap<>();
        List<Step> steps = new ArrayList<>();
        for (Step step : graph.steps()) {
            if (!(step.operation() instanceof Operation.Follow follow)
                    || !step.inputs().isEmpty()) {
                steps.add(step);
                continue;
            }
            Step.Port reader = readers.get(follow.topic().name());
            if (reader == null) {
                reader = new Step.Port(nextId++, 0);
                readers.put(follow.topic().name(), reader);
                Operation read = new Operation.Read(source(follow.topic(), name));
                steps.add(new Step(reader.step(), step.layer(), step.name(), step.site(), List.of(), read));
            }
            Step.Input input = new Step.Input(List.of(reader), new Routing.Local());
            steps.add(new Step(step.id(), step.layer(), step.name(), step.site(), List.of(input), follow));
        }
        return new Graph(graph.name(), steps);
    }

    private static SourceSpec source(TopicSpec topic, String name) {
        String writer = topic.writer();
        if (writer == null) {
            throw new Refusal(("No layer that runs here writes topic '%1$s'. Name the chain that does, by its --name:"
                            + " --upstream CHAIN, or --upstream %1$s=CHAIN.")
                    .formatted(topic.name()));
        }
        if (writer.equals(name)) {
            throw new Refusal("Topic '%s' is to come from chain '%s', which is this one. Check --name and --upstream."
                    .formatted(topic.name(), writer));
        }
        return SourceSpec.writtenBy(writer, topic.name(), TopicFormats.of(topic));
    }
}
