package dev.millrace.options;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Turns SIGTERM and SIGINT into a last commit and the run's own exit status, where the JVM would give 143 or 130. */
public final class StopSignal {
    /** Below the 30 s after which Kubernetes sends SIGKILL. */
    private static final int PATIENCE_SECONDS = 25;

    private static final int FAILED = 1;

    private final Thread hook = new Thread(this::stop, "millrace-stop");
    private final CompletableFuture<Integer> status = new CompletableFuture<>();
    private boolean signalled;
    private Runnable requestStop = () -> {};

    public static StopSignal install() {
        StopSignal signal = new StopSignal();
        Runtime.getRuntime().addShutdownHook(signal.hook);
        return signal;
    }

    /** Runs the action when a signal comes, or now if one has. */
    public synchronized void onSignal(Runnable action) {
        requestStop = action;
        if (signalled) {
            action.run();
        }
    }

    /** Call once everything has been printed: after a signal, the process ends at once. */
    public void ended(int exitStatus) {
        status.complete(exitStatus);
        try {
            // Halting at an ordinary exit would cut short other hooks, such as a profiler's.
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            // The hook is running, and halts with the status.
        }
    }

    private void stop() {
        synchronized (this) {
            signalled = true;
            requestStop.run();
        }
        int exitStatus = FAILED;
        try {
            exitStatus = status.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
        } catch (TimeoutException | ExecutionException | InterruptedException e) {
            System.err.println("millrace: Could not stop within %d s. The next run resumes from the last commit."
                    .formatted(PATIENCE_SECONDS));
        }
        Runtime.getRuntime().halt(exitStatus);
    }
}
