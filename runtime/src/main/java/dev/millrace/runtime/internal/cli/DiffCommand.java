package dev.millrace.runtime.internal.cli;

import dev.millrace.options.Flag;
import dev.millrace.options.Invocation;
import dev.millrace.options.Option;
import dev.millrace.options.Value;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.diff.Difference;
import dev.millrace.runtime.internal.diff.Likeness;
import dev.millrace.runtime.internal.diff.ReplayDiff;
import dev.millrace.runtime.internal.diff.Spill;
import dev.millrace.runtime.internal.diff.TopicDiff;
import dev.millrace.runtime.internal.print.Plain;
import dev.millrace.runtime.internal.print.Printer;
import dev.millrace.runtime.internal.print.TextTable;
import dev.millrace.runtime.internal.replay.Replay;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

final class DiffCommand implements Command {
    private static final int MOST_SAMPLES = 1000;

    private static final Flag TOPIC = new Flag("--topic", "TOPIC", "Compare only this live topic. Repeatable.");
    private static final Flag WITH =
            new Flag("--with", "TOPIC", "In place of --as: compare all of --topic with all of this topic.");
    private static final Flag SAMPLES =
            new Flag("--samples", "N", "How many rows of each kind to show for a topic, up to 1000. Default: 5.");

    private record Result(boolean identical, String verdict, List<Difference> topics) {}

    @Override
    public String word() {
        return "diff";
    }

    @Override
    public String summary() {
        return "Compare a replay's topics with the live ones, or one topic with another.";
    }

    @Override
    public List<Flag> flags() {
        return List.of(ReplayEnds.AS, TOPIC, WITH, SAMPLES, ReplayEnds.SPILL_DIR, Flag.JSON);
    }

    @Override
    public int run(Invocation invocation, Host host) {
        List<Difference> topics = compare(invocation, host);
        Likeness likeness = Likeness.of(topics);
        Printer printer = new Printer(host.out());
        if (invocation.isSet(Flag.JSON)) {
            printer.json(new Result(likeness == Likeness.IDENTICAL, Option.spell(likeness.name()), topics));
        } else {
            print(topics, printer);
            printer.line(sentence(likeness));
        }
        return 0;
    }

    private static List<Difference> compare(Invocation invocation, Host host) {
        Optional<String> with = invocation.find(WITH).map(Value::topicName);
        Optional<String> as = invocation.find(ReplayEnds.AS).map(Value::text);
        if (with.isPresent() == as.isPresent()) {
            throw new Refusal("Give either --as REPLAY, or --topic TOPIC and --with TOPIC.");
        }
        List<String> topics = with.isPresent()
                ? List.of(invocation.get(TOPIC).topicName())
                : invocation.all(TOPIC).stream().map(Value::topicName).toList();
        int samples =
                invocation.find(SAMPLES).map(n -> n.number(0, MOST_SAMPLES)).orElse(5);
        Spill spill = ReplayEnds.spill(invocation);
        Job job = Job.of(invocation);
        Environment environment = host.environment(job);
        Optional<Replay> replay =
                as.map(name -> new Replay(environment, job.settings().name(), name));
        ReplayEnds.endOnSignal(host);
        try (Cluster cluster = environment.kafka().cluster()) {
            cluster.awaitReachable(job.settings().connectTimeout());
            return replay.isPresent()
                    ? new ReplayDiff(replay.get(), cluster, spill, samples).compare(job.graph(), topics)
                    : List.of(new TopicDiff(environment, cluster, spill, samples)
                            .compare(job.graph(), topics.get(0), with.orElseThrow()));
        }
    }

    private static void print(List<Difference> topics, Printer printer) {
        TextTable table = new TextTable("topic", "compared", "same", "added", "missing", "changed", "pending");
        for (Difference each : topics) {
            table.row(
                    each.topic(),
                    each.byKey() ? "latest by key" : "every row",
                    each.same(),
                    each.added(),
                    each.missing(),
                    each.changed(),
                    each.pending());
        }
        printer.table(table);
        for (Difference each : topics) {
            if (!each.samples().isEmpty()) {
                printer.line("");
                printer.line("- %s, + %s".formatted(each.topic(), each.with()));
            }
            for (Difference.Sample sample : each.samples()) {
                printer.line(Option.spell(sample.kind().name()));
                print("-", sample.before(), printer);
                print("+", sample.after(), printer);
            }
        }
        printer.line("");
        for (Difference each : topics) {
            each.pendingFor()
                    .forEach(pending -> printer.line("%s pending in '%s': %s."
                            .formatted(Plain.number(pending.rows()), each.topic(), pending.explanation())));
            each.notes().forEach(printer::line);
        }
    }

    private static String sentence(Likeness likeness) {
        return switch (likeness) {
            case IDENTICAL -> "No difference.";
            case DIFFERENT -> "The topics differ.";
            case UNDECIDED -> "Undecided: no row differs so far, but some are pending.";
            case EMPTY -> "No rows to compare.";
        };
    }

    private static void print(String sign, Difference.@Nullable Row row, Printer printer) {
        if (row != null) {
            printer.line("  %s %d:%d  %s  %s"
                    .formatted(
                            sign,
                            row.partition(),
                            row.offset(),
                            row.key() == null ? "(no key)" : row.key(),
                            row.value() == null ? "(tombstone)" : row.value()));
        }
    }
}
