package dev.millrace.operators.process;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/** The mutable objects that one call has read from one state or stored in it, by their places there. */
final class Loans {
    @SuppressWarnings("ArrayRecordComponent") // Loans are never compared.
    private record Loan(Object live, byte[] frozen) {}

    private final Freezer freezer;
    private final Map<Object, Loan> loans;

    Loans(Freezer freezer) {
        this.freezer = freezer;
        loans = freezer.isMutable() ? new LinkedHashMap<>() : Map.of();
    }

    /** The value at a place: the same object each time. */
    Object lend(Object place, Object frozen) {
        return freezer.isMutable()
                ? loans.computeIfAbsent(place, none -> new Loan(freezer.thaw(frozen), (byte[]) frozen)).live
                : frozen;
    }

    /** Notes that the value is being stored at a place, and returns the form to store. */
    Object keep(Object place, Object value) {
        Object frozen = freezer.freeze(value);
        if (freezer.isMutable()) {
            loans.put(place, new Loan(value, (byte[]) frozen));
        }
        return frozen;
    }

    void forget(Object place) {
        if (!loans.isEmpty()) {
            loans.remove(place);
        }
    }

    void move(Object from, Object to) {
        if (!loans.isEmpty()) {
            Loan loan = loans.remove(from);
            if (loan == null) {
                loans.remove(to);
            } else {
                loans.put(to, loan);
            }
        }
    }

    /** The new frozen form at each place whose object has been changed. */
    Map<Object, Object> changes() {
        if (loans.isEmpty()) {
            return Map.of();
        }
        Map<Object, Object> changes = new LinkedHashMap<>();
        loans.forEach((place, loan) -> {
            byte[] frozen = (byte[]) freezer.freeze(loan.live);
            if (!Arrays.equals(frozen, loan.frozen)) {
                changes.put(place, frozen);
            }
        });
        return changes;
    }
}
