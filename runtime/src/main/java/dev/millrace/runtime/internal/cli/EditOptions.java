package dev.millrace.runtime.internal.cli;

import dev.millrace.api.internal.Graph;
import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.Step;
import dev.millrace.options.Option;
import dev.millrace.options.Value;
import dev.millrace.options.Values;
import dev.millrace.protocol.Refusal;
import dev.millrace.runtime.internal.upgrade.Edit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Reads the options that drop or rename stored state. */
final class EditOptions {
    private static final String SHORT_NAMES =
            " The first LAYER/ may be left out if just one step of this jar has that name.";

    private EditOptions() {}

    /** @param graph is asked only if a step is named without its layer */
    static List<Edit> read(Values values, Supplier<Graph> graph) {
        List<Edit> edits = new ArrayList<>();
        values.find(Option.DROP_STATE).ifPresent(value -> add(value, Edit.Verb.DROP_STATE, graph, edits));
        values.find(Option.RENAME_STATE).ifPresent(value -> add(value, Edit.Verb.RENAME_STATE, graph, edits));
        values.find(Option.DROP_INPUT).ifPresent(value -> add(value, Edit.Verb.DROP_INPUT, graph, edits));
        return edits.stream().distinct().toList();
    }

    private static void add(Value value, Edit.Verb verb, Supplier<Graph> graph, List<Edit> to) {
        for (String text : value.text().split(",", -1)) {
            try {
                to.add(Edit.parse(verb, verb == Edit.Verb.DROP_INPUT ? text.strip() : withLayer(text.strip(), graph)));
            } catch (IllegalArgumentException e) {
                throw new Refusal(
                        "%s has '%s', but takes %s.%s 'check' prints the flags that an upgrade needs."
                                .formatted(
                                        value.origin(),
                                        text,
                                        e.getMessage(),
                                        verb == Edit.Verb.DROP_INPUT ? "" : SHORT_NAMES),
                        e);
            }
        }
    }

    /** A step that the jar no longer has keeps its short name, and is refused for that. */
    private static String withLayer(String text, Supplier<Graph> graph) {
        String name = text.split("[:=@]", 2)[0];
        if (name.isEmpty() || name.contains("/")) {
            return text;
        }
        List<Step> named = graph.get().steps().stream()
                .filter(step -> step.operation() instanceof Operation.Stateful
                        && step.name().equals(name))
                .toList();
        return named.size() == 1 ? named.get(0).layer() + "/" + text : text;
    }
}
