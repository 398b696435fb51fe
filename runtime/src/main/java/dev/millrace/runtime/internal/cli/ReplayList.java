package dev.millrace.runtime.internal.cli;

import dev.millrace.options.Flag;
import dev.millrace.options.Invocation;
import dev.millrace.protocol.Refusal;
import dev.millrace.runtime.internal.print.Printer;
import dev.millrace.runtime.internal.print.TextTable;
import dev.millrace.runtime.internal.replay.Replays;
import dev.millrace.state.store.Store;
import java.util.List;

/** What {@code replay --list} prints. */
final class ReplayList {
    /** @param layers empty for all */
    private record Listed(String as, String start, String stop, List<String> layers, List<String> topics) {}

    private ReplayList() {}

    static void print(Invocation invocation, Job job, Host host) {
        for (Flag flag : ReplayFlags.ALL) {
            if (!flag.equals(ReplayFlags.LIST)
                    && !flag.equals(Flag.JSON)
                    && !invocation.all(flag).isEmpty()) {
                throw new Refusal("--list runs no replay, so leave out %s.".formatted(flag.name()));
            }
        }
        String name = job.settings().name();
        Store store = host.environment(job).store();
        List<Listed> all =
                Replays.of(name, store, damage -> host.err().println("millrace: " + Report.oneLine(damage))).stream()
                        .map(one -> new Listed(
                                one.as(), one.beginning().asked(), one.ending().asked(), one.layers(), one.topics()))
                        .toList();
        if (all.isEmpty()) {
            Names.requireKnown(name, store);
        }
        Printer out = new Printer(host.out());
        if (invocation.isSet(Flag.JSON)) {
            out.json(all);
        } else if (all.isEmpty()) {
            out.line("'%s' has no replays.".formatted(name));
        } else {
            TextTable table = new TextTable("replay", "start", "stop", "layers");
            all.forEach(one -> table.row(
                    one.as, one.start, one.stop, one.layers.isEmpty() ? "all" : String.join(",", one.layers)));
            out.table(table);
        }
    }
}
