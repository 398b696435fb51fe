package dev.millrace.runtime.internal.cli;

import dev.millrace.api.internal.Graph;
import dev.millrace.options.Flag;
import dev.millrace.options.Invocation;
import dev.millrace.options.Value;
import dev.millrace.protocol.DeadLetterReason;
import dev.millrace.protocol.Refusal;
import dev.millrace.runtime.internal.inspect.topics.Coverage;
import dev.millrace.runtime.internal.inspect.topics.DeadLetterLog;
import dev.millrace.runtime.internal.inspect.topics.Letter;
import dev.millrace.runtime.internal.inspect.topics.LetterCount;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;

final class DeadLettersCommand implements Command {
    private static final int DEFAULT_LETTERS = 100;

    private static final Flag LIST = new Flag("--list", "", "Print the letters, oldest first, and not their counts.");
    private static final Flag LIMIT = new Flag("--limit", "N", "With --list: the most letters to print. Default: 100.");
    private static final Flag REASON = new Flag("--reason", "REASON", "Only letters with this reason.");
    private static final Flag STEP = new Flag("--step", "LAYER/STEP", "Only letters from this step.");
    private static final Flag SINCE = new Flag("--since", "TIME", "Only letters written from this time on.");

    @Override
    public String word() {
        return "dead-letters";
    }

    @Override
    public String summary() {
        return "Count or list dead letters, and print the replay that covers them.";
    }

    @Override
    public List<Flag> flags() {
        return List.of(LIST, LIMIT, REASON, STEP, SINCE, Inspection.AS, Flag.JSON);
    }

    @Override
    public int run(Invocation invocation, Host host) {
        Inspection inspection = new Inspection(invocation, host);
        inspection.refuseRange("--since");
        Optional<Integer> limit = invocation.find(LIMIT).map(value -> value.number(1, Integer.MAX_VALUE));
        if (limit.isPresent() && !invocation.isSet(LIST)) {
            throw new Refusal("--limit needs --list.");
        }
        var filter = new DeadLetterLog.Filter(
                invocation
                        .find(REASON)
                        .map(value -> value.choice(DeadLetterReason.class).text()),
                invocation.find(STEP).map(Value::text),
                invocation
                        .find(SINCE)
                        .map(time -> OptionalLong.of(time.epochMillis()))
                        .orElse(OptionalLong.empty()));
        String name = inspection.name();
        // A replay cannot itself be replayed.
        boolean advises = !invocation.isSet(LIST) && inspection.replay().isEmpty();
        Optional<Graph> graph = advises ? Optional.of(invocation.graph()) : Optional.empty();
        try (Inspection.Broker broker = inspection.connect()) {
            var log = new DeadLetterLog(name, broker.kafka(), broker.cluster(), broker.clock());
            filter.step().ifPresent(step -> log.requireStep(step, invocation.graph()));
            if (invocation.isSet(LIST)) {
                list(log, filter, limit.orElse(DEFAULT_LETTERS), inspection, host);
            } else {
                Optional<Coverage> coverage = graph.map(chain -> new Coverage(
                        chain, ReplayWords.of(invocation, name), broker.kafka(), broker.cluster(), broker.clock()));
                inspection.print(log.count(filter, coverage.orElse(null)), LetterCount::print);
            }
        }
        return 0;
    }

    private static void list(
            DeadLetterLog log, DeadLetterLog.Filter filter, int limit, Inspection inspection, Host host) {
        AtomicInteger printed = new AtomicInteger();
        log.list(filter, letter -> {
            if (printed.getAndIncrement() == limit) {
                host.err().println("millrace: There are more letters. Raise --limit, or give --since.");
                return false;
            }
            inspection.print(letter, Letter::print);
            return !inspection.out().isClosed();
        });
    }
}
