package dev.millrace.runtime.internal.cli;

import dev.millrace.options.Flag;
import dev.millrace.options.Invocation;
import dev.millrace.options.Option;
import dev.millrace.options.Value;
import dev.millrace.protocol.Refusal;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.inspect.stored.Scratch;
import dev.millrace.runtime.internal.inspect.stored.StateReader;
import dev.millrace.runtime.internal.inspect.stored.StateText;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

final class StateCommand implements Command {
    private static final int DEFAULT_ITEMS = 100;
    private static final int MOST_ITEMS = 10_000;

    private static final Flag STEP = new Flag("--step", "LAYER/STEP", "Print what this step holds, and not the sizes.");
    private static final Flag KEY = new Flag("--key", "KEY", "With --step: the key, as text, or a record as JSON.");
    private static final Flag LIMIT = new Flag("--limit", "N", "With --step: the most items to print. Default: 100.");

    @Override
    public String word() {
        return "state";
    }

    @Override
    public String summary() {
        return "Print the size of each step's state, or what one key holds.";
    }

    @Override
    public List<Flag> flags() {
        return List.of(STEP, KEY, LIMIT, Inspection.AS, Flag.JSON);
    }

    @Override
    public int run(Invocation invocation, Host host) {
        Inspection inspection = new Inspection(invocation, host);
        Optional<String> step = invocation.find(STEP).map(Value::text);
        Optional<String> key = invocation.find(KEY).map(Value::text);
        Optional<Integer> limit = invocation.find(LIMIT).map(value -> value.number(1, MOST_ITEMS));
        if (step.isEmpty() && (key.isPresent() || limit.isPresent())) {
            throw new Refusal("--key and --limit need a --step. Without any of them, 'state' lists the steps.");
        }
        Environment environment = inspection.environment();
        Path parent = invocation
                .values()
                .find(Option.STATE_DIR)
                .map(Value::path)
                .orElseGet(() -> Path.of(System.getProperty("java.io.tmpdir")));
        try (Inspection.Broker broker = inspection.connect(environment);
                Scratch scratch = new Scratch(parent)) {
            inspection.onSignal(scratch::close);
            StateReader reader = new StateReader(inspection.name(), environment, broker.cluster(), scratch);
            if (step.isEmpty()) {
                inspection.print(reader.sizes(), StateText::print);
            } else {
                inspection.print(
                        reader.contents(invocation.graph(), step.get(), key.orElse(null), limit.orElse(DEFAULT_ITEMS)),
                        StateText::print);
            }
        }
        return 0;
    }
}
