package dev.millrace.runtime.internal.cli;

import dev.millrace.options.Flag;
import dev.millrace.options.Invocation;
import dev.millrace.options.Option;
import dev.millrace.runtime.internal.Outcome;
import dev.millrace.runtime.internal.commit.Check;
import dev.millrace.runtime.internal.print.Printer;
import dev.millrace.runtime.internal.upgrade.Finding;
import dev.millrace.runtime.internal.upgrade.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

final class CheckCommand implements Command {
    private record Shown(String name, boolean ok, @Nullable Long checkpoint, List<Item> findings) {}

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
        return List.of(Flag.JSON);
    }

    @Override
    public int run(Invocation invocation, Host host) {
        Job job = Job.of(invocation);
        boolean json = invocation.isSet(Flag.JSON);
        Verdict verdict = Check.of(job.graph(), job.settings(), host.environment(job));
        if (json) {
            printJson(verdict, new Printer(host.out()));
        } else {
            printText(verdict, new Printer(host.out()));
        }
        return verdict.accepts() ? 0 : Outcome.Kind.REFUSED.exitStatus();
    }

    private static void printJson(Verdict verdict, Printer out) {
        List<Item> items = verdict.findings().stream()
                .map(finding -> new Item(kind(finding), finding.subject(), finding.message(), finding.flags()))
                .toList();
        out.json(new Shown(verdict.name(), verdict.accepts(), verdict.checkpoint(), items));
    }

    private static void printText(Verdict verdict, Printer out) {
        for (Finding finding : verdict.findings()) {
            out.line("%-8s %s".formatted(kind(finding), finding.message()));
            for (int i = 0; i < finding.flags().size(); i++) {
                out.line("%12s %s"
                        .formatted(i == 0 ? "add" : "or", finding.flags().get(i)));
            }
        }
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
