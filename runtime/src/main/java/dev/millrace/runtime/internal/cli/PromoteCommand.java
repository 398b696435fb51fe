package dev.millrace.runtime.internal.cli;

import dev.millrace.options.Flag;
import dev.millrace.options.Invocation;
import dev.millrace.runtime.internal.Observer;
import dev.millrace.runtime.internal.Outcome;
import dev.millrace.runtime.internal.SystemThreads;
import dev.millrace.runtime.internal.diff.TimingSteps;
import dev.millrace.runtime.internal.print.Printer;
import dev.millrace.runtime.internal.print.TextTable;
import dev.millrace.runtime.internal.promote.Effect;
import dev.millrace.runtime.internal.promote.Promotion;
import dev.millrace.runtime.internal.replay.Replay;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

final class PromoteCommand implements Command {
    private static final Flag ACCEPT_REPEATS = new Flag(
            "--accept-repeats",
            "",
            "Go on even if the replay has not come to some append-only rows, which may then be written twice.");

    private static final Map<Promotion.Phase, String> ANNOUNCEMENTS = Map.of(
            Promotion.Phase.HOLDING, "taking over the replay, and running it up to the live chain",
            Promotion.Phase.FENCING, "stopping the live chain",
            Promotion.Phase.CATCHING_UP, "running the replay to the live chain's last commit",
            Promotion.Phase.COMPARING, "comparing the topics",
            Promotion.Phase.CORRECTING, "correcting the topics; 'run' is refused until this command has finished",
            Promotion.Phase.COPYING, "adopting the replay's state");

    /**
     * @param replayDownstreamOf the topics whose readers have been given rows that no longer hold
     * @param notes on those of them that can differ through timing alone
     */
    private record Result(List<Effect> topics, List<String> replayDownstreamOf, List<String> notes) {}

    @Override
    public String word() {
        return "promote";
    }

    @Override
    public String summary() {
        return "Correct the live topics from a replay, and make its state the live chain's.";
    }

    @Override
    public List<Flag> flags() {
        return List.of(ReplayEnds.AS, ACCEPT_REPEATS, ReplayEnds.SPILL_DIR, Flag.JSON);
    }

    @Override
    public int run(Invocation invocation, Host host) {
        Job job = Job.of(invocation);
        boolean json = invocation.isSet(Flag.JSON);
        var options = new Promotion.Options(ReplayEnds.spill(invocation), invocation.isSet(ACCEPT_REPEATS));
        Replay replay = ReplayEnds.replay(invocation, job, host);
        Observer progress = new Report(replay.name(), true, host.out(), host.err(), System::nanoTime);
        Map<Promotion.Phase, String> unsaid = new EnumMap<>(ANNOUNCEMENTS);
        Promotion promotion = new Promotion(replay, job.graph(), job.settings(), options, progress, phase -> {
            String announcement = unsaid.remove(phase);
            if (announcement != null) {
                host.err().println(replay.liveName() + ": " + announcement);
            }
        });
        host.signal().onSignal(promotion::requestStop);
        Outcome outcome = SystemThreads.runToEnd(promotion, promotion::outcome);
        if (outcome.kind() == Outcome.Kind.FINISHED) {
            List<Effect> effects = promotion.effects();
            List<String> stale =
                    effects.stream().filter(Effect::stale).map(Effect::topic).toList();
            List<String> notes = stale.stream()
                    .flatMap(topic -> TimingSteps.note(job.graph().steps(), topic).stream())
                    .toList();
            Result result = new Result(effects, stale, notes);
            Printer printer = new Printer(host.out());
            if (json) {
                printer.json(result);
            } else {
                print(result, replay.as(), printer);
            }
        }
        host.err().println(replay.liveName() + ": " + Report.oneLine(outcome.message()));
        if (outcome.trace() != null) {
            outcome.trace().printStackTrace(host.err());
        }
        return outcome.kind().exitStatus();
    }

    private static void print(Result result, String as, Printer printer) {
        TextTable table = new TextTable("topic", "kind", "rows written", "tombstones");
        result.topics()
                .forEach(each -> table.row(
                        each.topic(), each.upsert() ? "upsert" : "append-only", each.written(), each.deleted()));
        printer.table(table);
        for (Effect each : result.topics()) {
            if (!each.upsert() && each.stale()) {
                printer.line("");
                printUnsaid(each, as, printer);
            }
        }
        printer.line("");
        result.notes().forEach(printer::line);
        String consequence = result.notes().isEmpty()
                ? "wrong rows, and"
                : "other rows than the replay's, and unless timing alone is the cause";
        printer.line(
                result.replayDownstreamOf().isEmpty()
                        ? "No final row has changed, so no chain downstream is affected."
                        : "Any chain that reads these topics has used %s must replay too: %s."
                                .formatted(consequence, String.join(", ", result.replayDownstreamOf())));
    }

    private static void printUnsaid(Effect effect, String as, Printer printer) {
        printer.line("%s is append-only, so its rows cannot be unsaid:".formatted(effect.topic()));
        count(effect.wrong(), "stay although the replay's differ", printer);
        count(effect.surplus(), "stay although the replay has none like them", printer);
        count(effect.lacking(), "of the replay's were never written to it", printer);
        count(effect.repeated(), "may be written a second time", printer);
        if (!effect.examples().isEmpty()) {
            printer.line("  Among those that stay: %s.".formatted(String.join("; ", effect.examples())));
        }
        printer.line("  'diff --as %s --topic %s' shows the rows, until the replay is discarded."
                .formatted(as, effect.topic()));
    }

    private static void count(long rows, String what, Printer printer) {
        if (rows > 0) {
            printer.line(String.format(Locale.ROOT, "  %,d %s", rows, what));
        }
    }
}
