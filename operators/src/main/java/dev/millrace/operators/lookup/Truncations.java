package dev.millrace.operators.lookup;

import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/** The moments at which a table was emptied. Every task receives all of them. Owned by one task. */
final class Truncations {
    /** @param logged whether it comes from a database's log, and so ends all that precedes it in its partition */
    private record Truncation(Moment at, boolean logged) {
        /**
         * In a tie, a row from another partition survives: a table that is emptied and refilled in one transaction has
         * one time for all of it.
         */
        boolean ends(Moment row) {
            return at.millis() > row.millis() || ((logged || at.millis() == row.millis()) && row.wasWrittenBefore(at));
        }

        /** Whether it ends every row that an earlier one does. */
        boolean covers(Truncation earlier) {
            return earlier.logged ? logged && earlier.at.wasWrittenBefore(at) : ends(earlier.at);
        }
    }

    private final NavigableSet<Truncation> newestFirst =
            new TreeSet<>(Comparator.comparing(Truncation::at, Moment.ORDER.reversed()));

    void add(Moment moment, boolean logged) {
        newestFirst.add(new Truncation(moment, logged));
    }

    /** Whether a version had been wiped out by this time. */
    boolean ended(Version version, long atMillis) {
        if (newestFirst.isEmpty()) {
            return false;
        }
        for (Truncation truncation : newestFirst) {
            if (truncation.at.millis() <= atMillis && truncation.ends(version.from())) {
                return true;
            }
        }
        return false;
    }

    /**
     * Forgets those that no lookup at or after the horizon can tell from a later one, which leaves about one for each
     * partition. Returns the time of the last up to the horizon.
     */
    long expire(long horizon) {
        List<Truncation> kept = new ArrayList<>();
        for (var all = newestFirst.iterator(); all.hasNext(); ) {
            Truncation truncation = all.next();
            if (kept.stream().anyMatch(later -> later.covers(truncation))) {
                all.remove();
            } else if (truncation.at.millis() <= horizon) {
                kept.add(truncation);
            }
        }
        return kept.isEmpty() ? EventTime.BEGINNING : kept.get(0).at.millis();
    }

    void addFrom(ByteReader in) {
        newestFirst.addAll(in.readList(() -> new Truncation(Moment.readFrom(in), in.readBoolean())));
    }

    void writeTo(ByteWriter out) {
        out.writeList(newestFirst, truncation -> {
            truncation.at.writeTo(out);
            out.writeBoolean(truncation.logged);
        });
    }
}
