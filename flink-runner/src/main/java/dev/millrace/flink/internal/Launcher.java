package dev.millrace.flink.internal;

import static java.util.Objects.requireNonNull;

import dev.millrace.flink.internal.job.Halts;
import dev.millrace.flink.internal.job.Pipelines;
import dev.millrace.operators.stage.StepFailure;
import dev.millrace.options.Arguments;
import dev.millrace.options.Invocation;
import dev.millrace.options.StopSignal;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Retryable;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.core.fs.Path;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Runs one command, under Flink's client or in a process of its own. */
public final class Launcher {
    private static final int FAILED = 1;
    private static final int REFUSED = 2;

    private Launcher() {}

    public static void run(Pipelines pipelines, boolean named, String[] args) {
        if (!FlinkSettings.isEmbedded()) {
            try {
                Optional<Submission> job = prepare(pipelines, named, args);
                if (job.isPresent()) {
                    job.get().environment().execute(job.get().graph());
                }
            } catch (Exception e) {
                ExceptionUtils.rethrow(e);
            }
            return;
        }
        StopSignal signal = StopSignal.install();
        int status = FAILED;
        try {
            Optional<Submission> job = prepare(pipelines, named, args);
            if (job.isPresent()) {
                runHere(job.get(), signal);
            }
            status = 0;
        } catch (Exception e) {
            status = report(e);
        } finally {
            signal.ended(status);
        }
        System.exit(status);
    }

    /** Empty if there is nothing to run. */
    static Optional<Submission> prepare(Pipelines pipelines, boolean named, String... args)
            throws InterruptedException {
        var arguments = new Arguments<>(List.of(FlinkCommand.values()), pipelines.build(), named, args);
        if (arguments.asksForHelp()) {
            System.out.print(FlinkCommand.help(arguments));
            return Optional.empty();
        }
        return Submission.prepare(
                pipelines, arguments.command(), new Invocation(arguments, System.getenv(), Launcher::say));
    }

    /** A signal stops the job with a savepoint, which leaves no transaction open. */
    private static void runHere(Submission job, StopSignal signal) throws Exception {
        JobClient client = job.environment().executeAsync(job.graph());
        CompletableFuture<Object> ended = new CompletableFuture<>();
        BiConsumer<Object, @Nullable Throwable> end = (result, failure) -> {
            if (failure == null) {
                ended.complete(result);
            } else {
                ended.completeExceptionally(failure);
            }
        };
        var unused = client.getJobExecutionResult().whenComplete(end);
        signal.onSignal(() -> {
            var unusedStop = client.stopWithSavepoint(
                            false, new Path(job.run(), Runs.STOP).toString(), SavepointFormatType.NATIVE)
                    .whenComplete(end);
        });
        ended.get();
    }

    private static int report(Exception failure) {
        Throwable cause = Halts.causeOf(failure).orElse(failure);
        boolean refused = cause instanceof Refusal || cause instanceof StepFailure;
        if (refused || cause instanceof Retryable) {
            say(String.valueOf(cause.getMessage()));
        }
        if (!(cause instanceof Refusal || cause instanceof Retryable)) {
            (refused ? requireNonNull(cause.getCause()) : cause).printStackTrace(System.err);
        }
        return refused ? REFUSED : FAILED;
    }

    private static void say(String message) {
        System.err.println("millrace: " + message);
    }
}
