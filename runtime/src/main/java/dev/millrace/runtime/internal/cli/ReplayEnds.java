package dev.millrace.runtime.internal.cli;

import dev.millrace.options.Flag;
import dev.millrace.options.Invocation;
import dev.millrace.options.Value;
import dev.millrace.protocol.Refusal;
import dev.millrace.runtime.internal.Outcome;
import dev.millrace.runtime.internal.diff.Spill;
import dev.millrace.runtime.internal.replay.Replay;
import java.nio.file.Files;
import java.nio.file.Path;

/** What {@code diff}, {@code promote} and {@code discard} share. */
final class ReplayEnds {
    static final Flag AS = new Flag("--as", "REPLAY", "The replay's name, as it was given to 'replay'.");
    static final Flag SPILL_DIR =
            new Flag("--spill-dir", "DIR", "Where rows are sorted. Default: the JVM's temporary directory.");

    private ReplayEnds() {}

    static Replay replay(Invocation invocation, Job job, Host host) {
        return new Replay(
                host.environment(job), job.settings().name(), invocation.get(AS).text());
    }

    /** For a command that has nothing to finish. */
    static void endOnSignal(Host host) {
        host.signal().onSignal(() -> host.signal().ended(Outcome.Kind.FAILED.exitStatus()));
    }

    /** Checked now, since the first file may be needed only after the live chain has been stopped. */
    static Spill spill(Invocation invocation) {
        Path directory = invocation
                .find(SPILL_DIR)
                .map(Value::path)
                .orElseGet(() -> Path.of(System.getProperty("java.io.tmpdir")));
        if (!Files.isDirectory(directory) || !Files.isWritable(directory)) {
            throw new Refusal("Rows cannot be sorted in %s, which is not a writable directory. Give one with %s."
                    .formatted(directory, SPILL_DIR.name()));
        }
        return new Spill(directory);
    }
}
