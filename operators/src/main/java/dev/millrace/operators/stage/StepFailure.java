package dev.millrace.operators.stage;

import dev.millrace.api.internal.Step;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.Skips;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The user's code threw. The chain halts, since the same record would meet the same code again. */
public final class StepFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    StepFailure(Step step, @Nullable Origin origin, Exception cause) {
        super(
                "Step '%s' (%s) failed%s: %s%s"
                        .formatted(
                                step.label(),
                                step.site(),
                                origin == null ? "" : " at " + origin.describe(),
                                cause,
                                advice(origin, cause)),
                cause);
    }

    private StepFailure(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** It leaves out the key, as a message does every payload. */
    public StepFailure inTimer(String name, long timeMillis) {
        String where = "%s (in the timer '%s' at %s; throw Reject there to get a dead letter with its key)";
        return new StepFailure(where.formatted(getMessage(), name, Instant.ofEpochMilli(timeMillis)), getCause());
    }

    private static String advice(@Nullable Origin origin, Exception cause) {
        return origin == null || cause.toString().endsWith(".") ? Skips.advice(origin) : "." + Skips.advice(origin);
    }
}
