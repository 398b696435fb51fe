package dev.millrace.runtime.internal.cli;

import dev.millrace.api.internal.Durations;
import dev.millrace.api.internal.Graph;
import dev.millrace.options.Invocation;
import dev.millrace.options.Option;
import dev.millrace.options.Values;
import dev.millrace.runtime.internal.inspect.topics.CommandWords;
import dev.millrace.runtime.internal.print.Plain;
import java.io.File;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Begins a {@code replay} command with the flags that this command was given. Variables and the file are not repeated,
 * since they will apply again. A value is shown only if it is known to be no secret.
 */
final class ReplayWords {
    /** Where the chain lives. The other options say how one run goes. */
    private static final Set<String> REPEATED = Set.of(
            "config",
            "bootstrap-servers",
            "checkpoint-dir",
            "layers",
            "upstream",
            "state",
            "state-dir",
            "state-memory",
            "s3-endpoint",
            "s3-region",
            "s3-path-style");

    private ReplayWords() {}

    static CommandWords of(Invocation invocation, String name) {
        List<String> words = new ArrayList<>(List.of("java", "-jar", jar(), "replay"));
        List<String> omitted = new ArrayList<>();
        invocation.pipelineWord().ifPresent(words::add);
        words.addAll(List.of("--name", name));
        Values flags = invocation.flagValues();
        for (Option option : Option.values()) {
            flags.find(option).filter(value -> REPEATED.contains(option.key())).ifPresent(value -> {
                if (!isShowable(value.text())) {
                    omitted.add(option.flag());
                } else if (option.isSwitch()) {
                    words.add(option.flag() + "=" + value.text());
                } else {
                    words.addAll(List.of(option.flag(), value.text()));
                }
            });
        }
        if (invocation.values().find(Option.CHECKPOINT_DIR).isEmpty()) {
            omitted.add(Option.CHECKPOINT_DIR.flag());
        }
        Set<String> topics = topics(Graph.of(invocation.chain()));
        flags.under(Values.PARAM).forEach((key, value) -> {
            if (topics.contains(value) || Durations.parse(value).isPresent()) {
                words.addAll(List.of("--param", key + "=" + value));
            } else {
                omitted.add("--param " + key);
            }
        });
        flags.under(Values.KAFKA).keySet().forEach(key -> omitted.add("--kafka " + key));
        return new CommandWords(words, omitted);
    }

    /** A URL can hold a password or a token, and an escaped control character would be another value. */
    private static boolean isShowable(String value) {
        return Plain.text(value).equals(value) && !value.matches(".*://.*[@?#].*");
    }

    private static Set<String> topics(Graph graph) {
        Set<String> topics = new HashSet<>();
        graph.sources().forEach(source -> topics.add(source.topic()));
        graph.openTopics().forEach(topic -> topics.add(topic.name()));
        graph.outputs().forEach(topic -> topics.add(topic.name()));
        return topics;
    }

    private static String jar() {
        String path = System.getProperty("java.class.path", "");
        boolean oneJar = path.endsWith(".jar") && !path.contains(File.pathSeparator);
        return oneJar && isShowable(path) ? path : "JAR";
    }
}
