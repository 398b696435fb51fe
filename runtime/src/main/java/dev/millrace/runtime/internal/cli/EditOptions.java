package dev.millrace.runtime.internal.cli;

import dev.millrace.options.Option;
import dev.millrace.options.Value;
import dev.millrace.options.Values;
import dev.millrace.protocol.Refusal;
import dev.millrace.runtime.internal.upgrade.Edit;
import java.util.ArrayList;
import java.util.List;

/** Reads the options that drop or rename stored state. */
final class EditOptions {
    private EditOptions() {}

    static List<Edit> read(Values values) {
        List<Edit> edits = new ArrayList<>();
        values.find(Option.DROP_STATE).ifPresent(value -> add(value, Edit.Verb.DROP_STATE, edits));
        values.find(Option.RENAME_STATE).ifPresent(value -> add(value, Edit.Verb.RENAME_STATE, edits));
        values.find(Option.DROP_INPUT).ifPresent(value -> add(value, Edit.Verb.DROP_INPUT, edits));
        return edits.stream().distinct().toList();
    }

    private static void add(Value value, Edit.Verb verb, List<Edit> to) {
        for (String text : value.text().split(",", -1)) {
            try {
                to.add(Edit.parse(verb, text.strip()));
            } catch (IllegalArgumentException e) {
                throw new Refusal(
                        "%s has '%s', but takes %s. 'check' prints the flags that an upgrade needs."
                                .formatted(value.origin(), text, e.getMessage()),
                        e);
            }
        }
    }
}
