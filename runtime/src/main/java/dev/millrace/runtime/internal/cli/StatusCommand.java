package dev.millrace.runtime.internal.cli;

import dev.millrace.options.Flag;
import dev.millrace.options.Invocation;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.inspect.status.StatusReader;
import dev.millrace.runtime.internal.inspect.status.StatusText;
import java.util.List;

final class StatusCommand implements Command {

    @Override
    public String word() {
        return "status";
    }

    @Override
    public String summary() {
        return "Print offsets, lag, watermarks and what holds time back.";
    }

    @Override
    public List<Flag> flags() {
        return List.of(Inspection.AS, Flag.JSON);
    }

    @Override
    public int run(Invocation invocation, Host host) {
        Inspection inspection = new Inspection(invocation, host);
        Environment environment = inspection.environment();
        try (Inspection.Broker broker = inspection.connect(environment)) {
            inspection.print(
                    StatusReader.read(invocation.graph(), inspection.name(), environment, broker.cluster()),
                    StatusText::print);
        }
        return 0;
    }
}
