package dev.millrace.api;

/**
 * Thrown by a step's function to turn the current record into a dead letter with the reason {@code rejected}. A
 * function that changes state or emits may throw it only before it has done either.
 */
public final class Reject extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The problem becomes the dead letter's {@code millrace.error} header. */
    public Reject(String problem) {
        super(problem, null, false, false);
    }
}
