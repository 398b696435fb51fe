package dev.millrace.options;

import dev.millrace.api.Pipeline;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Lays out what {@code --help} prints. */
public final class HelpPage {
    private static final int WIDTH = 100;
    private static final int NAME_WIDTH = 16;
    private static final int FLAG_WIDTH = 34;

    private static final String FOOT = """

            A DURATION is a whole number and ms, s, m, h or d. A TIME is like 2026-03-01T00:00:00Z.
            Flags beat variables (MILLRACE_CHECKPOINT_DIR, MILLRACE_PARAM_IN, MILLRACE_KAFKA_CLIENT_RACK),
            which beat the file (checkpoint-dir, param.in, kafka.client.rack).
            Exit status: 0 done or stopped, 1 failed and worth repeating, 2 refused or replaced.
            """;

    private final List<Pipeline> pipelines;
    private final boolean named;
    private final StringBuilder text = new StringBuilder();

    /** @param launcher the words before the command */
    public HelpPage(String launcher, String word, List<Pipeline> pipelines, boolean named) {
        this.pipelines = pipelines;
        this.named = named;
        text.append("Usage: %s %s%s [OPTIONS]\n".formatted(launcher, word, named ? " PIPELINE" : ""));
    }

    public String text() {
        return text + FOOT;
    }

    public void paragraph(String line) {
        text.append('\n').append(line).append('\n');
    }

    public void commands(List<? extends Verb> all) {
        Map<String, String> rows = new LinkedHashMap<>();
        all.forEach(command -> rows.put(command.word(), command.summary()));
        table("Commands", NAME_WIDTH, rows);
    }

    public void pipelines() {
        Map<String, String> rows = new LinkedHashMap<>();
        pipelines.forEach(pipeline -> rows.put(pipeline.name(), pipeline.description()));
        table(named ? "Pipelines" : "Pipeline", NAME_WIDTH, rows);
    }

    public void section(String heading, List<Flag> flags) {
        Map<String, String> rows = new LinkedHashMap<>();
        flags.forEach(flag -> rows.put((flag.name() + " " + flag.label()).strip(), flag.description()));
        table(heading, FLAG_WIDTH, rows);
    }

    private void table(String heading, int indent, Map<String, String> rows) {
        text.append('\n').append(heading).append(":\n");
        rows.forEach((name, description) -> {
            StringBuilder line = new StringBuilder("  " + name + " ");
            for (String word : description.split("\\s+", -1)) {
                if (line.length() > indent && line.length() + 1 + word.length() > WIDTH) {
                    text.append(line).append('\n');
                    line.setLength(0);
                }
                line.append(" ".repeat(Math.max(1, indent - line.length()))).append(word);
            }
            text.append(line).append('\n');
        });
    }

    public static List<Flag> flags(Option... options) {
        return Stream.of(options)
                .map(option -> new Flag(
                        option.flag(),
                        option.label,
                        option.fallback == null || option.isSwitch()
                                ? option.description
                                : "%s Default: %s.".formatted(option.description, option.fallback)))
                .toList();
    }
}
