package dev.millrace.operators.operator;

import dev.millrace.api.internal.Step;
import dev.millrace.protocol.DeadLetterReason;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.Receiver;
import dev.millrace.protocol.StepContext;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where a step's late records go: to a flow of the user's if one reads them, otherwise to the dead letters. */
public final class LateRecords {
    private final @Nullable Receiver flow;
    private final StepContext step;

    /** @param used the ports of the step that something reads */
    public LateRecords(OperatorContext context, Set<Integer> used, int input) {
        int port = Step.latePort(input);
        flow = used.contains(port) ? context.output(port) : null;
        step = context.step();
    }

    public void add(Object value, long time, long stamp, @Nullable Origin origin) {
        if (flow != null) {
            flow.accept(value, time, stamp, origin);
        } else {
            String error = "event time %s is too far behind the watermark %s"
                    .formatted(Instant.ofEpochMilli(time), Instant.ofEpochMilli(stamp));
            step.deadLetter(DeadLetterReason.LATE, error, value, origin);
        }
    }
}
