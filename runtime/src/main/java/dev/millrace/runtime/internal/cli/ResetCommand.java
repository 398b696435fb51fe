package dev.millrace.runtime.internal.cli;

import dev.millrace.operators.plan.Plan;
import dev.millrace.options.Flag;
import dev.millrace.options.Invocation;
import dev.millrace.options.Option;
import dev.millrace.options.Value;
import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.Partition;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.commit.Reset;
import dev.millrace.runtime.internal.kept.SavepointName;
import dev.millrace.runtime.internal.replay.Replay;
import dev.millrace.sink.CommitLog;
import java.io.PrintStream;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

final class ResetCommand implements Command {
    private static final Flag TO_SAVEPOINT =
            new Flag("--to-savepoint", "[NAME/]LABEL", "Go back to the state and offsets of a savepoint.");
    private static final Flag TO_GROUP = new Flag(
            "--to-group-offsets",
            "",
            "Go on with empty state, at the offsets last copied to the consumer group NAME. For other offsets, give"
                    + " --from earliest, latest or a TIME instead.");
    private static final Flag YES = new Flag("--yes", "", "Do it. Without this, only say what would happen.");

    @Override
    public String word() {
        return "reset";
    }

    @Override
    public String summary() {
        return "Give up the last checkpoint, after a lost store or a bad deploy. Output may repeat.";
    }

    @Override
    public List<Flag> flags() {
        return List.of(TO_SAVEPOINT, TO_GROUP, YES);
    }

    @Override
    public int run(Invocation invocation, Host host) {
        Job job = Job.of(invocation);
        String name = job.settings().name();
        Environment environment = host.environment(job);
        Replay.requireChain(environment.store());
        Reset.Target target = target(invocation, name, environment);
        try (Cluster cluster = environment.kafka().cluster()) {
            cluster.awaitReachable(job.settings().connectTimeout());
            Reset reset = new Reset(new Plan(job.graph(), name), job.settings(), environment, cluster, target);
            explain(name, reset, target, cluster, host.out());
            if (!invocation.isSet(YES)) {
                throw new Refusal("Nothing was changed. To reset, repeat the command with --yes.");
            }
            CommitRecord commit = reset.apply();
            host.out().printf("'%s' is reset, at checkpoint %s. Start it with run.%n", name, commit.number());
            return 0;
        }
    }

    private static Reset.Target target(Invocation invocation, String name, Environment environment) {
        Optional<Value> savepoint = invocation.find(TO_SAVEPOINT);
        boolean group = invocation.isSet(TO_GROUP);
        // A --from in a file or a variable was written for the first run, perhaps years ago.
        boolean from = invocation
                .values()
                .find(Option.FROM)
                .filter(value -> value.origin().equals(Option.FROM.flag()))
                .isPresent();
        if ((savepoint.isPresent() ? 1 : 0) + (group ? 1 : 0) + (from ? 1 : 0) != 1) {
            throw new Refusal("Say where to go on, with exactly one of these flags: --to-savepoint LABEL,"
                    + " --to-group-offsets, or --from earliest, latest or a time.");
        }
        return savepoint
                .<Reset.Target>map(value -> new Reset.Target.Savepoint(
                        SavepointName.parse(value.text(), name).open(environment.store())))
                .orElseGet(() -> group ? new Reset.Target.Group() : new Reset.Target.From());
    }

    private static void explain(String name, Reset reset, Reset.Target target, Cluster cluster, PrintStream out) {
        Optional<Map<Partition, Long>> intact = reset.intactOffsets();
        out.println(reset.lastCommit()
                .map(last -> "'%s' last committed at %s. That checkpoint is %s."
                        .formatted(
                                name,
                                Instant.ofEpochMilli(last.timeMillis()),
                                intact.isPresent()
                                        ? "whole, and a reset gives it up"
                                        : "missing or damaged in this --checkpoint-dir"))
                .orElse("The topic '%s' is empty or missing at these --bootstrap-servers."
                        .formatted(CommitLog.topic(name))));
        out.println(
                target instanceof Reset.Target.Savepoint back
                        ? "%s becomes its state. It will read from:"
                                .formatted(back.savepoint().describe())
                        : "Its state becomes empty. It will read from:");
        Map<Partition, Long> reached = intact.orElseGet(() -> mirrored(name, cluster));
        new TreeMap<>(reset.offsets())
                .forEach((partition, offset) -> out.printf(
                        "  %s, offset %s%s%n",
                        partition, offset, shift(offset, reached.get(partition), intact.isPresent())));
        out.println("Warning: what is read again is written again, so append-only topics get duplicates, and so do the"
                + " chains that read them. Nothing already written is taken back.");
        if (!(target instanceof Reset.Target.Savepoint)) {
            out.println("Warning: open windows, waiting joins and the memory of duplicates are lost.");
        }
        out.println("A running instance is replaced, and exits with status 2.");
    }

    private static Map<Partition, Long> mirrored(String name, Cluster cluster) {
        try {
            return cluster.groupOffsets(name);
        } catch (Refusal notAllowed) {
            return Map.of();
        }
    }

    /** @param exact whether {@code reached} is the last commit's own, and not its copy in the consumer group */
    private static String shift(long offset, @Nullable Long reached, boolean exact) {
        if (reached == null || reached == offset) {
            return "";
        }
        return offset < reached
                ? String.format(
                        Locale.ROOT, " (%s%,d offsets are read again)", exact ? "" : "at least ", reached - offset)
                : String.format(
                        Locale.ROOT, " (%s%,d offsets are never read)", exact ? "" : "up to ", offset - reached);
    }
}
