package dev.millrace.runtime.internal.cli;

import dev.millrace.options.Flag;
import dev.millrace.options.Invocation;
import dev.millrace.protocol.Refusal;
import dev.millrace.runtime.internal.inspect.graph.Mermaid;
import dev.millrace.runtime.internal.inspect.graph.Outline;
import dev.millrace.runtime.internal.inspect.graph.OutlineText;
import java.util.List;

final class DescribeCommand implements Command {
    private static final Flag MERMAID = new Flag("--mermaid", "", "Print a Mermaid flowchart.");

    @Override
    public String word() {
        return "describe";
    }

    @Override
    public String summary() {
        return "Print the chain's steps. Needs no broker.";
    }

    @Override
    public List<Flag> flags() {
        return List.of(MERMAID, Flag.JSON);
    }

    @Override
    public int run(Invocation invocation, Host host) {
        Inspection inspection = new Inspection(invocation, host);
        if (invocation.isSet(MERMAID) && invocation.isSet(Flag.JSON)) {
            throw new Refusal("Give either --mermaid or --json.");
        }
        Outline outline = Outline.of(invocation.graph());
        if (invocation.isSet(MERMAID)) {
            Mermaid.lines(outline).forEach(inspection.out()::line);
        } else {
            inspection.print(outline, OutlineText::print);
        }
        return 0;
    }
}
