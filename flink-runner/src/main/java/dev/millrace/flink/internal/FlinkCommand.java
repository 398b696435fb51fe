package dev.millrace.flink.internal;

import dev.millrace.options.Arguments;
import dev.millrace.options.Flag;
import dev.millrace.options.HelpPage;
import dev.millrace.options.Option;
import dev.millrace.options.Verb;
import java.util.ArrayList;
import java.util.List;

/** The commands that a Flink job's jar has. The others are the local jar's. */
enum FlinkCommand implements Verb {
    RUN("Submit the chain to Flink, resuming its latest checkpoint if there is one."),
    REPLAY("The same, as a job of its own that writes shadow topics.");

    static final Flag AS = new Flag("--as", "REPLAY", "Names the replay, which writes TOPIC.REPLAY. Required.");
    static final Flag FROM_OFFSETS = new Flag(
            "--from-offsets", "OFFSETS", "Start at TOPIC:0=120,TOPIC:1=95. Other partitions start at their beginning.");
    static final Flag FLINK = new Flag("--flink", "NAME=VALUE", "One of Flink's own settings. Repeatable.");

    private static final String LAUNCHER = "flink run JAR";

    private static final List<Flag> OWN_DEFAULTS = List.of(
            new Flag(
                    "--checkpoint-dir",
                    "DIR",
                    "Checkpoints are kept in DIR/NAME, on any of Flink's file systems. Required."),
            new Flag("--until", "END", "end: read what is there now, close every window and finish. Default: stopped."),
            new Flag(
                    "--checkpoint-interval",
                    "DURATION",
                    "How often output is committed. Default: Flink's setting, or 5s."),
            new Flag(
                    "--transaction-timeout", "DURATION", "An outage that outlasts this can lose output. Default: 15m."),
            new Flag("--parallelism", "N", "From 1 to 128. Default: Flink's setting."),
            new Flag("--state", "BACKEND", "heap or rocksdb. Default: Flink's setting."),
            new Flag("--state-dir", "DIR", "Where RocksDB works on each task manager."));

    private final String summary;

    FlinkCommand(String summary) {
        this.summary = summary;
    }

    @Override
    public String word() {
        return Option.spell(name());
    }

    @Override
    public String summary() {
        return summary;
    }

    @Override
    public List<Flag> flags() {
        return this == RUN ? List.of(FLINK) : List.of(FLINK, AS, FROM_OFFSETS);
    }

    static String help(Arguments<FlinkCommand> arguments) {
        HelpPage page = new HelpPage(LAUNCHER, "COMMAND", arguments.pipelines(), arguments.namesPipeline());
        page.commands(List.of(values()));
        page.pipelines();
        List<Flag> options =
                new ArrayList<>(HelpPage.flags(Option.CONFIG, Option.BOOTSTRAP_SERVERS, Option.NAME, Option.FROM));
        options.addAll(OWN_DEFAULTS);
        options.addAll(HelpPage.flags(
                Option.IDLE_TIMEOUT,
                Option.LAYERS,
                Option.UPSTREAM,
                Option.CONNECT_TIMEOUT,
                Option.CHECKPOINT_TIMEOUT,
                Option.SKIP,
                Option.ACCEPT_GAPS));
        options.addAll(List.of(Flag.PARAM, Flag.KAFKA, FLINK));
        page.section("Options", options);
        page.section("Options of replay", List.of(AS, FROM_OFFSETS));
        return page.text();
    }
}
