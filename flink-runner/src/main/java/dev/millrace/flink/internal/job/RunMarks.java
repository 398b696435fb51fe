package dev.millrace.flink.internal.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The files by which a job tells later submissions how far it has committed. Its checkpoints cannot: Flink deletes
 * them when a job finishes, and a stop commits a savepoint that lies elsewhere. Owned by the source's coordinator.
 */
public final class RunMarks {
    /** Holds the savepoint's path. The other marks are empty. */
    public static final String FROM_SAVEPOINT = "from-savepoint";

    /** Followed by the number of the checkpoint or savepoint. */
    public static final String COMMITTED = "committed-";

    /** Stands in place of {@link #COMMITTED} once a bounded run has read all of its input. */
    public static final String ENDED = "ended-";

    private static final Logger LOG = LoggerFactory.getLogger(RunMarks.class);

    private final Path run;
    private @Nullable Path last;

    public RunMarks(String run) {
        this.run = new Path(run);
    }

    public void beganFrom(String savepoint) {
        try {
            write(FROM_SAVEPOINT, savepoint);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void committed(long checkpoint, boolean ended) {
        try {
            Path earlier = last;
            last = write((ended ? ENDED : COMMITTED) + checkpoint, "");
            if (earlier != null) {
                run.getFileSystem().delete(earlier, false);
            }
        } catch (IOException e) {
            // The checkpoint is complete, so failing the job would protect nothing.
            LOG.warn("Could not note checkpoint {} in {}: {}", checkpoint, run.getPath(), e.getMessage());
        }
    }

    private Path write(String name, String text) throws IOException {
        Path file = new Path(run, name);
        try (OutputStream out = file.getFileSystem().create(file, FileSystem.WriteMode.OVERWRITE)) {
            out.write(text.getBytes(UTF_8));
        }
        return file;
    }
}
