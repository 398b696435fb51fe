package dev.millrace.flink.internal;

import dev.millrace.api.internal.Step;
import dev.millrace.api.internal.TableLookup;
import dev.millrace.flink.internal.job.Wire;
import dev.millrace.operators.cut.Withholding;
import dev.millrace.operators.plan.Plan;
import dev.millrace.options.Invocation;
import dev.millrace.options.Option;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Until;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Refuses, by name and before anything is changed, what cannot run on Flink. */
final class Limits {
    private static final Map<Option, String> INSTEAD = instead();

    private Limits() {}

    /** A flag is refused. A variable or the file may also serve the local engine, and only earns a warning. */
    static void requireOptions(Invocation invocation, Consumer<String> warnings) {
        INSTEAD.forEach((option, instead) -> invocation.values().find(option).ifPresent(given -> {
            String problem = "%s has no meaning on Flink. %s".formatted(given.origin(), instead);
            if (invocation.flagValues().find(option).isPresent()) {
                throw new Refusal(problem);
            }
            warnings.accept(problem);
        }));
        if (invocation.values().get(Option.UNTIL).choice(Until.class) == Until.CAUGHT_UP) {
            throw new Refusal(
                    "--until caught-up cannot run on Flink, where a source that ends closes every window. Use --until"
                            + " end, or stop the job with a savepoint.");
        }
    }

    static void requireSteps(Plan plan) {
        for (Step step : plan.statefulSteps()) {
            if (step.operation() instanceof TableLookup lookup && lookup.latest()) {
                throw refusal(
                        step,
                        "lookupLatest has to pause some sources while its table loads. Use lookup, or lookupAsync.");
            }
            for (int input = 0; input < step.inputs().size(); input++) {
                try {
                    var unused = new Wire(plan, step, input);
                } catch (IllegalArgumentException e) {
                    throw refusal(step, "its input has to be encoded. " + e.getMessage());
                }
            }
        }
    }

    static void requireCut(Plan plan, Withholding withholding) {
        Map<Integer, String> after = new HashMap<>();
        for (Step step : plan.steps()) {
            Optional<String> earlier = step.inputs().stream()
                    .flatMap(input -> input.from().stream())
                    .flatMap(port -> Stream.ofNullable(after.get(port.step())))
                    .findFirst();
            if (earlier.isPresent() && withholding.affects(step)) {
                throw refusal(
                        step,
                        ("when input is left out, it cannot learn there which rows '%s' has withheld. Start from"
                                        + " the earliest offsets.")
                                .formatted(earlier.get()));
            }
            earlier.or(() -> withholding.tellsLaterSteps(step) ? Optional.of(step.label()) : Optional.empty())
                    .ifPresent(label -> after.put(step.id(), label));
        }
    }

    private static Refusal refusal(Step step, String reason) {
        return new Refusal("Step '%s' (%s) cannot run on Flink: %s".formatted(step.label(), step.site(), reason));
    }

    private static Map<Option, String> instead() {
        Map<Option, String> all = new TreeMap<>();
        BiConsumer<String, List<Option>> add = (advice, options) -> options.forEach(option -> all.put(option, advice));
        add.accept(
                "Configure Flink's S3 file system.",
                List.of(Option.S3_ENDPOINT, Option.S3_REGION, Option.S3_PATH_STYLE));
        add.accept("Set taskmanager.memory.managed.size.", List.of(Option.STATE_MEMORY));
        add.accept("Take Flink's savepoints.", List.of(Option.RETAIN_EVERY, Option.RETAIN_FOR));
        add.accept(
                "Stored state is not edited there.",
                List.of(Option.DROP_STATE, Option.RENAME_STATE, Option.DROP_INPUT));
        add.accept(
                "Set restart-strategy.type.",
                List.of(
                        Option.RESTART_POLICY,
                        Option.MAX_RESTARTS,
                        Option.RESTART_DELAY,
                        Option.RESTART_MAX_DELAY,
                        Option.RESTART_WINDOW));
        add.accept("Use Flink's dashboard and metric reporters.", List.of(Option.HTTP_PORT, Option.HTTP_ADDRESS));
        return all;
    }
}
