package dev.millrace.options;

import dev.millrace.api.Chain;
import dev.millrace.api.Pipeline;
import dev.millrace.api.internal.BadParameter;
import dev.millrace.api.internal.Graph;
import dev.millrace.protocol.Refusal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a command was given. Each method throws {@link Refusal} for a mistake in that. */
public final class Invocation {
    private static final Pattern FRAMEWORK =
            Pattern.compile("(java|jdk|sun|com\\.fasterxml|dev\\.millrace\\.(api|templates|formats))\\..*");

    private final Arguments<?> arguments;
    private final Pipeline pipeline;
    private final Values values;
    private @Nullable Chain chain;

    /** Flags beat the variables, which beat the file. */
    public Invocation(Arguments<?> arguments, Map<String, String> variables, Consumer<String> warnings) {
        this.arguments = arguments;
        Values given = arguments.values().over(Variables.read(variables, warnings));
        pipeline = arguments.pipeline();
        values = given.find(Option.CONFIG)
                .map(file -> given.over(ConfigFile.read(file.path())))
                .orElse(given);
    }

    /** The options that all commands share. */
    public Values values() {
        return values;
    }

    /** Only those that were given as flags. */
    public Values flagValues() {
        return arguments.values();
    }

    public Pipeline pipeline() {
        return pipeline;
    }

    /** The word that follows the command, unless the jar has only one chain. */
    public Optional<String> pipelineWord() {
        return arguments.namesPipeline() ? Optional.of(pipeline.name()) : Optional.empty();
    }

    /** Every value of a repeatable flag. */
    public List<Value> all(Flag flag) {
        return arguments.given(flag);
    }

    public Optional<Value> find(Flag flag) {
        List<Value> given = all(flag);
        if (given.stream().map(Value::text).distinct().count() > 1) {
            throw new Refusal("Two different values are given for %s. Keep one.".formatted(flag.name()));
        }
        return given.stream().findFirst();
    }

    public Value get(Flag flag) {
        return find(flag).orElseThrow(() -> new Refusal("%s %s is required.".formatted(flag.name(), flag.label())));
    }

    public boolean isSet(Flag flag) {
        return find(flag).filter(Value::isTrue).isPresent();
    }

    /** The whole chain, which is built once. */
    public Chain chain() {
        if (chain == null) {
            chain = build(pipeline, values.under(Values.PARAM));
        }
        return chain;
    }

    /** The layers that run under this name. */
    public Graph graph() {
        return Placement.apply(Graph.of(chain()), values);
    }

    /** @throws Refusal for any failure of the pipeline */
    public static Chain build(Pipeline pipeline, Map<String, String> parameters) {
        try {
            return pipeline.chain(parameters);
        } catch (BadParameter e) {
            throw new Refusal(String.valueOf(e.getMessage()), e);
        } catch (RuntimeException e) {
            throw unbuilt(pipeline, e);
        } catch (ExceptionInInitializerError e) {
            // Topics and measures are often constants.
            throw unbuilt(pipeline, Objects.requireNonNullElse(e.getCause(), e));
        }
    }

    private static Refusal unbuilt(Pipeline pipeline, Throwable cause) {
        String line = Arrays.stream(cause.getStackTrace())
                .filter(frame -> !FRAMEWORK.matcher(frame.getClassName()).matches())
                .findFirst()
                .map(frame -> " (at %s:%d)".formatted(frame.getFileName(), frame.getLineNumber()))
                .orElse("");
        Object problem =
                cause instanceof IllegalArgumentException && cause.getMessage() != null ? cause.getMessage() : cause;
        return new Refusal("Cannot build '%s'%s: %s".formatted(pipeline.name(), line, problem), cause);
    }
}
