package dev.millrace.runtime.internal.cli;

import dev.millrace.options.Flag;
import dev.millrace.options.Invocation;
import dev.millrace.options.Option;
import dev.millrace.options.Value;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.kept.KeptCheckpoint;
import dev.millrace.runtime.internal.kept.KeptCheckpoints;
import dev.millrace.runtime.internal.kept.Savepoints;
import dev.millrace.runtime.internal.print.Printer;
import dev.millrace.runtime.internal.print.TextTable;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

final class SavepointCommand implements Command {
    private static final Flag LABEL =
            new Flag("--label", "LABEL", "The new savepoint's label. Default: the time in UTC.");
    private static final Flag LIST = new Flag("--list", "", "List the savepoints. This needs no broker.");
    private static final Flag RETAINED =
            new Flag("--retained", "", "List the checkpoints that the chain keeps for replays.");
    private static final Flag DELETE = new Flag("--delete", "LABEL", "Delete a savepoint. This needs no broker.");

    private static final DateTimeFormatter DEFAULT_LABEL =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    /**
     * What is printed of a savepoint or a retained checkpoint.
     *
     * @param newestEvent null if it had read nothing
     */
    record Listed(
            String kind,
            String label,
            long checkpoint,
            String committed,
            @Nullable String newestEvent,
            boolean restorable,
            String location,
            List<Offset> offsets) {
        static Listed of(KeptCheckpoint kept) {
            long newest = kept.newestEventMillis();
            return new Listed(
                    Option.spell(kept.kind().name()),
                    kept.label(),
                    kept.number(),
                    Instant.ofEpochMilli(kept.timeMillis()).toString(),
                    newest == EventTime.BEGINNING
                            ? null
                            : Instant.ofEpochMilli(newest).toString(),
                    kept.restorable(),
                    kept.files().store().location(),
                    new TreeMap<>(kept.offsets())
                            .entrySet().stream()
                                    .map(at -> new Offset(
                                            at.getKey().topic(), at.getKey().index(), at.getValue()))
                                    .toList());
        }
    }

    record Offset(String topic, int partition, long offset) {}

    record Deleted(String deleted) {}

    @Override
    public String word() {
        return "savepoint";
    }

    @Override
    public String summary() {
        return "Save the state of a running or stopped chain, or list or delete what was saved.";
    }

    @Override
    public List<Flag> flags() {
        return List.of(LABEL, LIST, RETAINED, DELETE, Flag.JSON);
    }

    @Override
    public int run(Invocation invocation, Host host) {
        Optional<String> label = invocation.find(LABEL).map(Value::text);
        Optional<String> doomed = invocation.find(DELETE).map(Value::text);
        boolean list = invocation.isSet(LIST);
        boolean retained = invocation.isSet(RETAINED);
        if (Stream.of(label.isPresent(), doomed.isPresent(), list, retained)
                        .filter(given -> given)
                        .count()
                > 1) {
            throw new Refusal("Give only one of --label, --list, --retained and --delete.");
        }
        boolean json = invocation.isSet(Flag.JSON);
        Job job = Job.of(invocation);
        String name = job.settings().name();
        Environment environment = host.environment(job);
        Savepoints savepoints = new Savepoints(name, environment.store());
        Printer out = new Printer(host.out());
        if (doomed.isPresent()) {
            savepoints.delete(doomed.get());
            out.line(
                    json
                            ? Printer.toJson(new Deleted(doomed.get()))
                            : savepoints.describe(doomed.get()) + " is deleted.");
        } else if (list) {
            List<KeptCheckpoint> all =
                    savepoints.list(problem -> host.err().println("millrace: " + Report.oneLine(problem)));
            if (all.isEmpty()) {
                Names.requireKnown(name, environment.store());
            }
            print(all, json, "'%s' has no savepoints.".formatted(name), out);
        } else if (retained) {
            List<KeptCheckpoint> all =
                    connected(job, environment, cluster -> new KeptCheckpoints(name, environment, cluster).retained());
            if (all.isEmpty()) {
                Names.requireKnown(name, environment.store());
            }
            print(all, json, "'%s' retains no checkpoints.".formatted(name), out);
        } else {
            String chosen = label.orElseGet(() -> DEFAULT_LABEL.format(
                    Instant.ofEpochMilli(environment.clock().epochMillis())));
            KeptCheckpoint taken =
                    connected(job, environment, cluster -> savepoints.take(chosen, environment, cluster));
            Listed listed = Listed.of(taken);
            out.line(
                    json
                            ? Printer.toJson(listed)
                            : "%s holds checkpoint %d, committed at %s. It is in %s"
                                    .formatted(taken.describe(), listed.checkpoint, listed.committed, listed.location));
        }
        return 0;
    }

    private static <T> T connected(Job job, Environment environment, Function<Cluster, T> action) {
        try (Cluster cluster = environment.kafka().cluster()) {
            cluster.awaitReachable(job.settings().connectTimeout());
            return action.apply(cluster);
        }
    }

    private static void print(List<KeptCheckpoint> all, boolean json, String none, Printer out) {
        List<Listed> rows = all.stream().map(Listed::of).toList();
        if (json) {
            out.json(rows);
        } else if (rows.isEmpty()) {
            out.line(none);
        } else {
            TextTable table = new TextTable("label", "checkpoint", "committed", "newest event");
            rows.forEach(row -> table.row(title(row), row.checkpoint, row.committed, row.newestEvent));
            out.table(table);
        }
    }

    private static String title(Listed row) {
        return row.kind.equals("savepoint") ? row.label : row.kind + (row.restorable ? "" : " (offsets only)");
    }
}
