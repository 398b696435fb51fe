package dev.millrace.runtime.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.protocol.agent.Agent;
import dev.millrace.protocol.agent.PlatformThreads;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** Runs a command's main thread, and says what becomes of the process if a thread dies. */
public final class SystemThreads {
    private SystemThreads() {}

    /** Runs the supervisor on the calling thread. */
    public static Outcome runToEnd(Supervisor supervisor) {
        return runToEnd(supervisor, supervisor::outcome);
    }

    public static Outcome runToEnd(Agent agent, Supplier<Optional<Outcome>> outcome) {
        PlatformThreads.loop(agent, () -> outcome.get().isPresent());
        return outcome.get().orElseThrow();
    }

    /**
     * Makes whatever ends a thread, an {@code Error} above all, end the process with status 1. It halts at once:
     * shutdown hooks could need memory that is not there, or wait for the thread that died.
     */
    public static void haltOnError() {
        byte[] announcement = "Millrace ends after an uncaught error.\n".getBytes(UTF_8);
        Runtime runtime = Runtime.getRuntime();
        AtomicReference<byte[]> reserve = new AtomicReference<>(new byte[1 << 20]);
        // Loads the classes that halting needs, which a full heap would prevent.
        runtime.removeShutdownHook(new Thread(() -> {}));
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {
            try {
                reserve.set(null);
                System.err.write(announcement, 0, announcement.length);
                error.printStackTrace(System.err);
            } finally {
                runtime.halt(Outcome.Kind.FAILED.exitStatus());
            }
        });
    }
}
