package dev.millrace.runtime.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.Pipeline;
import dev.millrace.options.Arguments;
import dev.millrace.options.Flag;
import dev.millrace.options.Option;
import dev.millrace.protocol.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the jar tells someone who does not know its words, or has mistyped one. */
class HelpTest {
    private static final String DESCRIPTION = "Copies 100% of ${HOME}, @|bold as it is|@.";
    private static final Pipeline COPY = Pipeline.of("copy", DESCRIPTION, params -> {
        throw new AssertionError("Help needs no chain");
    });

    @ParameterizedTest
    @ValueSource(strings = {"--help", "-h", "help", "help me", "stauts --help"})
    void theOverviewListsEveryCommandAndPipeline(String line) {
        assertThat(help(line))
                .contains(DESCRIPTION, "--config FILE")
                .contains(Commands.ALL.stream()
                        .map(Command::word)
                        .map("\n  %s "::formatted)
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"run --help", "run copy --help", "help run"})
    void theHelpOfRunListsEverySharedOption(String line) {
        assertThat(help(line))
                .contains(DESCRIPTION, "--param", "--kafka", "--from-savepoint")
                .contains(Stream.of(Option.values())
                        .map(Option::flag)
                        .map("\n  %s "::formatted)
                        .toList());
    }

    @Test
    void eachCommandsHelpListsItsOwnFlagsWithinAHundredColumns() {
        for (Command command : Commands.ALL) {
            String help = help(command.word() + " --help");

            assertThat(help).contains(command.summary()).isEqualTo(help("help " + command.word()));
            assertThat(help).contains(command.flags().stream().map(Flag::name).toList());
            assertThat(help.lines()).allMatch(line -> line.length() <= 100);
        }
    }

    @Test
    void theManualListsEveryCommandAndOption() throws IOException {
        assertThat(Files.readString(Path.of("../docs/command-line.md")))
                .contains(Commands.ALL.stream()
                        .map(Command::word)
                        .map("| [`%s`]("::formatted)
                        .toList())
                .contains(Stream.of(Option.values())
                        .map(option -> "`" + option.flag())
                        .toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            stauts copy --json              | There is no command 'stauts'. Did you mean status?
            deadletters copy                | Did you mean dead-letters?
            --config x status copy --json   | The command must come first.
            --nmae x run copy               | There is no option --nmae. Did you mean --name?
            replay copy --dryrun            | There is no option --dryrun. Did you mean --dry-run? See 'replay --help'.
            run copy --bootstrap-server b:1 | Did you mean --bootstrap-servers?
            run copy --port 80              | Did you mean --http-port?
            run copy --s3-regoin x          | Argument 3 is not an option. Did you mean --s3-region?
            status copy -json               | Argument 3 is not an option. Did you mean --json?
            status copy \u2014json          | Argument 3 is not an option. Did you mean --json?
            promote copy --dry-run          | 'promote' has no option --dry-run, which belongs to replay.
            run copy --frobnicate           | There is no option --frobnicate. See 'run --help'.
            """)
    void aMistypedWordIsRefusedWithTheOneThatWasMeant(String line, String message) {
        assertThatThrownBy(arguments(line)::pipeline)
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(message);
    }

    private static String help(String line) {
        Arguments<Command> arguments = arguments(line);
        assertThat(arguments.asksForHelp()).isTrue();
        return HelpText.of(arguments);
    }

    private static Arguments<Command> arguments(String line) {
        return Commands.parse(List.of(COPY), true, line.split(" "));
    }
}
