package dev.millrace.runtime.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.Chain;
import dev.millrace.api.Pipeline;
import dev.millrace.options.Arguments;
import dev.millrace.options.Invocation;
import dev.millrace.options.StopSignal;
import dev.millrace.protocol.Refusal;
import dev.millrace.runtime.internal.Environment;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;

/** Runs a command that starts no chain, in an environment of the test's. */
public final class Console {
    public record Answer(int status, String text) {}

    private Console() {}

    public static Answer run(Chain chain, Environment environment, String line) {
        String[] words = (line + " --bootstrap-servers unused:1 --checkpoint-dir target/unused").split(" ", -1);
        Arguments<Command> arguments = Commands.parse(List.of(Pipeline.of("any", "", params -> chain)), false, words);
        var bytes = new ByteArrayOutputStream();
        var out = new PrintStream(bytes, true, UTF_8);
        Host host = new Host(real -> environment, new StopSignal(), out, out);
        try {
            int status = arguments.command().run(new Invocation(arguments, Map.of(), warning -> {}), host);
            return new Answer(status, bytes.toString(UTF_8));
        } catch (Refusal e) {
            return new Answer(2, e.getMessage());
        }
    }
}
