package dev.millrace.runtime.internal.cli;

import dev.millrace.options.Flag;
import dev.millrace.options.Invocation;
import dev.millrace.options.Option;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.Outcome;
import dev.millrace.runtime.internal.commit.Check;
import dev.millrace.runtime.internal.print.Printer;
import dev.millrace.runtime.internal.upgrade.Finding;
import dev.millrace.runtime.internal.upgrade.Verdict;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

final class CheckCommand implements Command {
    private static final Flag MUST_RESUME =
            new Flag("--must-resume", "", "Exit with status 2 if the name has no commit, and so would start afresh.");

    private record Shown(String name, boolean ok, @Nullable Long checkpoint, List<Item> findings, List<String> notes) {}

    private record Item(String kind, String subject, String message, List<String> flags) {}

    @Override
    public String word() {
        return "check";
    }

    @Override
    public String summary() {
        return "Say whether this jar could resume the name, without running or changing anything.";
    }

    @Override
    public List<Flag> flags() {
        return List.of(MUST_RESUME, Flag.JSON);
    }

    @Override
    public int run(Invocation invocation, Host host) {
        Job job = Job.of(invocation);
        boolean json = invocation.isSet(Flag.JSON);
        boolean mustResume = invocation.isSet(MUST_RESUME);
        Environment environment = host.environment(job);
        Verdict verdict = Check.of(job.graph(), job.settings(), environment);
        List<String> notes = new ArrayList<>();
        if (verdict.accepts() && verdict.checkpoint() == null) {
            notes.add(Names.hint(verdict.name(), environment.store()));
            verdict = mustResume ? nothingToResume(verdict.name()) : verdict;
        }
        List<String> unasked = Check.unaskedTopics(job.graph());
        if (!unasked.isEmpty()) {
            notes.add(("Schemas were not checked for: %s. 'run' settles them with the registry, and if that refuses,"
                            + " ends before it has replaced a running instance.")
                    .formatted(String.join(", ", unasked)));
        }
        if (json) {
            printJson(verdict, notes, new Printer(host.out()));
        } else {
            printText(verdict, notes, new Printer(host.out()));
        }
        return verdict.accepts() ? 0 : Outcome.Kind.REFUSED.exitStatus();
    }

    private static Verdict nothingToResume(String name) {
        String message =
                "'%s' has no commit, and --must-resume is given. Check --name and --bootstrap-servers.".formatted(name);
        return new Verdict(name, null, List.of(Finding.of(Finding.Kind.REFUSED, name, message)));
    }

    private static void printJson(Verdict verdict, List<String> notes, Printer out) {
        List<Item> items = verdict.findings().stream()
                .map(finding -> new Item(kind(finding), finding.subject(), finding.message(), finding.flags()))
                .toList();
        out.json(new Shown(verdict.name(), verdict.accepts(), verdict.checkpoint(), items, notes));
    }

    private static void printText(Verdict verdict, List<String> notes, Printer out) {
        for (Finding finding : verdict.findings()) {
            out.line("%-8s %s".formatted(kind(finding), finding.message()));
            for (int i = 0; i < finding.flags().size(); i++) {
                out.line("%12s %s"
                        .formatted(i == 0 ? "add" : "or", finding.flags().get(i)));
            }
        }
        notes.forEach(note -> out.line("%-8s %s".formatted("note", note)));
        if (!verdict.accepts()) {
            boolean ofState = verdict.findings().stream()
                    .anyMatch(finding -> !finding.flags().isEmpty());
            out.line("This jar cannot run as '%s'.%s"
                    .formatted(
                            verdict.name(),
                            ofState
                                    ? " Add the flags, undo the changes, or compute the state anew with 'replay'."
                                    : ""));
        } else if (verdict.checkpoint() == null) {
            out.line("'%s' has no commit, so this jar would start it afresh.".formatted(verdict.name()));
        } else {
            out.line("This jar can resume '%s' from checkpoint %s.".formatted(verdict.name(), verdict.checkpoint()));
        }
    }

    private static String kind(Finding finding) {
        return Option.spell(finding.kind().name());
    }
}
