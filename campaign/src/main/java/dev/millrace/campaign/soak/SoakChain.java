package dev.millrace.campaign.soak;

import dev.millrace.api.Chain;
import dev.millrace.api.Context;
import dev.millrace.api.Flow;
import dev.millrace.api.Keyed;
import dev.millrace.api.Layer;
import dev.millrace.api.Measure;
import dev.millrace.api.Params;
import dev.millrace.api.Pipeline;
import dev.millrace.api.Processing;
import dev.millrace.api.Processor;
import dev.millrace.api.Source;
import dev.millrace.api.Table;
import dev.millrace.api.Topic;
import dev.millrace.api.Windows;
import dev.millrace.formats.Json;
import dev.millrace.runtime.Millrace;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * The process under watch: one step of every stateful kind. Most keys never come back, so state that fails to expire
 * grows. {@link Results} says what each step must write.
 */
public final class SoakChain {
    static final String HEAP_FILE_PROPERTY = "soak.heap-file";

    /** How long, in event time, the steps remember. */
    static final Duration MEMORY = Duration.ofSeconds(60);

    static final Duration WINDOW = Duration.ofSeconds(10);

    private static final Measure<Event, Long> SUM = Measure.sumLong("sum", Event::amount);
    private static final Source<Event> EVENTS =
            Source.ofMillis(Input.EVENTS, Json.of(Event.class), Event::ts, Duration.ofSeconds(1));
    private static final Table<Long, Price> PRICES =
            Table.ofCompacted(Source.ofCompacted(Input.PRICES, Json.of(Long.class), Json.of(Price.class)), MEMORY);

    /** @param pays the id of the event that this one pays for, or -1 */
    public record Event(long id, long ts, long user, long sku, long pays, long amount, String note) {}

    public record Price(long cents) {}

    /** Every output has this form, and each {@code n} appears once in its topic. */
    public record Result(long n, long value) {}

    public record Visit(long events) {}

    private SoakChain() {}

    public static void main(String[] args) {
        HeapProbe.start(Path.of(System.getProperty(HEAP_FILE_PROPERTY)));
        Millrace.main(Pipeline.of("soak", "One step of every stateful kind.", SoakChain::chain), args);
    }

    private static Chain chain(Params params) {
        String prefix = params.text("prefix");
        return Chain.of("soak", Layer.of("soak", in -> {
            Flow<Event> events = in.read(EVENTS).uniqueBy("unique", Event::id, MEMORY);
            Keyed<Long, Event> byUser = events.keyBy(Event::user);
            byUser.aggregate("sessions", Windows.sessions(MEMORY), List.of(SUM))
                    .finals()
                    .map(row -> new Result(row.key(), row.get(SUM)))
                    .writeTo(topic(prefix, Results.SESSIONS));
            byUser.process(
                            "visits",
                            Processing.emitting(Result.class)
                                    .state(Visit.class, MEMORY.multipliedBy(2))
                                    .inTimeOrder(),
                            new Visits())
                    .writeTo(topic(prefix, Results.VISITS));
            byUser.aggregate("tumbling", Windows.tumbling(WINDOW), List.of(SUM))
                    .finals()
                    .map(row -> new Result(row.key(), row.get(SUM)))
                    .writeTo(topic(prefix, Results.TUMBLING));
            events.keyBy(Event::sku)
                    .aggregate("sliding", Windows.sliding(MEMORY, WINDOW), List.of(SUM))
                    .finals()
                    .map(row -> new Result(row.window().endMillis() + row.key(), row.get(SUM)))
                    .writeTo(topic(prefix, Results.SLIDING));
            Flow<Event> payments = events.filter(event -> event.pays() >= 0);
            events.keyBy(Event::id)
                    .intervalJoin("join", payments.keyBy(Event::pays), Duration.ZERO, MEMORY)
                    .matched((order, payment) -> new Result(payment.id(), order.amount()))
                    .writeTo(topic(prefix, Results.JOINED));
            payments.lookup(
                            "price",
                            PRICES,
                            Event::sku,
                            (event, price) -> new Result(
                                    event.id(), price.map(Price::cents).orElse(-1L)))
                    .writeTo(topic(prefix, Results.PRICED));
        }));
    }

    private static Topic<Result> topic(String prefix, Results results) {
        return Topic.of(results.topic(prefix), Result.class).key(Long.class, Result::n);
    }

    /** Leaves its state for the time to live to remove. */
    private static final class Visits implements Processor<Long, Event, Visit, Result> {
        @Override
        public void onRecord(Event event, Context<Long, Visit, Result> context) {
            context.setState(new Visit(context.state().map(Visit::events).orElse(0L) + 1));
            context.setTimer("over", context.time().plus(WINDOW));
        }

        @Override
        public void onTimer(String timer, Context<Long, Visit, Result> context) {
            context.emit(new Result(context.key(), context.state().orElseThrow().events()));
        }
    }
}
