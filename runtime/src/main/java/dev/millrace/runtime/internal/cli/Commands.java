package dev.millrace.runtime.internal.cli;

import dev.millrace.api.Pipeline;
import dev.millrace.options.Arguments;
import java.util.List;

/** Every command, in the order of the help. */
final class Commands {
    static final Command RUN = new RunCommand();

    static final List<Command> ALL = List.of(
            RUN,
            new CheckCommand(),
            new DescribeCommand(),
            new StatusCommand(),
            new StateCommand(),
            new TailCommand(),
            new DeadLettersCommand(),
            new SavepointCommand(),
            new ReplayCommand(),
            new DiffCommand(),
            new PromoteCommand(),
            new DiscardCommand(),
            new ResetCommand());

    private Commands() {}

    /** @param named whether the pipeline's name follows the command */
    static Arguments<Command> parse(List<Pipeline> pipelines, boolean named, String... args) {
        return new Arguments<>(ALL, pipelines, named, args);
    }
}
