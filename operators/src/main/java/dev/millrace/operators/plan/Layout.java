package dev.millrace.operators.plan;

import dev.millrace.api.internal.Step;
import dev.millrace.operators.operator.OperatorPlan;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.codec.KeyGroups;
import java.util.ArrayList;
import java.util.List;

/**
 * What a checkpoint's keyed state means. Every checkpoint holds one, and a change of it forces a base, so it describes
 * all of that checkpoint's files.
 */
public record Layout(String keyHash, int keyGroups, List<StepLayout> steps) {
    public record StepLayout(String label, String signature, List<TableLayout> tables) {}

    public record TableLayout(String name, String keySchema, String valueSchema) {}

    public static Layout of(Plan plan) {
        return of(plan, plan.statefulSteps());
    }

    public static Layout of(Plan plan, List<Step> stateful) {
        List<StepLayout> steps = new ArrayList<>();
        for (Step step : stateful) {
            OperatorPlan operator = plan.operator(step);
            List<TableLayout> tables = operator.tables().stream()
                    .map(table -> new TableLayout(
                            table.name(), table.keys().schema(), table.values().schema()))
                    .toList();
            steps.add(new StepLayout(step.label(), operator.signature(), tables));
        }
        return new Layout(KeyGroups.ALGORITHM, KeyGroups.COUNT, steps);
    }

    public boolean has(String step, String table) {
        return steps.stream()
                .filter(stored -> stored.label().equals(step))
                .flatMap(stored -> stored.tables().stream())
                .anyMatch(stored -> stored.name().equals(table));
    }

    public byte[] encode() {
        ByteWriter out = new ByteWriter().writeString(keyHash).writeUnsigned(keyGroups);
        return out.writeList(
                        steps,
                        step -> out.writeString(step.label())
                                .writeString(step.signature())
                                .writeList(
                                        step.tables(),
                                        table -> out.writeString(table.name())
                                                .writeString(table.keySchema())
                                                .writeString(table.valueSchema())))
                .toByteArray();
    }

    public static Layout decode(byte[] bytes) {
        ByteReader in = new ByteReader(bytes);
        Layout layout = new Layout(
                in.readString(),
                in.readBelow(Integer.MAX_VALUE),
                in.readList(() -> new StepLayout(
                        in.readString(),
                        in.readString(),
                        in.readList(() -> new TableLayout(in.readString(), in.readString(), in.readString())))));
        in.requireEnd();
        return layout;
    }
}
