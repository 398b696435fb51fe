package dev.millrace.flink.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.flink.internal.job.RunMarks;
import dev.millrace.options.Value;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Retryable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Comparator;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.UnsupportedFileSystemSchemeException;

/**
 * A name's directory on one of Flink's file systems. Each submission checkpoints into a new {@code run-N} there, so the
 * latest state is found without trusting a clock.
 */
final class Runs {
    /** Where a run in this process puts the savepoint with which it stops. */
    static final String STOP = "stop";

    private static final String RUN = "run-";
    private static final String CHECKPOINT = "chk-";
    private static final String METADATA = "_metadata";

    /** What the earlier runs have left. */
    sealed interface Last {
        record Nothing() implements Last {}

        record State(Path path) implements Last {}

        /** It has reached {@code --until end}, and Flink has deleted its checkpoints. */
        record Finished() implements Last {}

        /** The state that goes with its output is not here. As a rule it is a savepoint. */
        record Elsewhere() implements Last {}
    }

    private final Path directory;

    Runs(Value location, String name) {
        boolean url = location.text().matches("(?s)\\w[\\w+.-]+:/.*");
        directory = new Path(
                url
                        ? new Path(location.text())
                        : new Path(location.path().toAbsolutePath().toUri()),
                name);
    }

    Path directory() {
        return directory;
    }

    /** Whether a job has been started here. */
    boolean isUsed() {
        return !numbered(Stream.of(directory), RUN).isEmpty();
    }

    Path next() {
        return new Path(directory, RUN + (highest(directory, RUN) + 1));
    }

    Last last() {
        for (Path run : numbered(Stream.of(directory), RUN).values()) {
            // The savepoint has committed output that no checkpoint knows of.
            Optional<Last> stopped = firstWhole(children(new Path(run, STOP)).map(FileStatus::getPath));
            if (stopped.isPresent()) {
                return stopped.get();
            }
            long committed = highest(run, RunMarks.COMMITTED);
            long ended = highest(run, RunMarks.ENDED);
            Stream<Path> jobs = children(run).filter(FileStatus::isDir).map(FileStatus::getPath);
            Optional<Last> checkpoint =
                    firstWhole(numbered(jobs, CHECKPOINT).headMap(Math.max(committed, ended), true).values().stream());
            if (checkpoint.isPresent()) {
                return checkpoint.get();
            }
            if (ended > committed) {
                return new Last.Finished();
            }
            if (committed > 0 || find(run, RunMarks.FROM_SAVEPOINT).isPresent()) {
                return new Last.Elsewhere();
            }
        }
        return new Last.Nothing();
    }

    /** The same for each way in which Flink lets a savepoint be named. */
    static String savepointId(String given) {
        Path path = new Path(given);
        return (path.getName().equals(METADATA) ? path.getParent() : path).getPath();
    }

    /** The mark of a run that began from this savepoint and has committed since. */
    Optional<Path> markOfSpent(String savepointId) {
        return numbered(Stream.of(directory), RUN).values().stream()
                .filter(run -> highest(run, RunMarks.COMMITTED) > 0 || highest(run, RunMarks.ENDED) > 0)
                .flatMap(run -> find(run, RunMarks.FROM_SAVEPOINT).stream())
                .map(FileStatus::getPath)
                .filter(mark -> read(mark).equals(savepointId))
                .findFirst();
    }

    private static String read(Path file) {
        try (InputStream in = file.getFileSystem().open(file)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw Retryable.failure("Cannot read %s: %s".formatted(file.getPath(), e.getMessage()), e);
        }
    }

    /** Flink writes a snapshot's metadata last. */
    private Optional<Last> firstWhole(Stream<Path> snapshots) {
        return snapshots
                .filter(snapshot -> find(snapshot, METADATA).isPresent())
                .<Last>map(Last.State::new)
                .findFirst();
    }

    /** 0 if there is none. */
    private long highest(Path parent, String prefix) {
        return numbered(Stream.of(parent), prefix).keySet().stream().findFirst().orElse(0L);
    }

    /** Highest first. */
    private NavigableMap<Long, Path> numbered(Stream<Path> parents, String prefix) {
        NavigableMap<Long, Path> found = new TreeMap<>(Comparator.reverseOrder());
        parents.flatMap(this::children)
                .map(FileStatus::getPath)
                .filter(path -> path.getName().matches(prefix + "[0-9]{1,18}"))
                .forEach(path -> found.put(Long.parseLong(path.getName().substring(prefix.length())), path));
        return found;
    }

    private Optional<FileStatus> find(Path parent, String name) {
        return children(parent)
                .filter(file -> file.getPath().getName().equals(name))
                .findAny();
    }

    private Stream<FileStatus> children(Path parent) {
        try {
            FileSystem files = parent.getFileSystem();
            if (!files.exists(parent)) {
                return Stream.empty();
            }
            FileStatus[] listed = files.listStatus(parent);
            if (listed == null) {
                throw new IOException("it is not a directory that this user may read");
            }
            return Arrays.stream(listed);
        } catch (UnsupportedFileSystemSchemeException e) {
            throw new Refusal(
                    "Flink has no file system for --checkpoint-dir. Add its plugin for %s."
                            .formatted(parent.toUri().getScheme()),
                    e);
        } catch (IOException e) {
            throw Retryable.failure("Cannot list %s: %s".formatted(parent.getPath(), e.getMessage()), e);
        }
    }
}
