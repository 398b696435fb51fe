package dev.millrace.options;

import dev.millrace.api.Pipeline;
import dev.millrace.protocol.Refusal;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/**
 * The words of the command line. A missing quote or a mistyped flag can put a secret anywhere among them, so picocli's
 * messages, which quote what they found, are never shown. The model is built by hand because annotations start slower.
 */
public final class Arguments<V extends Verb> {
    private static final String HELP = "help";
    private static final Pattern WORD = Pattern.compile("\\p{L}[\\p{L}_-]{0,30}");
    private static final Pattern FLAG = Pattern.compile("(--[a-z][a-zA-Z.-]*)(=.*)?", Pattern.DOTALL);
    private static final Pattern ENTRY = Pattern.compile("([\\w.-]+)=(.*)", Pattern.DOTALL);

    private final List<Pipeline> pipelines;
    private final boolean named;
    private final List<String> args;
    private final List<V> commands;
    private final V command;
    private final CommandLine parser;
    private final ParseResult parsed;

    /**
     * @param commands the first may also follow its options
     * @param named whether the pipeline's name follows the command
     */
    public Arguments(List<V> commands, List<Pipeline> pipelines, boolean named, String... args) {
        if (pipelines.isEmpty()
                || pipelines.stream().map(Pipeline::name).distinct().count() < pipelines.size()) {
            throw new Refusal("A jar needs at least one pipeline, and each with its own name.");
        }
        this.pipelines = pipelines;
        this.named = named;
        this.args = List.of(args);
        this.commands = commands;
        this.command = command(args.length == 0 ? "" : args[0]).orElse(commands.get(0));
        this.parser = new CommandLine(model(command))
                .setExpandAtFiles(false)
                .setInterpolateVariables(false)
                .setTrimQuotes(false)
                .setPosixClusteredShortOptionsAllowed(false)
                .setUnmatchedArgumentsAllowed(true);
        try {
            this.parsed = parser.parseArgs(args);
        } catch (MissingParameterException e) {
            throw new Refusal(((OptionSpec) e.getMissing().get(0)).longestName() + " needs a value. See --help.");
        } catch (ParameterException e) {
            String what = e.getArgSpec() instanceof OptionSpec option ? option.longestName() : "An option";
            throw new Refusal(what + " is repeated, or has a value that it does not take. See --help.");
        }
    }

    public boolean asksForHelp() {
        return parsed.isUsageHelpRequested() || (!args.isEmpty() && args.get(0).equals(HELP));
    }

    public List<Pipeline> pipelines() {
        return pipelines;
    }

    public boolean namesPipeline() {
        return named;
    }

    public V command() {
        return command;
    }

    /** The values of one of the command's own flags, in order. A switch has the value true or false. */
    List<Value> given(Flag flag) {
        List<String> texts = !flag.isSwitch()
                ? given(flag.name())
                : parsed.hasMatchedOption(flag.name())
                        ? List.of(parsed.matchedOptionValue(flag.name(), true).toString())
                        : List.of();
        return texts.stream().map(text -> new Value(text, flag.name())).toList();
    }

    public Values values() {
        Values values = new Values();
        for (Option option : Option.values()) {
            if (option.isSwitch() && parsed.hasMatchedOption(option.flag())) {
                values.put(
                        option.key(),
                        parsed.matchedOptionValue(option.flag(), true).toString(),
                        option.flag());
            } else if (option.label.equals(Option.LIST) && parsed.hasMatchedOption(option.flag())) {
                values.put(option.key(), String.join(",", given(option.flag())), option.flag());
            } else {
                given(option.flag()).forEach(text -> values.put(option.key(), text, option.flag()));
            }
        }
        addEntries(values, Flag.PARAM.name(), Values.PARAM);
        addEntries(values, Flag.KAFKA.name(), Values.KAFKA);
        return values;
    }

    /** The pipeline to run. Refuses any word that is left over. */
    public Pipeline pipeline() {
        List<String> words = parsed.unmatched();
        if (words.isEmpty() || !words.get(0).equals(command.word())) {
            // A flag's absence follows from the command's, unless the flag comes first.
            if (!words.isEmpty() && words.get(0).startsWith("-") && args.contains(command.word())) {
                refuseOption(words.get(0));
            }
            throw new Refusal(noCommand());
        }
        words.forEach(this::refuseOption);
        Pipeline pipeline = named ? find(words) : pipelines.get(0);
        int expected = named ? 2 : 1;
        if (words.size() > expected) {
            throw new Refusal("Argument %d does not fit '%s'. Put quotes around a value that has spaces. See --help."
                    .formatted(args.lastIndexOf(words.get(expected)) + 1, synopsis()));
        }
        return pipeline;
    }

    /** The command about which help is asked, if any. */
    public Optional<V> helpTopic() {
        return args.stream()
                .dropWhile(word -> word.equals(HELP) || word.equals("--help") || word.equals("-h"))
                .findFirst()
                .flatMap(this::command);
    }

    private Optional<V> command(String word) {
        return commands.stream().filter(one -> one.word().equals(word)).findFirst();
    }

    private String noCommand() {
        List<String> known = commands.stream().map(Verb::word).toList();
        String first = args.isEmpty() ? "" : args.get(0);
        // Only the first word is surely not part of a secret.
        String problem = WORD.matcher(first).matches()
                ? "There is no command '%s'.%s".formatted(first, Spelling.suggest(first, known))
                : "The command must come first.";
        return "%s The form is 'COMMAND%s [OPTIONS]', and the commands are %s."
                .formatted(problem, named ? " PIPELINE" : "", String.join(", ", known));
    }

    /** Returns if the word does not look like a flag. */
    private void refuseOption(String word) {
        String name = word.split("=", 2)[0];
        List<String> owners = commands.stream()
                .filter(other -> other.flags().stream().map(Flag::name).anyMatch(name::equals))
                .map(Verb::word)
                .toList();
        if (!owners.isEmpty() && !owners.contains(command.word())) {
            throw new Refusal("'%s' has no option %s, which belongs to %s. See '%1$s --help'."
                    .formatted(command.word(), name, String.join(", ", owners)));
        }
        String hint = Spelling.suggest(
                name,
                parser.getCommandSpec().options().stream()
                        .map(OptionSpec::longestName)
                        .toList());
        if (FLAG.matcher(word).matches()) {
            throw new Refusal("There is no option %s.%s See '%s --help'.".formatted(name, hint, command.word()));
        }
        // A word processor turns two hyphens into a dash.
        if (!hint.isEmpty() && name.matches("(?s)\\p{Pd}.*")) {
            throw new Refusal("Argument %d is not an option.%s".formatted(args.indexOf(word) + 1, hint));
        }
    }

    private Pipeline find(List<String> words) {
        String name = words.size() > 1 ? words.get(1) : "";
        for (Pipeline pipeline : pipelines) {
            if (pipeline.name().equals(name)) {
                return pipeline;
            }
        }
        // Only the word straight after the command is surely not part of a secret.
        boolean safeToShow = args.indexOf(name) == 1 && !name.startsWith("-");
        throw new Refusal("%s This jar has %s."
                .formatted(
                        safeToShow
                                ? "There is no pipeline '%s'.".formatted(name)
                                : "Name a pipeline after '%s'.".formatted(command.word()),
                        pipelines.stream().map(Pipeline::name).collect(Collectors.joining(", "))));
    }

    private String synopsis() {
        return command.word() + (named ? " PIPELINE [OPTIONS]" : " [OPTIONS]");
    }

    private void addEntries(Values values, String flag, String prefix) {
        for (String text : given(flag)) {
            Matcher entry = ENTRY.matcher(text);
            if (!entry.matches()) {
                throw new Refusal("%s takes NAME=VALUE, with no space around the '='.".formatted(flag));
            }
            values.put(prefix + entry.group(1), entry.group(2), flag + " " + entry.group(1));
        }
    }

    private List<String> given(String flag) {
        List<String> texts = parsed.matchedOptionValue(flag, List.of());
        for (String text : texts) {
            // The flag's own value was left out, and it took an unknown flag in its place.
            if (text.startsWith("--")) {
                throw new Refusal(flag + " needs a value. See --help.");
            }
        }
        return texts;
    }

    private static CommandSpec model(Verb command) {
        CommandSpec model = CommandSpec.create();
        Stream.concat(command.flags().stream(), Stream.of(Flag.PARAM, Flag.KAFKA))
                .forEach(flag -> model.addOption(spec(flag.name(), flag.isSwitch())));
        for (Option option : Option.values()) {
            model.addOption(spec(option.flag(), option.isSwitch()));
        }
        return model.addOption(
                OptionSpec.builder("-h", "--help").usageHelp(true).build());
    }

    private static OptionSpec spec(String flag, boolean isSwitch) {
        return isSwitch
                ? OptionSpec.builder(flag).type(boolean.class).build()
                : OptionSpec.builder(flag)
                        .type(List.class)
                        .auxiliaryTypes(String.class)
                        .arity("1")
                        .build();
    }
}
