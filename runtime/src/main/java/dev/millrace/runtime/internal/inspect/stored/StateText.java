package dev.millrace.runtime.internal.inspect.stored;

import dev.millrace.runtime.internal.print.Plain;
import dev.millrace.runtime.internal.print.Printer;
import dev.millrace.runtime.internal.print.TextTable;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sizes and contents as tables. */
public final class StateText {
    private StateText() {}

    public static void print(StateSizes sizes, Printer out) {
        if (sizes.steps().isEmpty()) {
            out.line("Chain %s has no stateful step.".formatted(sizes.name()));
            return;
        }
        out.line("At commit %d chain %s holds %s entries in %s bytes."
                .formatted(sizes.commit(), sizes.name(), Plain.number(sizes.entries()), Plain.number(sizes.bytes())));
        out.line("");
        TextTable table = new TextTable("STEP AND TABLE", "ENTRIES", "BYTES", "KIND");
        for (StateSizes.StepSize step : sizes.steps()) {
            table.row(step.step(), step.entries(), step.bytes(), step.kind());
            step.tables().stream()
                    .filter(one -> one.entries() > 0)
                    .forEach(one -> table.row("  " + one.table(), one.entries(), one.bytes(), ""));
            if (step.taskBytes() > 0) {
                table.row("  (outside tables)", null, step.taskBytes(), "");
            }
        }
        out.table(table);
    }

    public static void print(StepContents contents, Printer out) {
        Object key = contents.key();
        String subject = key == null ? "apart from keys" : "for key " + Printer.toJson(key);
        String start = "At commit %d step %s holds".formatted(contents.commit(), contents.step());
        if (contents.items().isEmpty()) {
            out.line(start + " nothing " + subject + "." + (key == null ? " Give --key to see a key's state." : ""));
            return;
        }
        out.line(start + " " + subject + ":");
        out.line("");
        TextTable table = new TextTable("KIND", "FIELDS");
        for (Map<String, @Nullable Object> item : contents.items()) {
            table.row(
                    item.get("kind"),
                    item.entrySet().stream()
                            .filter(field -> !field.getKey().equals("kind"))
                            .map(field -> field.getKey() + "=" + json(field.getValue()))
                            .collect(Collectors.joining("  ")));
        }
        out.table(table);
        if (contents.more()) {
            out.line("There is more. Raise --limit to see it.");
        }
    }

    private static String json(@Nullable Object value) {
        return value == null ? "null" : Printer.toJson(value);
    }
}
