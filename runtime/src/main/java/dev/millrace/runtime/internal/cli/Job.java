package dev.millrace.runtime.internal.cli;

import dev.millrace.api.Chain;
import dev.millrace.api.internal.Graph;
import dev.millrace.options.Invocation;
import dev.millrace.options.Option;
import dev.millrace.options.SkipOption;
import dev.millrace.options.Value;
import dev.millrace.options.Values;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Until;
import dev.millrace.protocol.client.ClientSettings;
import dev.millrace.runtime.internal.Settings;
import dev.millrace.source.ReadSettings;
import dev.millrace.state.backends.StateSettings;
import dev.millrace.state.store.Store;

/** What to run and how, with every value checked. Nothing has yet touched Kafka or the store. */
record Job(Graph graph, Settings settings, ClientSettings clients, Store store) {
    private static final int MAX_PARALLELISM = 128;
    private static final int LEAST_STATE_MIB = 8;

    /** @throws Refusal for any mistake in the options, and if the chain cannot be built */
    static Job of(Invocation invocation) {
        Values values = invocation.values();
        var clients = new ClientSettings(values.get(Option.BOOTSTRAP_SERVERS).addresses(), values.under(Values.KAFKA));
        Store checkpoints = Storage.checkpoints(values);
        Settings settings = settings(values, invocation.chain());
        return new Job(invocation.graph(), settings, clients, checkpoints.child(settings.name()));
    }

    private static Settings settings(Values values, Chain chain) {
        Value interval = values.get(Option.CHECKPOINT_INTERVAL);
        Value timeout = values.get(Option.TRANSACTION_TIMEOUT);
        if (interval.duration().compareTo(timeout.timeout()) >= 0) {
            throw new Refusal("%s (%s) must be below %s (%s), or the broker would abort every transaction."
                    .formatted(interval.origin(), interval.text(), timeout.origin(), timeout.text()));
        }
        String name = values.find(Option.NAME).map(Value::chainName).orElse(chain.name());
        return new Settings(
                name,
                interval.duration(),
                timeout.timeout(),
                values.find(Option.PARALLELISM)
                        .map(value -> value.number(1, MAX_PARALLELISM))
                        .orElse(Math.min(Runtime.getRuntime().availableProcessors(), MAX_PARALLELISM)),
                new ReadSettings(
                                values.get(Option.FROM).start(),
                                values.get(Option.UNTIL).choice(Until.class),
                                values.get(Option.IDLE_TIMEOUT).duration(),
                                values.get(Option.ACCEPT_GAPS).isTrue())
                        .skipping(SkipOption.skips(values)),
                RestartOptions.read(values),
                values.get(Option.CONNECT_TIMEOUT).timeout(),
                state(values, name).retaining(RetentionOptions.policy(values)),
                values.get(Option.CHECKPOINT_TIMEOUT).timeout(),
                EditOptions.read(values, () -> Graph.of(chain)));
    }

    private static StateSettings state(Values values, String name) {
        return StateSettings.of(
                values.get(Option.STATE).choice(StateSettings.Backend.class),
                Storage.work(values).resolve(name).resolve("work"),
                values.get(Option.STATE_MEMORY).bytes(LEAST_STATE_MIB));
    }
}
