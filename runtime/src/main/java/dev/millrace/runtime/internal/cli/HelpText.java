package dev.millrace.runtime.internal.cli;

import static dev.millrace.options.HelpPage.flags;

import dev.millrace.api.Pipeline;
import dev.millrace.options.Arguments;
import dev.millrace.options.Flag;
import dev.millrace.options.HelpPage;
import dev.millrace.options.Option;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What {@code --help} prints. */
final class HelpText {
    private static final String LAUNCHER = "java -jar JAR";

    private static final List<Flag> WHICH_CHAIN = Stream.concat(
                    flags(Option.CONFIG, Option.BOOTSTRAP_SERVERS, Option.CHECKPOINT_DIR, Option.NAME).stream(),
                    Stream.of(Flag.PARAM, Flag.KAFKA))
            .toList();

    private HelpText() {}

    static String of(Arguments<Command> arguments) {
        return arguments
                .helpTopic()
                .map(asked -> of(asked, arguments.pipelines(), arguments.namesPipeline()))
                .orElseGet(() -> overview(arguments.pipelines(), arguments.namesPipeline()));
    }

    /** The commands, the pipelines, and the options that every command needs. */
    private static String overview(List<Pipeline> pipelines, boolean named) {
        HelpPage page = new HelpPage(LAUNCHER, "COMMAND", pipelines, named);
        page.commands(Commands.ALL);
        page.pipelines();
        page.section("Which chain", WHICH_CHAIN);
        page.paragraph("'COMMAND --help' lists a command's own options, and 'run --help' all the shared ones.");
        page.paragraph("--version prints the version of Millrace.");
        return page.text();
    }

    private static String of(Command command, List<Pipeline> pipelines, boolean named) {
        HelpPage page = new HelpPage(LAUNCHER, command.word(), pipelines, named);
        page.paragraph(command.summary());
        if (command.equals(Commands.RUN)) {
            page.pipelines();
            page.section("Which chain", WHICH_CHAIN);
            sharedOptions(page);
        } else {
            page.section("Options", command.flags());
            page.section("Which chain", WHICH_CHAIN);
            page.paragraph("It also accepts the shared options that 'run --help' lists, so one file serves all.");
        }
        return page.text();
    }

    private static void sharedOptions(HelpPage page) {
        List<Flag> reading = new ArrayList<>(flags(Option.FROM));
        reading.addAll(Commands.RUN.flags());
        reading.addAll(flags(Option.UNTIL, Option.IDLE_TIMEOUT, Option.LAYERS, Option.UPSTREAM));
        page.section("What to read", reading);
        page.section("Size", flags(Option.PARALLELISM, Option.STATE, Option.STATE_MEMORY, Option.STATE_DIR));
        page.section(
                "Checkpoints",
                flags(
                        Option.CHECKPOINT_INTERVAL,
                        Option.RETAIN_EVERY,
                        Option.RETAIN_FOR,
                        Option.S3_ENDPOINT,
                        Option.S3_REGION,
                        Option.S3_PATH_STYLE));
        page.section("Monitoring", flags(Option.HTTP_PORT, Option.HTTP_ADDRESS));
        page.section(
                "Timeouts and restarts",
                flags(
                        Option.CONNECT_TIMEOUT,
                        Option.TRANSACTION_TIMEOUT,
                        Option.CHECKPOINT_TIMEOUT,
                        Option.RESTART_POLICY,
                        Option.MAX_RESTARTS,
                        Option.RESTART_DELAY,
                        Option.RESTART_MAX_DELAY,
                        Option.RESTART_WINDOW));
        page.section(
                "Past a refusal",
                flags(Option.SKIP, Option.ACCEPT_GAPS, Option.DROP_STATE, Option.RENAME_STATE, Option.DROP_INPUT));
    }
}
