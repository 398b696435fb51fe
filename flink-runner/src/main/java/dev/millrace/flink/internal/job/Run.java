package dev.millrace.flink.internal.job;

import java.io.Serializable;

/**
 * One submission of a name.
 *
 * @param directory where it checkpoints
 * @param resumes whether it starts from a checkpoint or a savepoint
 * @param fromSavepoint whether the user has named that
 */
public record Run(String directory, boolean resumes, boolean fromSavepoint, long submittedMillis)
        implements Serializable {}
