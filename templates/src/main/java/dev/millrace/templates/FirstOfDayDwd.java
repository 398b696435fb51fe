package dev.millrace.templates;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.Context;
import dev.millrace.api.Flow;
import dev.millrace.api.Inputs;
import dev.millrace.api.Keyed;
import dev.millrace.api.Processing;
import dev.millrace.api.Topic;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Optional;

/**
 * One fact for each key's first record of a calendar day, by event time: daily visitors, or first orders. Fill in {@link
 * #groupBy} and {@link #fact}. Records are taken {@linkplain Processing#inTimeOrder() in time order} by a step named
 * {@code first-of-day}, so one at or behind its stamp is late.
 *
 * @param <I> the record
 * @param <K> the key
 * @param <O> the fact
 */
public abstract class FirstOfDayDwd<I, K, O> extends Dwd<O> {
    /** Longer than any day whose clocks change. */
    private static final Duration SHORTEST_MEMORY = Duration.ofDays(2);

    private final Topic<I> records;
    private final ZoneId zone;

    protected FirstOfDayDwd(Topic<I> records, Topic<O> out, ZoneId zone) {
        super(out);
        this.records = requireNonNull(records);
        this.zone = requireNonNull(zone);
    }

    /** Chooses the key, after any filtering. */
    protected abstract Keyed<K, I> groupBy(Flow<I> records);

    /**
     * The fact, which takes the event time of the day's first record.
     *
     * @param previous the last day on which the key was seen, unless it is new or has been forgotten
     */
    protected abstract O fact(I first, LocalDate day, Optional<LocalDate> previous);

    /** How much event time a key is remembered for, from its latest fact. It is 30 days by default, and at least 2. */
    protected Duration memory() {
        return Duration.ofDays(30);
    }

    @Override
    @SuppressWarnings("unchecked") // Only fact() is emitted.
    protected final Flow<O> facts(Inputs in) {
        Duration memory = memory();
        if (memory.compareTo(SHORTEST_MEMORY) < 0) {
            throw new IllegalArgumentException(
                    "The memory of layer '%s' is %s, so a key could be first twice in a day. Use at least 2 days."
                            .formatted(name(), memory));
        }
        Processing<LocalDate, Object> processing =
                Processing.emitting(Object.class).state(LocalDate.class, memory).inTimeOrder();
        return (Flow<O>) groupBy(in.read(records)).process("first-of-day", processing, this::onRecord);
    }

    private void onRecord(I record, Context<K, LocalDate, Object> context) {
        LocalDate day = LocalDate.ofInstant(context.time(), zone);
        Optional<LocalDate> previous = context.state();
        // Where clocks go back across midnight, a later record can be of the day before.
        if (previous.isEmpty() || day.isAfter(previous.get())) {
            O fact = fact(record, day, previous);
            context.setState(day);
            context.emit(fact);
        }
    }
}
