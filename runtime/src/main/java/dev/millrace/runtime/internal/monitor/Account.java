package dev.millrace.runtime.internal.monitor;

import dev.millrace.operators.stage.Bookings;
import dev.millrace.protocol.Booking;
import dev.millrace.protocol.DeadLetterReason;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.Receiver;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** One step's counts, in plain fields. Owned by a task, which publishes copies; or a sum of such copies. */
@SuppressWarnings("EnumOrdinal") // Indexes arrays that are never stored.
public final class Account implements Bookings {
    private static final int BOOKINGS = Booking.values().length;
    private static final int REASONS = DeadLetterReason.values().length;

    private final long[] booked = new long[BOOKINGS];
    private final long[] dead = new long[REASONS];
    private final @Nullable Origin[] lastDead = new Origin[REASONS];

    /** One cell for each output. */
    private final Map<Integer, long[]> ports = new HashMap<>();

    @Override
    public void book(Booking booking, long records) {
        booked[booking.ordinal()] += records;
    }

    public void set(Booking booking, long records) {
        booked[booking.ordinal()] = records;
    }

    public long get(Booking booking) {
        return booked[booking.ordinal()];
    }

    @Override
    public void deadLetter(DeadLetterReason reason, @Nullable Origin origin) {
        dead[reason.ordinal()]++;
        lastDead[reason.ordinal()] = origin == null ? null : origin.place();
    }

    Receiver counting(int port, Receiver next) {
        long[] cell = cell(port);
        return (value, time, stamp, origin) -> {
            cell[0]++;
            next.accept(value, time, stamp, origin);
        };
    }

    long emitted(int port) {
        long[] cell = ports.get(port);
        return cell == null ? 0 : cell[0];
    }

    long emitted(IntPredicate chosen) {
        return ports.keySet().stream()
                .filter(chosen::test)
                .mapToLong(this::emitted)
                .sum();
    }

    Iterable<Integer> ports() {
        return ports.keySet();
    }

    long dead(DeadLetterReason reason) {
        return dead[reason.ordinal()];
    }

    long dead() {
        return Arrays.stream(dead).sum();
    }

    @Nullable
    Origin lastDead(DeadLetterReason reason) {
        return lastDead[reason.ordinal()];
    }

    /** Adds each account to that of the same step. Nothing of {@code from} is shared. */
    static Map<Integer, Account> addAll(Map<Integer, Account> to, Map<Integer, Account> from) {
        from.forEach((step, account) ->
                to.computeIfAbsent(step, none -> new Account()).add(account));
        return to;
    }

    private void add(Account other) {
        Arrays.setAll(booked, i -> booked[i] + other.booked[i]);
        Arrays.setAll(dead, i -> dead[i] + other.dead[i]);
        for (int i = 0; i < REASONS; i++) {
            if (other.lastDead[i] != null) {
                lastDead[i] = other.lastDead[i];
            }
        }
        other.ports.forEach((port, cell) -> cell(port)[0] += cell[0]);
    }

    private long[] cell(int port) {
        return ports.computeIfAbsent(port, none -> new long[1]);
    }
}
