package dev.millrace.operators.stage;

import dev.millrace.api.Reject;
import dev.millrace.api.internal.RowKey;
import dev.millrace.api.internal.Withdrawal;
import dev.millrace.protocol.Booking;
import dev.millrace.protocol.EventHeader;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.Receiver;
import dev.millrace.protocol.StepContext;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.protocol.log.Header;
import dev.millrace.protocol.log.OutputRecord;
import dev.millrace.sink.OutputTopic;
import org.jspecify.annotations.Nullable;

/** Stands before an upsert topic's writer, and writes a record without a value for each {@link Withdrawal}. */
record Tombstones(OutputTopic topic, RecordEncoder encoder, Exits exits, StepContext step, Receiver rows)
        implements Receiver {
    @Override
    public void accept(Object value, long time, long stamp, @Nullable Origin origin) {
        if (!(value instanceof Withdrawal withdrawal)) {
            rows.accept(value, time, stamp, origin);
            return;
        }
        Header header = new Header(EventHeader.NAME, EventHeader.encode(time, stamp, origin, true, new ByteWriter()));
        byte[] key;
        try {
            key = encoder.key(new RowKey(withdrawal.window(), withdrawal.key()));
        } catch (Reject rejected) {
            // So was the row, and there is nothing to delete.
            step.book(Booking.FILTERED, 1);
            return;
        } catch (RuntimeException e) {
            throw step.failure(e, origin);
        }
        OutputRecord record = topic.record(key, null, encoder.headers(header));
        // If even the key is too large, the row became a dead letter and there is nothing to delete.
        if (record.payloadBytes() <= topic.payloadLimitBytes()) {
            exits.write(record, record.payloadBytes());
            step.book(Booking.WRITTEN, 1);
        } else {
            step.book(Booking.FILTERED, 1);
        }
    }
}
