package dev.millrace.flink.internal.job;

import dev.millrace.operators.stage.StepFailure;
import dev.millrace.protocol.Refusal;
import java.util.Optional;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.util.ExceptionUtils;

/** Keeps Flink from restarting a job for a failure that it would meet again. */
public final class Halts {
    private Halts() {}

    /** The exception to throw to Flink in place of this one. */
    public static RuntimeException forFlink(RuntimeException failure) {
        return failure instanceof Refusal || failure instanceof StepFailure
                ? new SuppressRestartsException(failure)
                : failure;
    }

    /** The halt behind a job's failure, if it was one. */
    public static Optional<Throwable> causeOf(Throwable jobFailure) {
        return ExceptionUtils.findThrowableSerializedAware(
                        jobFailure, SuppressRestartsException.class, Halts.class.getClassLoader())
                .map(Throwable::getCause);
    }
}
