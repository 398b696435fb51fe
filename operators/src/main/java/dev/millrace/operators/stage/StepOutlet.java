package dev.millrace.operators.stage;

import dev.millrace.api.RawRecord;
import dev.millrace.api.Reject;
import dev.millrace.api.Row;
import dev.millrace.api.Unavailable;
import dev.millrace.api.internal.Step;
import dev.millrace.formats.Json;
import dev.millrace.protocol.Booking;
import dev.millrace.protocol.DeadLetterReason;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Retryable;
import dev.millrace.protocol.Skips;
import dev.millrace.protocol.StepContext;
import dev.millrace.protocol.bytes.MalformedBytes;
import dev.millrace.sink.DeadLetters;
import dev.millrace.sink.OutputTopic;
import dev.millrace.state.codec.IncompatibleSchema;
import org.jspecify.annotations.Nullable;

/** Sends one step's dead letters out of its task, and names the step in failures. */
final class StepOutlet implements StepContext {
    private final Step step;
    private final Exits exits;
    private final OutputTopic topic;
    private final Skips skips;
    private final Bookings bookings;

    StepOutlet(Step step, Exits exits, OutputTopic topic, Skips skips) {
        this.skips = skips;
        this.step = step;
        this.exits = exits;
        this.topic = topic;
        bookings = exits.bookings(step);
    }

    @Override
    public void book(Booking booking, long records) {
        bookings.book(booking, records);
    }

    @Override
    public void deadLetter(DeadLetterReason reason, String error, @Nullable Object value, @Nullable Origin origin) {
        bookings.deadLetter(reason, origin);
        RawRecord raw = origin == null ? null : origin.raw();
        byte[] key = raw == null ? null : raw.key();
        byte[] payload = raw == null ? asJson(value) : raw.value();
        exits.writeDeadLetter(DeadLetters.letter(topic, reason, step.label(), error, key, payload, origin), reason);
    }

    @Override
    public RuntimeException failure(Exception cause, @Nullable Origin origin) {
        // These come from a later step, or from the engine, and already say where they happened.
        if (cause instanceof StepFailure || cause instanceof Refusal || cause instanceof Retryable) {
            return (RuntimeException) cause;
        }
        if (cause instanceof Unavailable) {
            return Retryable.outage("Step '%s' is waiting. %s".formatted(step.label(), cause.getMessage()), cause);
        }
        // With a cause it is the user's constructor that has thrown, whose trace the user needs.
        if ((cause instanceof MalformedBytes || cause instanceof IncompatibleSchema) && cause.getCause() == null) {
            return new MalformedBytes(String.valueOf(cause.getMessage()))
                    .inCheckpoint("The state of step '%s'".formatted(step.label()));
        }
        return new StepFailure(step, origin, cause);
    }

    @Override
    public boolean skips(@Nullable Origin origin) {
        return origin != null && skips.covers(Skips.Range.of(origin));
    }

    /** A skipped record gets this far only if it was already waiting in state, where the source cannot stop it. */
    @Override
    public void rejectOrHalt(Exception thrown, @Nullable Object value, @Nullable Origin origin) {
        boolean ownFailure = !(thrown instanceof Reject) && !(thrown instanceof StepFailure);
        if (ownFailure && skips(origin) && failure(thrown, origin) instanceof StepFailure) {
            deadLetter(DeadLetterReason.SKIPPED, thrown.toString(), value, origin);
        } else {
            StepContext.super.rejectOrHalt(thrown, value, origin);
        }
    }

    private static byte @Nullable [] asJson(@Nullable Object value) {
        try {
            return value == null ? null : Json.write(value instanceof Row<?> row ? RowIdentity.of(row) : value);
        } catch (IllegalArgumentException notJson) {
            return null;
        }
    }

    private record RowIdentity(Object key, long start, long end) {
        static RowIdentity of(Row<?> row) {
            return new RowIdentity(
                    row.key(), row.window().startMillis(), row.window().endMillis());
        }
    }
}
