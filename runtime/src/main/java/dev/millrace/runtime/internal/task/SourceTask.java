package dev.millrace.runtime.internal.task;

import dev.millrace.protocol.Booking;
import dev.millrace.protocol.agent.Agent;
import dev.millrace.runtime.internal.monitor.Account;
import dev.millrace.runtime.internal.monitor.Activity;
import dev.millrace.source.SourceReader;

/** Reads one source's partitions into the steps that follow, and is where barriers begin. */
final class SourceTask implements Task {
    /** How often a step asks whether there is still room. A barrier waits for all that it sends too many. */
    private static final int RECORDS_PER_LOOK = 16;

    private final SourceReader reader;
    private final Outbox outbox;
    private final Control control;
    private final Valve valve;
    private final Account account;
    private long passed;
    private int offered;

    /** Whether this step has found a queue full. */
    private boolean full;

    /** Whether a barrier has followed all that the source held when the attempt began. */
    private boolean loadSent;

    SourceTask(SourceReader reader, Outbox outbox, Control control, Valve valve) {
        this.reader = reader;
        this.outbox = outbox;
        this.control = control;
        this.valve = valve;
        account = outbox.meter().headAccount();
        passed = control.requested().number();
    }

    @Override
    public long step() {
        if (barrierWaits()) {
            Barrier barrier = control.requested();
            passed = barrier.number();
            if (!loadSent && reader.isLoaded()) {
                loadSent = true;
                valve.unloaded.decrementAndGet();
            }
            outbox.advance(reader.watermark());
            outbox.pass(barrier, () -> new SinkMessage.SourceState(reader.snapshot(), reader.recordsRead()));
        }
        long throttledNanos = reader.throttledNanos();
        boolean busy = outbox.hasRoom() && read();
        account.set(Booking.READ, reader.recordsRead());
        boolean advanced = outbox.advance(reader.watermark());
        if (busy || advanced) {
            control.markChanged();
        }
        outbox.endStep(busy);
        return busy ? Agent.BUSY : throttledNanos > 0 ? throttledNanos : Agent.IDLE;
    }

    @Override
    public Outbox outbox() {
        return outbox;
    }

    @Override
    public Activity awaited() {
        return valve.full.get() > 0 ? Activity.BLOCKED_BY_STEP : Activity.IDLE;
    }

    private boolean read() {
        full = false;
        boolean awaited = !loadSent && valve.loading.get() > 0;
        boolean loading = awaited && !reader.isLoaded();
        if (awaited && !loading && !control.isBarrierNeeded()) {
            control.needBarrier();
        }
        // A load waits neither for another load nor for aligned sources, since either may be waiting for it.
        return valve.full.get() == 0
                && (loading || valve.early.get() == 0)
                && reader.read(this::beforeRecord, !loading);
    }

    /**
     * Returns whether to stop, for a barrier or a full queue. The change is announced first: no barrier is
     * requested until then, and slow steps could keep this one going for longer than the transaction may last.
     */
    private boolean beforeRecord() {
        control.markChanged();
        full = full || (++offered % RECORDS_PER_LOOK == 0 && !outbox.hasRoom());
        return full || barrierWaits();
    }

    private boolean barrierWaits() {
        return control.requested().number() != passed;
    }
}
