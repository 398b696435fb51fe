package dev.millrace.runtime.internal.kept;

import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Retryable;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.sink.CommitLog;
import dev.millrace.state.checkpoint.CheckpointReader;
import dev.millrace.state.checkpoint.CheckpointRef;
import java.util.Optional;
import java.util.function.Function;

/**
 * Reads a committed checkpoint, the last or nearly, of a chain that may be running.
 *
 * <p>A chain can delete a checkpoint in less time than it takes to learn its name from the commit log. So if the named
 * one is gone, this reads the newest file of the same attempt, and asks the log afterwards. That file counts only if
 * the log then shows it, or a later checkpoint of the same attempt, as committed.
 */
public final class LastCheckpoint {
    private static final int TRIES = 100;

    private record Unconfirmed<T>(CheckpointRef checkpoint, T result) {
        boolean isConfirmedBy(CommitRecord last) {
            return checkpoint.sharesAttemptWith(last.checkpoint()) && last.number() >= checkpoint.number();
        }
    }

    private final String name;
    private final Environment environment;
    private final Cluster cluster;

    /** @param environment with the store of {@code name} */
    public LastCheckpoint(String name, Environment environment, Cluster cluster) {
        this.name = name;
        this.environment = environment;
        this.cluster = cluster;
    }

    /**
     * Empty if the name has never committed.
     *
     * @param reading may be called several times, and refuses if a file is missing. The outputs of the record that it
     *     is given may be those of a slightly earlier commit.
     * @throws Refusal if it does so for a checkpoint that has not been superseded
     */
    public <T> Optional<T> read(Function<CommitRecord, T> reading) {
        try (CommitLog log = environment.commitLog(name, cluster)) {
            Optional<Unconfirmed<T>> caught = Optional.empty();
            for (int tried = 0; tried < TRIES; tried++) {
                CommitRecord last = log.peek().orElse(null);
                if (last == null) {
                    return Optional.empty();
                }
                if (caught.isPresent() && caught.get().isConfirmedBy(last)) {
                    return Optional.of(caught.get().result());
                }
                try {
                    return Optional.of(reading.apply(last));
                } catch (Refusal e) {
                    // An old copy of the store also lacks the file while the log moves on, but it has nothing later.
                    if (!CheckpointReader.hasLater(environment.store(), last.number())
                            || (!log.hasOpenTransaction() && log.peek().equals(Optional.of(last)))) {
                        throw e;
                    }
                    // One that waits for its commit to show is kept, or a slow log could never confirm any.
                    if (caught.isEmpty() || !caught.get().checkpoint().sharesAttemptWith(last.checkpoint())) {
                        caught = catchNewest(last, reading);
                    }
                }
            }
        }
        throw Retryable.failure(
                "The last checkpoint of '%s' was deleted or unreadable %d times in a row. Try again, or stop the chain."
                        .formatted(name, TRIES),
                null);
    }

    private <T> Optional<Unconfirmed<T>> catchNewest(CommitRecord last, Function<CommitRecord, T> reading) {
        try {
            return CheckpointReader.newestAfter(CheckpointRef.of(environment.store(), last))
                    .map(file -> {
                        CommitRecord hoped = new CommitRecord(
                                last.chain(),
                                CheckpointRef.numberOf(file),
                                file,
                                environment.clock().epochMillis(),
                                false,
                                last.outputs());
                        return new Unconfirmed<>(CheckpointRef.of(environment.store(), hoped), reading.apply(hoped));
                    });
        } catch (Refusal halfWrittenOrGone) {
            return Optional.empty();
        }
    }
}
