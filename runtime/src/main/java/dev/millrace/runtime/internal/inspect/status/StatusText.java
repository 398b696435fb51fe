package dev.millrace.runtime.internal.inspect.status;

import dev.millrace.runtime.internal.print.Plain;
import dev.millrace.runtime.internal.print.Printer;
import dev.millrace.runtime.internal.print.TextTable;
import java.time.Duration;
import java.util.stream.Collectors;

/** A status as sentences, and then tables. */
public final class StatusText {
    private StatusText() {}

    public static void print(ChainStatus status, Printer out) {
        ChainStatus.Commit commit = status.commit();
        out.line("Chain %s made commit %d at %s, %s ago. Its lag is %s."
                .formatted(
                        status.name(),
                        commit.number(),
                        commit.time(),
                        age(commit.ageMillis()),
                        Plain.number(status.lag())));
        if (commit.promoting() != null) {
            out.line("Replay %s is being promoted, and the chain cannot run until 'promote' has ended."
                    .formatted(commit.promoting()));
        } else if (commit.finished()) {
            out.line("It has finished: a run with --until end closed every window.");
        } else if (commit.overdue()) {
            out.line("A running chain commits at least once a minute, so this one is stopped, stuck or failing.");
        }
        status.problems().forEach(out::line);
        if (!status.replays().isEmpty()) {
            out.line("Its replays are: %s.".formatted(String.join(", ", status.replays())));
        }
        for (ChainStatus.Hold hold : status.holds()) {
            out.line("");
            out.line(hold.explanation());
            out.line("Waiting for it: " + String.join(", ", hold.waiting()));
        }

        TextTable inputs = new TextTable("INPUT", "PARTITION", "OFFSET", "END", "LAG", "WATERMARK", "LAST READ", "");
        for (ChainStatus.Input input : status.inputs()) {
            inputs.row(
                    input.topic(),
                    input.partition(),
                    input.offset(),
                    input.end(),
                    input.lag(),
                    input.watermark(),
                    input.lastRead(),
                    note(input));
        }
        out.line("");
        out.table(inputs);

        if (!status.steps().isEmpty()) {
            TextTable steps = new TextTable("STEP", "WATERMARK", "WAITING RECORDS");
            status.steps().forEach(step -> steps.row(step.step(), step.watermark(), step.waitingRecords()));
            out.line("");
            out.table(steps);
        }

        TextTable outputs = new TextTable("OUTPUT", "WATERMARK", "END OFFSETS");
        for (ChainStatus.Output output : status.outputs()) {
            outputs.row(
                    output.topic(),
                    output.watermark(),
                    output.endOffsets().stream().map(String::valueOf).collect(Collectors.joining(" ")));
        }
        out.line("");
        out.table(outputs);
    }

    private static String note(ChainStatus.Input input) {
        String open = input.uncommitted() > 0 ? Plain.number(input.uncommitted()) + " more behind a transaction " : "";
        Long stop = input.stopOffset();
        return open + (stop == null || stop.equals(input.offset()) ? "" : "stops at " + Plain.number(stop));
    }

    private static String age(long millis) {
        Duration age = Duration.ofMillis(millis);
        if (age.toMinutes() < 2) {
            return age.toSeconds() + " s";
        }
        return age.toHours() < 2
                ? age.toMinutes() + " min"
                : age.toDays() < 2 ? age.toHours() + " h" : age.toDays() + " d";
    }
}
