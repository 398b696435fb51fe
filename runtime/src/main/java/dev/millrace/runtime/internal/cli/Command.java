package dev.millrace.runtime.internal.cli;

import dev.millrace.options.Invocation;
import dev.millrace.options.Verb;

/** One command of the local engine. */
interface Command extends Verb {
    /** Returns the exit status. A {@code Refusal} gives status 2 and a {@code Retryable} 1, each with its message. */
    int run(Invocation invocation, Host host);
}
