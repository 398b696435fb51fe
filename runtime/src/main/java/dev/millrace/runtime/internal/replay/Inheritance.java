package dev.millrace.runtime.internal.replay;

import dev.millrace.api.internal.SourceSpec;
import dev.millrace.api.internal.Step;
import dev.millrace.operators.cut.Logs;
import dev.millrace.operators.plan.Layout;
import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.runtime.internal.commit.Parts;
import dev.millrace.runtime.internal.upgrade.Edit;
import dev.millrace.source.InputState;
import dev.millrace.source.Starts;
import dev.millrace.state.checkpoint.Manifest;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** What a replay of some layers takes from a checkpoint of all of them. A replay of the whole chain takes everything. */
final class Inheritance {
    /** No operator's flag has this number, so these edits are never found to be spent. */
    private static final int OWN_USE = 999_999;

    private Inheritance() {}

    /** An inner topic is read from where it ended at the checkpoint: the state has seen exactly what lies before. */
    static InputState inputs(Manifest manifest, Scope scope, Plan plan, Logs logs) {
        InputState inputs = Parts.inputs(manifest).unbounded();
        if (scope.whole()) {
            return inputs;
        }
        Set<String> unread =
                inputs.topics().stream().map(InputState.TopicState::name).collect(Collectors.toSet());
        plan.sources().stream().map(SourceSpec::topic).forEach(unread::remove);
        inputs = inputs.without(unread);
        for (String name : scope.inner()) {
            Cluster.TopicInfo topic = logs.topic(name);
            CommitRecord.Output written = Parts.outputs(manifest).stream()
                    .filter(output ->
                            output.topic().equals(name) && output.topicId().equals(topic.id()))
                    .findAny()
                    .orElse(new CommitRecord.Output(name, topic.id(), EventTime.BEGINNING, List.of()));
            inputs = Starts.adding(topic, written.endsIn(topic), inputs);
        }
        return inputs;
    }

    /** Drop the state of the layers that were left out. A step that is missing from a chosen layer is still refused. */
    static List<Edit> drops(Manifest manifest, Scope scope, Plan plan, List<String> layers) {
        Set<String> present = plan.statefulSteps().stream().map(Step::label).collect(Collectors.toSet());
        return Parts.layout(manifest).steps().stream()
                .map(Layout.StepLayout::label)
                .filter(label -> !scope.whole() && !present.contains(label))
                .filter(label -> layers.stream().noneMatch(layer -> label.startsWith(layer + "/")))
                .map(label -> new Edit(Edit.Verb.DROP_STATE, label, "", "", OWN_USE))
                .toList();
    }
}
