package dev.millrace.operators.lookup;

import dev.millrace.api.Change;
import dev.millrace.api.internal.SourceSpec;
import dev.millrace.api.internal.TableLookup;
import dev.millrace.operators.operator.LateRecords;
import dev.millrace.operators.operator.Operator;
import dev.millrace.operators.operator.OperatorContext;
import dev.millrace.operators.operator.Timed;
import dev.millrace.protocol.Booking;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.StepContext;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.keyed.StateTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Joins each fact with its key's row. A fact waits in state until the table's watermark reaches its time, after which no
 * change can take effect at or before it; or, for the latest row, until the table is loaded. Owned by one task.
 */
final class TableOperator implements Operator {
    /** Old versions are pruned a span at a time, so they outlast the history by at most this share of it, or a second. */
    private static final int SPANS = 8;

    private final boolean latest;
    private final long historyMillis;
    private final Truncations truncations = new Truncations();
    private final Rows rows;

    /** By event time. */
    private final StateTable<Object, List<Fact>> waiting;

    private final Fact.Output out;
    private final LateRecords late;
    private final StepContext step;

    private long editsWatermark = EventTime.BEGINNING;
    private long truncationsWatermark = EventTime.BEGINNING;
    private long stepWatermark = EventTime.BEGINNING;
    private long firstWaiting;
    private boolean loaded;
    private boolean pruning;
    private int emitted;

    TableOperator(TablePlan plan, OperatorContext context) {
        latest = plan.spec.latest();
        historyMillis = latest ? 0 : plan.spec.historyMillis();
        rows = new Rows(
                context.state().table(plan.rows),
                context.state().table(plan.stale),
                truncations,
                Math.max(1000, historyMillis / SPANS),
                !latest);
        waiting = context.state().table(plan.waiting);
        firstWaiting = waiting.firstSlice(Long.MIN_VALUE);
        out = new Fact.Output(plan.spec.join(), context.output(0), context.step());
        step = context.step();
        late = new LateRecords(context, Set.of(), TableLookup.FACTS);
        for (byte[] stored : context.restored()) {
            ByteReader in = new ByteReader(stored);
            loaded |= in.readBoolean();
            truncations.addFrom(in);
        }
    }

    @Override
    public void onRecord(
            int input, Object key, int hash, Object value, long time, long stamp, @Nullable Origin origin) {
        if (input == TableLookup.FACTS) {
            onFact(key, hash, value, time, stamp, origin);
            return;
        }
        step.book(Booking.COMBINED, 1);
        long from = Math.max(time, stamp + 1);
        if (input == TableLookup.TRUNCATIONS) {
            truncations.add(
                    Moment.of(from, origin), ((Change<?>) value).position().isPresent());
            return;
        }
        TableLookup.Edit edit = (TableLookup.Edit) value;
        boolean always = edit.snapshot() && time == SourceSpec.FIRST_SNAPSHOT;
        Moment moment = Moment.of(always ? EventTime.BEGINNING : from, origin);
        rows.add(key, hash, new Version(moment, edit.row(), edit.unknown()), edit.logged());
    }

    private void onFact(Object key, int hash, Object value, long time, long stamp, @Nullable Origin origin) {
        if (!latest && time + historyMillis <= stamp) {
            late.add(value, time, stamp, origin);
        } else if (time <= readyUpTo() && time < firstWaiting) {
            out.emit(value, rowFor(key, hash, time), time, stamp, origin);
        } else {
            List<Fact> facts = time < firstWaiting ? null : waiting.edit(time, key, hash);
            if (facts == null) {
                facts = new ArrayList<>(1);
                waiting.put(time, key, hash, facts);
            }
            facts.add(new Fact(Timed.of(value, time, origin), stamp));
            firstWaiting = Math.min(firstWaiting, time);
            step.book(Booking.WAITING, 1);
        }
    }

    @Override
    public void onWatermark(int input, long watermark) {
        if (input == TableLookup.EDITS) {
            editsWatermark = watermark;
        } else if (input == TableLookup.TRUNCATIONS) {
            truncationsWatermark = watermark;
        }
    }

    @Override
    public long advance(long watermark) {
        stepWatermark = watermark;
        emitted = 0;
        while (emitted < STEP_ENTRIES && factsAreDue()) {
            waiting.drain(firstWaiting, STEP_ENTRIES - emitted, this::emitAll);
            firstWaiting = waiting.firstSlice(firstWaiting);
        }
        long reached = latest ? tableWatermark() : watermark;
        pruning = reached != EventTime.BEGINNING
                && reached != EventTime.END
                && rows.prune(latest ? reached : Math.min(reached - historyMillis, firstWaiting));
        return watermark;
    }

    private void emitAll(Object key, int hash, List<Fact> facts) {
        Object row = rowFor(key, hash, firstWaiting);
        for (Fact fact : facts) {
            out.emit(fact, row);
        }
        emitted += facts.size();
        step.book(Booking.WAITING, -facts.size());
    }

    private @Nullable Object rowFor(Object key, int hash, long time) {
        return rows.get(key, hash, latest ? EventTime.END : time);
    }

    private boolean factsAreDue() {
        return firstWaiting != StateTable.NO_SLICE && firstWaiting <= readyUpTo();
    }

    /** The time up to which facts can be answered. */
    private long readyUpTo() {
        if (latest) {
            return loaded ? EventTime.END : EventTime.BEGINNING;
        }
        // Only the step's watermark is restored.
        return Math.max(stepWatermark, tableWatermark());
    }

    private long tableWatermark() {
        return Math.min(editsWatermark, truncationsWatermark);
    }

    @Override
    public boolean hasWork() {
        return pruning || factsAreDue();
    }

    @Override
    public long watermarkLimit() {
        return firstWaiting == StateTable.NO_SLICE ? EventTime.END : firstWaiting - 1;
    }

    @Override
    public Demand demand() {
        return latest && !loaded ? Demand.LOAD : Demand.ALL;
    }

    @Override
    public void onLoaded() {
        loaded = true;
    }

    @Override
    public byte[] snapshot() {
        ByteWriter bytes = new ByteWriter().writeBoolean(loaded);
        truncations.writeTo(bytes);
        return bytes.toByteArray();
    }
}
