package dev.millrace.operators.window;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.Bounds;
import dev.millrace.operators.operator.ListCodec;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.codec.Codecs;
import dev.millrace.state.keyed.StateTable;
import dev.millrace.state.keyed.TableSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Each key's open sessions in order of time, for the general operator. No two touch. Owned by one task. */
final class SessionIndex {
    /** @param id names the session's {@link Slot} */
    record Extent(long start, long end, Bounds id) {}

    private final StateTable<Object, List<Extent>> table;

    SessionIndex(StateTable<Object, List<Extent>> table) {
        this.table = table;
    }

    static TableSpec<Object, List<Extent>> table(Codec<Object> keys) {
        return new TableSpec<>("sessions", keys, new ListCodec<>(Codecs.forValue(Extent.class)));
    }

    /**
     * Joins a span with the sessions that it touches.
     *
     * @return their ids in order of time, of which the first now stands for all; the span itself if it touches none
     */
    List<Bounds> add(Object key, int hash, Bounds span) {
        List<Extent> sessions = table.edit(0, key, hash);
        if (sessions == null) {
            sessions = new ArrayList<>(1);
            table.put(0, key, hash, sessions);
        }
        int from = firstReaching(sessions, span.startMillis());
        int to = from;
        long start = span.startMillis();
        long end = span.endMillis();
        List<Bounds> ids = new ArrayList<>(1);
        for (; to < sessions.size() && sessions.get(to).start <= span.endMillis(); to++) {
            start = Math.min(start, sessions.get(to).start);
            end = Math.max(end, sessions.get(to).end);
            ids.add(sessions.get(to).id);
        }
        if (ids.isEmpty()) {
            sessions.add(from, new Extent(start, end, span));
            return List.of(span);
        }
        sessions.set(from, new Extent(start, end, ids.get(0)));
        sessions.subList(from + 1, to).clear();
        return ids;
    }

    void remove(Slot slot) {
        List<Extent> sessions = requireNonNull(table.edit(0, slot.key(), slot.keyHash()));
        sessions.remove(firstReaching(sessions, slot.id().startMillis()));
        if (sessions.isEmpty()) {
            table.remove(0, slot.key(), slot.keyHash());
        }
    }

    /** The index of the first session that ends at or after the time. */
    private static int firstReaching(List<Extent> sessions, long time) {
        int found = Collections.binarySearch(
                sessions, new Extent(time, time, Assigner.ALL_TIME), Comparator.comparingLong(Extent::end));
        return found >= 0 ? found : ~found;
    }
}
