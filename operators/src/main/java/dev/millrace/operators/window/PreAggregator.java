package dev.millrace.operators.window;

import dev.millrace.operators.measure.Measures;
import dev.millrace.operators.measure.Sample;
import dev.millrace.operators.operator.Combiner;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one {@link Partial} for each key and pane, so that a hot key crosses the shuffle once and not once a record. A
 * record that any of its windows may refuse is sent as it is, and judged by the operator.
 */
final class PreAggregator implements Combiner {
    /**
     * Asks the operator for its watermark. After idleness, a restored operator can be ahead of the stamps that it gets,
     * and the records in a partial that came too late could not become dead letters.
     */
    static final class Probe {
        private static final long UNANSWERED = EventTime.END;

        private volatile long watermark = UNANSWERED;

        void answer(long watermark) {
            this.watermark = watermark;
        }
    }

    private static final int PANE_LIMIT = 32;
    private static final int PARTIAL_LIMIT = 1 << 15;

    /** Bounds the accumulators that grow with their records. */
    private static final int RECORD_LIMIT = 1 << 18;

    /** After this many records it decides whether keys repeat enough. */
    private static final int TRIAL_RECORDS = 1 << 14;

    private static final int LONGEST_PAUSE_RECORDS = 64 * TRIAL_RECORDS;

    private final Measures measures;
    private final LongFunction<Pane> panes;
    private final Target target;
    private final Sample sample;
    private final List<Partials> open = new ArrayList<>();

    private @Nullable Probe probe;
    private boolean answered;

    /** The operator's watermark is not above this. */
    private long floor = EventTime.BEGINNING;

    private int heldPartials;
    private int heldRecords;
    private int trialRecords;
    private int trialPartials;
    private int pauseRecords;
    private int nextPauseRecords = 4 * TRIAL_RECORDS;

    private PreAggregator(Measures measures, LongFunction<Pane> panes, Target target) {
        this.measures = measures;
        this.panes = panes;
        this.target = target;
        sample = measures.newSample();
    }

    /** Null if the measures do not allow it. */
    static @Nullable Combiner of(Measures measures, LongFunction<Pane> panes, Target target) {
        return measures.canPreAggregate() ? new PreAggregator(measures, panes, target) : null;
    }

    @Override
    public boolean absorb(Object key, int hash, Object value, long time, long stamp, @Nullable Origin origin) {
        if (pauseRecords > 0) {
            pauseRecords--;
            return false;
        }
        if (!answered && !askOperator(key, hash, time)) {
            return false;
        }
        Partials partials = partialsAt(time);
        if (partials == null || partials.pane.dueAt(time) <= Math.max(stamp, floor)) {
            return false;
        }
        measures.sample(value, time, origin, sample);
        Partial partial = partials.find(key, hash);
        if (partial == null) {
            partial = new Partial(key, hash, measures.create());
            partials.add(partial);
            heldPartials++;
            trialPartials++;
        }
        measures.add(partial.accumulator, sample);
        partial.firstTime = Math.min(partial.firstTime, time);
        partial.lastTime = Math.max(partial.lastTime, time);
        partials.dueAt = Math.min(partials.dueAt, partials.pane.dueAt(time));
        partials.records++;
        if (++heldRecords == RECORD_LIMIT || heldPartials == PARTIAL_LIMIT) {
            releaseAll();
        }
        if (++trialRecords == TRIAL_RECORDS) {
            endTrial();
        }
        return true;
    }

    @Override
    public void release(long watermark) {
        floor = Math.max(floor, watermark);
        sendDue(watermark);
    }

    @Override
    public void releaseAll() {
        sendDue(EventTime.END);
    }

    private boolean askOperator(Object key, int hash, long time) {
        if (probe == null) {
            probe = new Probe();
            target.send(key, hash, probe, time);
        }
        long watermark = probe.watermark;
        if (watermark != Probe.UNANSWERED) {
            floor = Math.max(floor, watermark);
            answered = true;
        }
        return answered;
    }

    private @Nullable Partials partialsAt(long time) {
        for (int i = open.size() - 1; i >= 0; i--) {
            if (open.get(i).pane.contains(time)) {
                return open.get(i);
            }
        }
        if (open.size() == PANE_LIMIT) {
            return null;
        }
        Partials partials = new Partials(panes.apply(time));
        open.add(partials);
        return partials;
    }

    private void sendDue(long watermark) {
        for (int i = open.size() - 1; i >= 0; i--) {
            Partials partials = open.get(i);
            if (partials.dueAt <= watermark || partials.size == 0) {
                open.remove(i);
                heldPartials -= partials.size;
                heldRecords -= partials.records;
                for (Partial partial : partials.slots) {
                    if (partial != null) {
                        target.send(partial.key, partial.hash, partial, partial.firstTime);
                    }
                }
            }
        }
    }

    /** A partial costs more than a record, so it has to stand for two. Each failed trial doubles the pause. */
    private void endTrial() {
        if (2 * trialPartials > trialRecords) {
            pauseRecords = nextPauseRecords;
            nextPauseRecords = Math.min(2 * nextPauseRecords, LONGEST_PAUSE_RECORDS);
        } else {
            nextPauseRecords = 4 * TRIAL_RECORDS;
        }
        trialRecords = 0;
        trialPartials = 0;
    }

    /** One pane's partials, in a table with linear probing on the hash that the shuffle has computed. */
    private static final class Partials {
        final Pane pane;

        @Nullable
        Partial[] slots = new Partial[16];

        int size;
        int records;
        long dueAt = EventTime.END;

        Partials(Pane pane) {
            this.pane = pane;
        }

        @Nullable
        Partial find(Object key, int hash) {
            for (int at = hash; ; at++) {
                Partial partial = slots[at & (slots.length - 1)];
                if (partial == null || (partial.hash == hash && partial.key.equals(key))) {
                    return partial;
                }
            }
        }

        void add(Partial partial) {
            if (2 * ++size > slots.length) {
                @Nullable Partial[] old = slots;
                slots = new Partial[4 * old.length];
                for (Partial moved : old) {
                    if (moved != null) {
                        place(moved);
                    }
                }
            }
            place(partial);
        }

        private void place(Partial partial) {
            int at = partial.hash;
            while (slots[at & (slots.length - 1)] != null) {
                at++;
            }
            slots[at & (slots.length - 1)] = partial;
        }
    }
}
