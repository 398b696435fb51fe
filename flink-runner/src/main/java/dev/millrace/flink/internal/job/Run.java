package dev.millrace.flink.internal.job;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One submission of a name.
 *
 * @param directory where it checkpoints
 * @param resumes whether it starts from a checkpoint or a savepoint
 * @param savepoint its path, if the user has named it
 */
public record Run(
        String directory, boolean resumes, @Nullable String savepoint, long submittedMillis) implements Serializable {}
