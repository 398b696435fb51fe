package dev.millrace.runtime.internal.diff;

import dev.millrace.api.internal.Aggregate;
import dev.millrace.api.internal.AsyncSpec;
import dev.millrace.api.internal.Contents;
import dev.millrace.api.internal.Deduplicate;
import dev.millrace.api.internal.MeasureSpec;
import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.ProcessSpec;
import dev.millrace.api.internal.SourceSpec;
import dev.millrace.api.internal.StateSpec;
import dev.millrace.api.internal.Step;
import dev.millrace.api.internal.TableLookup;
import dev.millrace.api.internal.WindowSpec;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the steps that may give other final rows for the same input. {@code docs/time.md} lists their kinds. */
public final class TimingSteps {
    private TimingSteps() {}

    /**
     * Empty if no such step feeds the topic.
     *
     * @param steps upstream first
     */
    public static Optional<String> note(List<Step> steps, String topic) {
        Map<Integer, Set<String>> upTo = new HashMap<>();
        Set<String> found = new LinkedHashSet<>();
        for (Step step : steps) {
            Set<String> its = new LinkedHashSet<>();
            step.inputs()
                    .forEach(input ->
                            input.from().forEach(port -> its.addAll(upTo.getOrDefault(port.step(), Set.of()))));
            String reason = reason(step.operation());
            if (reason != null) {
                its.add("%s (%s)".formatted(step.label(), reason));
            }
            upTo.put(step.id(), its);
            if (step.operation() instanceof Operation.Write write
                    && write.topic().name().equals(topic)) {
                found.addAll(its);
            }
        }
        return found.isEmpty()
                ? Optional.empty()
                : Optional.of("Rows of '%s' can differ with unchanged code, since these steps depend on timing: %s."
                        .formatted(topic, String.join(", ", found)));
    }

    private static @Nullable String reason(Operation operation) {
        if (operation instanceof Operation.Read read) {
            return read.source().timing().quietMillis() == SourceSpec.NEVER ? null : "advanceWhenQuiet";
        } else if (operation instanceof ProcessSpec process) {
            return reason(process);
        } else if (operation instanceof Aggregate aggregate) {
            return aggregate.measures().stream().anyMatch(TimingSteps::varies)
                    ? "a measure that depends on order or chance"
                    : reason(aggregate.windows());
        } else if (operation instanceof Contents contents) {
            return reason(contents.windows());
        } else if (operation instanceof Deduplicate.FirstSeen) {
            return "uniqueBy, if copies differ";
        } else if (operation instanceof Deduplicate.Lossy) {
            return "lossyUniqueBy";
        } else if (operation instanceof TableLookup lookup && lookup.latest()) {
            return "lookupLatest";
        }
        return operation instanceof AsyncSpec ? "lookupAsync" : null;
    }

    private static @Nullable String reason(ProcessSpec process) {
        if (!process.ordered()) {
            return process.broadcasts().isEmpty()
                    ? "process without inTimeOrder"
                    : "broadcast state without inTimeOrder";
        }
        if (process.states().stream().anyMatch(state -> state.kind() == StateSpec.Kind.PER_TASK)) {
            return "per-task state";
        }
        return process.states().stream().anyMatch(StateSpec::byClock) ? "state that expires by the clock" : null;
    }

    private static @Nullable String reason(WindowSpec windows) {
        if (windows.processingTime()) {
            return "processing-time windows";
        }
        if (windows.assignment() instanceof WindowSpec.Counted) {
            return "count windows";
        }
        boolean steered =
                windows.trigger() != null || windows.eviction() != null || (windows.purging() && windows.firesEarly());
        return steered ? "a trigger or an evictor" : null;
    }

    private static boolean varies(MeasureSpec measure) {
        return measure.calculation() instanceof MeasureSpec.OfDoubles
                || measure.calculation() instanceof MeasureSpec.Quantiles;
    }
}
