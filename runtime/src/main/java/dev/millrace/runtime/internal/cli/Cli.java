package dev.millrace.runtime.internal.cli;

import dev.millrace.api.Pipeline;
import dev.millrace.options.Arguments;
import dev.millrace.options.Invocation;
import dev.millrace.options.StopSignal;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Retryable;
import dev.millrace.protocol.bytes.MalformedBytes;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.Outcome;
import dev.millrace.runtime.internal.SystemThreads;
import java.util.List;
import java.util.ResourceBundle;
import java.util.function.UnaryOperator;

/** Runs one command. It takes over the process's signals and uncaught exceptions, so call it only from a main method. */
public final class Cli {
    private Cli() {}

    /**
     * Returns the exit status.
     *
     * @param named whether the command line names the pipeline; if not, there is only one
     * @param decorate may wrap the clock, the threads, Kafka and the store
     */
    public static int run(List<Pipeline> pipelines, boolean named, String[] args, UnaryOperator<Environment> decorate) {
        SystemThreads.haltOnError();
        StopSignal signal = StopSignal.install();
        int status = Outcome.Kind.FAILED.exitStatus();
        try {
            Arguments<Command> arguments = Commands.parse(pipelines, named, args);
            if (List.of(args).equals(List.of("--version"))) {
                System.out.println("Millrace "
                        + ResourceBundle.getBundle(Cli.class.getPackageName() + ".build")
                                .getString("version"));
                status = 0;
            } else if (arguments.asksForHelp()) {
                System.out.print(HelpText.of(arguments));
                status = 0;
            } else if (args.length == 0) {
                System.err.print(HelpText.of(arguments));
                status = Outcome.Kind.REFUSED.exitStatus();
            } else {
                Invocation invocation = new Invocation(arguments, System.getenv(), Cli::say);
                status = arguments.command().run(invocation, new Host(decorate, signal, System.out, System.err));
            }
        } catch (Refusal e) {
            say(String.valueOf(e.getMessage()));
            status = Outcome.Kind.REFUSED.exitStatus();
        } catch (MalformedBytes e) {
            say(String.valueOf(e.inCheckpoint("The stored state").getMessage()));
            status = Outcome.Kind.REFUSED.exitStatus();
        } catch (Retryable e) {
            say(String.valueOf(e.getMessage()));
        } finally {
            signal.ended(status);
        }
        return status;
    }

    private static void say(String message) {
        System.err.println("millrace: " + Report.oneLine(message));
    }
}
