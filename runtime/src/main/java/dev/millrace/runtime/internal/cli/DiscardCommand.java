package dev.millrace.runtime.internal.cli;

import dev.millrace.options.Flag;
import dev.millrace.options.Invocation;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.runtime.internal.print.Printer;
import dev.millrace.runtime.internal.promote.Discard;
import dev.millrace.runtime.internal.replay.Replay;
import java.util.List;

final class DiscardCommand implements Command {
    private static final Flag ABANDON = new Flag(
            "--abandon-promotion",
            "",
            "Give up a promotion that cannot be finished. The live topics keep the corrections made so far.");
    private static final Flag STORE_LOST = new Flag(
            "--store-lost", "", "The replay's checkpoints are lost: delete the topics that its last commit names.");

    @Override
    public String word() {
        return "discard";
    }

    @Override
    public String summary() {
        return "Stop a replay, and delete its topics and its checkpoints.";
    }

    @Override
    public List<Flag> flags() {
        return List.of(ReplayEnds.AS, ABANDON, STORE_LOST);
    }

    @Override
    public int run(Invocation invocation, Host host) {
        Job job = Job.of(invocation);
        boolean abandon = invocation.isSet(ABANDON);
        boolean storeLost = invocation.isSet(STORE_LOST);
        Replay replay = ReplayEnds.replay(invocation, job, host);
        ReplayEnds.endOnSignal(host);
        Discard.Removed removed;
        try (Cluster cluster = replay.environment().kafka().cluster()) {
            cluster.awaitReachable(job.settings().connectTimeout());
            removed = new Discard(replay, job.settings(), cluster).run(job.graph(), abandon, storeLost);
        }
        Printer printer = new Printer(host.out());
        removed.topics().forEach(topic -> printer.line("Deleted topic %s.".formatted(topic)));
        printer.line("Replay '%s' of '%s' is discarded.".formatted(replay.as(), replay.liveName()));
        if (removed.abandoned()) {
            printer.line("The chain can run again, from its own state. Its upsert topics hold a mix of its rows and the"
                    + " replay's, and append-only rows that were copied will be written again.");
        }
        return 0;
    }
}
