package dev.millrace.operators.stage;

import dev.millrace.protocol.Booking;
import dev.millrace.protocol.DeadLetterReason;
import dev.millrace.protocol.Origin;
import org.jspecify.annotations.Nullable;

/** Counts what becomes of one step's records in one task. */
public interface Bookings {
    void book(Booking booking, long records);

    void deadLetter(DeadLetterReason reason, @Nullable Origin origin);
}
