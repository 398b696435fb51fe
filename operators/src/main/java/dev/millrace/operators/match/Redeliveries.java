package dev.millrace.operators.match;

import dev.millrace.api.Change;
import dev.millrace.api.internal.Captured;
import dev.millrace.api.internal.DropRedeliveries;
import dev.millrace.api.internal.Step;
import dev.millrace.operators.operator.Operator;
import dev.millrace.operators.operator.OperatorContext;
import dev.millrace.operators.operator.OperatorPlan;
import dev.millrace.operators.operator.StateView;
import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.operators.operator.SubKey;
import dev.millrace.protocol.Booking;
import dev.millrace.protocol.DeadLetterReason;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.Receiver;
import dev.millrace.protocol.StepContext;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.codec.Codecs;
import dev.millrace.state.codec.KeyCodec;
import dev.millrace.state.keyed.StateTable;
import dev.millrace.state.keyed.TableSpec;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Drops the changes to one table that its connector has sent before. Nothing waits, so the rest keep their order.
 *
 * <p>A redelivery has its original's event time, so changes are remembered in slices of it. The window is measured from
 * the table's newest change where that is behind the watermark: a connector that comes back after an outage resends its
 * last changes and then a backlog, and both may be far behind a watermark that moved on without it. A change from before
 * the window may or may not be new, and becomes a dead letter.
 */
final class Redeliveries implements OperatorPlan {
    private static final long SLICE_MILLIS = 60_000;
    private static final KeyCodec<String> ROW_KEYS = Codecs.forKey(String.class);

    private final long windowMillis;

    /** Each key is a fingerprint's two digests. */
    private final TableSpec<UUID, Boolean> seenTable =
            new TableSpec<>("seen", Codecs.forKey(UUID.class), Codecs.forValue(Boolean.class));

    /** The digest that each row's last change in the slice led to, for changes whose position can repeat. */
    private final TableSpec<String, Long> latestTable =
            new TableSpec<>("latest", ROW_KEYS, Codecs.forValue(Long.class));

    Redeliveries(DropRedeliveries operation) {
        windowMillis = operation.windowMillis();
    }

    /** The window is not part of it, since the step records how much it has forgotten. */
    @Override
    public String signature() {
        return "redeliveries by SHA-256 fingerprint, in slices of " + SLICE_MILLIS + " ms";
    }

    @Override
    public List<TableSpec<?, ?>> tables() {
        return List.of(seenTable, latestTable);
    }

    @Override
    public void showUnkeyed(StateView view) {
        for (byte[] stored : view.snapshots()) {
            if (stored.length > 0) {
                ByteReader in = new ByteReader(stored);
                long newest = in.readSigned();
                if (newest != EventTime.BEGINNING) {
                    view.add("remembered changes").time("newest", newest).time("forgottenUpTo", in.readSigned());
                }
            }
        }
    }

    @Override
    public Codec<Object> inputCodec(Step step, int input) {
        Codec<Object> changes = StepCodecs.value(((DropRedeliveries) step.operation()).changeType());
        Codec<Captured.Fingerprint> prints = Codecs.forValue(Captured.Fingerprint.class);
        return StepCodecs.inFlight(
                Captured.Row.class,
                "a captured " + changes.schema(),
                (row, out) -> {
                    changes.write(row.change(), out.writeString(row.table()));
                    out.writeBoolean(row.fingerprint() != null);
                    if (row.fingerprint() != null) {
                        prints.write(row.fingerprint(), out);
                    }
                },
                in -> new Captured.Row(
                        in.readString(), (Change<?>) changes.read(in), in.readBoolean() ? prints.read(in) : null));
    }

    @Override
    public Operator create(OperatorContext context) {
        return new Instance(context);
    }

    private final class Instance implements Operator {
        private final TimeSlices<UUID, Boolean> seen;
        private final TimeSlices<String, Long> latest;
        private final StateTable<String, Long> latestSlices;
        private final Receiver out;
        private final StepContext step;

        /** The highest time of a change that was remembered. */
        private long newest = EventTime.BEGINNING;

        /** Changes up to this time may have been forgotten. */
        private long forgotten = EventTime.BEGINNING;

        Instance(OperatorContext context) {
            seen = new TimeSlices<>(context.state().table(seenTable), SLICE_MILLIS);
            latestSlices = context.state().table(latestTable);
            latest = new TimeSlices<>(latestSlices, SLICE_MILLIS);
            out = context.output(0);
            step = context.step();
            for (byte[] stored : context.restored()) {
                if (stored.length > 0) {
                    ByteReader in = new ByteReader(stored);
                    newest = Math.max(newest, in.readSigned());
                    forgotten = Math.max(forgotten, Math.min(in.readSigned(), context.restoredWatermark()));
                }
            }
        }

        @Override
        public void onRecord(
                int input, Object table, int hash, Object value, long time, long stamp, @Nullable Origin origin) {
            Captured.Row row = (Captured.Row) value;
            Captured.Fingerprint print = row.fingerprint();
            if (print == null) {
                out.accept(row.change(), time, stamp, origin);
            } else if (time <= forgotten || time + windowMillis <= Math.min(stamp, newest)) {
                String error = ("the change at %d is older than the redelivery window of %d ms, so it is not known"
                                + " whether it was sent before")
                        .formatted(time, windowMillis);
                step.deadLetter(DeadLetterReason.LATE, error, row.change(), origin);
            } else if (remember(print, row.change().key().orElse(""), hash, time)) {
                out.accept(row.change(), time, stamp, origin);
            } else {
                step.book(Booking.FILTERED, 1);
            }
        }

        /** Returns whether the change is new. */
        private boolean remember(Captured.Fingerprint print, String key, int tableHash, long time) {
            long slice = seen.sliceOf(time);
            UUID id = new UUID(print.from(), print.to());
            int idHash = SubKey.hash(tableHash, (int) (31 * print.from() + print.to()));
            int keyHash = SubKey.hash(tableHash, ROW_KEYS.hash(key));
            if (seen.get(slice, id, idHash) == null) {
                seen.put(slice, id, idHash, true);
            } else if (!print.positionRepeats() || !continues(print, slice, key, keyHash)) {
                return false;
            }
            if (print.positionRepeats()) {
                latest.put(slice, key, keyHash, print.to());
            }
            newest = Math.max(newest, time);
            return true;
        }

        /** Whether the change starts where the row's last one ended, as the third of A to B, B to A, A to B does. */
        private boolean continues(Captured.Fingerprint print, long slice, String key, int hash) {
            Long reached = latest.get(slice, key, hash);
            if (reached == null || reached != print.from() || print.from() == print.to()) {
                return false;
            }
            for (long later = latestSlices.firstSlice(slice + 1);
                    later != StateTable.NO_SLICE;
                    later = latestSlices.firstSlice(later + 1)) {
                if (latest.get(later, key, hash) != null) {
                    return false;
                }
            }
            return true;
        }

        @Override
        public long advance(long watermark) {
            long reached = Math.min(watermark, newest);
            if (reached > EventTime.BEGINNING + windowMillis) {
                forgotten = Math.max(forgotten, reached - windowMillis);
                seen.expire(reached, windowMillis);
                latest.expire(reached, windowMillis);
            }
            return watermark;
        }

        @Override
        public byte[] snapshot() {
            return new ByteWriter().writeSigned(newest).writeSigned(forgotten).toByteArray();
        }
    }
}
