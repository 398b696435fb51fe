package dev.millrace.api.internal;

import java.lang.reflect.Type;

/**
 * Takes one table's {@link Captured.Row}s and passes on their changes, in order, less those that it has seen.
 *
 * @param windowMillis for how much event time a change is remembered
 */
public record DropRedeliveries(long windowMillis, Type changeType) implements Operation.Matching {}
