package dev.millrace.runtime.internal.cli;

import dev.millrace.operators.RealKafka;
import dev.millrace.options.Flag;
import dev.millrace.options.Invocation;
import dev.millrace.options.Option;
import dev.millrace.options.Value;
import dev.millrace.options.Values;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.agent.Clock;
import dev.millrace.protocol.client.ClientSettings;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.Kafka;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.Outcome;
import dev.millrace.runtime.internal.print.Printer;
import dev.millrace.runtime.internal.replay.Replay;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** What the commands that only look have in common. Each method asks for just the options that it needs. */
final class Inspection {
    static final Flag AS = new Flag("--as", "REPLAY", "Look at this replay of the chain.");

    /** A broker that has answered. */
    record Broker(Kafka kafka, Cluster cluster, Clock clock) implements AutoCloseable {
        @Override
        public void close() {
            cluster.close();
        }
    }

    private final Invocation invocation;
    private final Host host;

    Inspection(Invocation invocation, Host host) {
        this.invocation = invocation;
        this.host = host;
        onSignal(() -> {});
    }

    /** Nothing is being changed, so a signal ends the process as soon as {@code tidy} has run. */
    void onSignal(Runnable tidy) {
        host.signal().onSignal(() -> {
            tidy.run();
            host.signal().ended(Outcome.Kind.FAILED.exitStatus());
        });
    }

    /** Of the live chain. */
    String liveName() {
        return invocation
                .values()
                .find(Option.NAME)
                .map(Value::chainName)
                .orElseGet(() -> invocation.chain().name());
    }

    Optional<String> replay() {
        return invocation.find(AS).map(Value::chainName);
    }

    /** Of the live chain, or of the replay that {@link #AS} chooses. */
    String name() {
        return liveName() + replay().map(as -> "." + as).orElse("");
    }

    /** With the store of {@link #name()}. */
    Environment environment() {
        Environment live = host.environment(Job.of(invocation));
        if (replay().isEmpty()) {
            return live;
        }
        Replay replay = new Replay(live, liveName(), replay().orElseThrow());
        var unused = replay.requireDescription();
        return replay.environment();
    }

    /** These flags look as if they chose the records to print, but are the shared options of a run. */
    void refuseRange(String instead) {
        for (Option option : List.of(Option.FROM, Option.UNTIL)) {
            if (invocation.flagValues().find(option).isPresent()) {
                throw new Refusal("%s does not choose what is printed. Use %s.".formatted(option.flag(), instead));
            }
        }
    }

    Broker connect(Environment environment) {
        return connect(environment.kafka(), environment.clock());
    }

    /** For a command that needs no store. */
    Broker connect() {
        Values values = invocation.values();
        var clients = new ClientSettings(values.get(Option.BOOTSTRAP_SERVERS).addresses(), values.under(Values.KAFKA));
        Lz4Library.loadWithoutLitter();
        return connect(new RealKafka(clients), Clock.SYSTEM);
    }

    /** As JSON if that was asked for, and otherwise as {@code text} does. */
    <T> void print(T result, BiConsumer<T, Printer> text) {
        if (invocation.isSet(Flag.JSON)) {
            out().json(result);
        } else {
            text.accept(result, out());
        }
    }

    Printer out() {
        return new Printer(host.out());
    }

    private Broker connect(Kafka kafka, Clock clock) {
        var timeout = invocation.values().get(Option.CONNECT_TIMEOUT).timeout();
        Cluster cluster = kafka.cluster();
        try {
            cluster.awaitReachable(timeout);
        } catch (RuntimeException e) {
            cluster.close();
            throw e;
        }
        return new Broker(kafka, cluster, clock);
    }
}
