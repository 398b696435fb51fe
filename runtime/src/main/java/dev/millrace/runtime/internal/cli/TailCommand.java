package dev.millrace.runtime.internal.cli;

import dev.millrace.options.Flag;
import dev.millrace.options.Invocation;
import dev.millrace.options.Value;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.log.InputRecord;
import dev.millrace.runtime.internal.inspect.topics.Tail;
import dev.millrace.runtime.internal.inspect.topics.TopicView;
import java.util.List;
import java.util.function.Consumer;

final class TailCommand implements Command {
    private static final int DEFAULT_RECORDS = 10;
    private static final int MOST_RECORDS = 10_000;

    private static final Flag TOPIC = new Flag("--topic", "TOPIC", "The topic to read. Required.");
    private static final Flag LAST = new Flag("--last", "N", "How many records to print. Default: 10.");
    private static final Flag FOLLOW = new Flag("--follow", "", "Go on printing records as they are committed.");

    @Override
    public String word() {
        return "tail";
    }

    @Override
    public String summary() {
        return "Print the end of one of the chain's topics, decoded.";
    }

    @Override
    public List<Flag> flags() {
        return List.of(TOPIC, LAST, FOLLOW, Flag.JSON);
    }

    @Override
    public int run(Invocation invocation, Host host) {
        Inspection inspection = new Inspection(invocation, host);
        inspection.refuseRange("--last or --follow");
        String name = inspection.liveName();
        String topic = invocation
                .find(TOPIC)
                .map(Value::text)
                .orElseThrow(() -> new Refusal("--topic TOPIC is required. The chain's topics are: %s."
                        .formatted(String.join(", ", TopicView.topics(invocation.graph(), name)))));
        TopicView view = TopicView.of(invocation.graph(), name, topic);
        int count = invocation
                .find(LAST)
                .map(value -> value.number(0, MOST_RECORDS))
                .orElse(DEFAULT_RECORDS);
        Consumer<InputRecord> print =
                record -> inspection.print(view.show(record), (shown, out) -> out.line(shown.line()));
        try (Inspection.Broker broker = inspection.connect()) {
            Tail tail = new Tail(topic, broker.kafka(), broker.cluster(), broker.clock());
            tail.last(count).forEach(print);
            if (invocation.isSet(FOLLOW)) {
                // A signal is how following is meant to end.
                host.signal().onSignal(() -> host.signal().ended(0));
                tail.follow(print, inspection.out()::isClosed);
            }
        }
        return 0;
    }
}
