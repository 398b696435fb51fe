package dev.millrace.runtime.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.millrace.operators.plan.Layout;
import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.Retryable;
import dev.millrace.protocol.agent.Agent;
import dev.millrace.protocol.agent.Clock;
import dev.millrace.runtime.internal.Settings;
import dev.millrace.runtime.internal.task.Barrier;
import dev.millrace.runtime.internal.task.Dataflow;
import dev.millrace.runtime.internal.task.SinkMessage;
import dev.millrace.runtime.internal.upgrade.Edits;
import dev.millrace.sink.Transactions;
import dev.millrace.source.Sources;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends the tasks' output and commits it, one checkpoint at a time. Each phase is a step of its own, so a simulator can
 * stop between any two. Owned by the sink thread.
 *
 * <p>A crash before Kafka has committed aborts the output and leaves at most an unused file. A crash after it loses
 * nothing, because the checkpoint was durable first.
 */
final class Coordinator {
    private enum Phase {
        /** Sending output; once a barrier is out, only what precedes it. */
        SENDING,
        /** Waiting for the broker to take every record. */
        PREPARING,
        WRITING,
        COMMITTING,
        TIDYING
    }

    private static final long RECEIPT_POLL_NANOS = Duration.ofMillis(1).toNanos();

    private final Resumption start;
    private final Layout layout;
    private final Sources sources;
    private final Dataflow dataflow;
    private final Clock clock;
    private final Cadence cadence;
    private final Patience patience;
    private final List<byte[]> edits;
    private Phase phase = Phase.SENDING;
    private @Nullable Checkpoint pending;
    private String written = "";
    private long number;

    Coordinator(Resumption start, Layout layout, Sources sources, Dataflow dataflow, Settings settings, Clock clock) {
        this.start = start;
        this.layout = layout;
        this.sources = sources;
        this.dataflow = dataflow;
        this.clock = clock;
        cadence = new Cadence(settings.checkpointInterval(), settings.transactionTimeout(), clock.nanos());
        patience = new Patience(settings.checkpointTimeout());
        edits = Edits.encode(settings.edits());
        number = start.commit().number();
    }

    /**
     * As {@link Agent#step()}.
     *
     * @param hurry whether to commit now, whatever the interval
     */
    long step(boolean hurry, Consumer<Checkpoint> onCommit) {
        if (phase == Phase.SENDING) {
            return send(hurry);
        }
        Checkpoint checkpoint = requireNonNull(pending);
        if (phase == Phase.PREPARING) {
            if (!start.transactions().prepare()) {
                return RECEIPT_POLL_NANOS;
            }
            phase = Phase.WRITING;
        } else if (phase == Phase.WRITING) {
            Map<String, List<byte[]>> parts = checkpoint.parts(layout);
            parts.put(Edits.PART, edits);
            parts.put(EarlierRows.PART, start.earlierRows());
            parts.put(Parts.OUTPUTS, Parts.encode(start.transactions().outputs(checkpoint.watermarks)));
            parts.put(Parts.UPSERT_KEYS, dataflow.upsertKeys().verify());
            dataflow.withholding().addTo(parts);
            written = start.checkpoints().write(number, parts, checkpoint.sections);
            phase = Phase.COMMITTING;
        } else if (phase == Phase.COMMITTING) {
            requireNonNull(checkpoint.sameTopics).run();
            commit(checkpoint);
            phase = Phase.TIDYING;
        } else {
            start.checkpoints().deleteUnneeded();
            sources.committed(checkpoint.inputs());
            pending = null;
            phase = Phase.SENDING;
            onCommit.accept(checkpoint);
        }
        return Agent.BUSY;
    }

    private long send(boolean hurry) {
        long waitNanos = Agent.IDLE;
        if (pending == null) {
            boolean finishing = sources.isFinished();
            boolean changed =
                    dataflow.control().hasChanged() || start.checkpoints().hasNewBase();
            waitNanos = cadence.nanosUntilDue(clock.nanos(), changed, finishing);
            if (hurry || dataflow.control().isBarrierNeeded() || waitNanos == 0) {
                requestBarrier(finishing);
                return Agent.BUSY;
            }
        }
        SinkMessage message = dataflow.sinkInputs().poll();
        if (message instanceof SinkMessage.Records batch) {
            start.transactions().send(batch.records());
        } else if (message instanceof SinkMessage.Snapshot snapshot) {
            requireNonNull(pending).add(snapshot);
            if (dataflow.sinkInputs().arrive()) {
                pending.alignedAtNanos = clock.nanos();
                pending.sameTopics = sources.checkSameTopicsSoon();
                phase = Phase.PREPARING;
            }
        }
        if (message != null) {
            return Agent.BUSY;
        }
        return pending == null ? waitNanos : awaitTasks();
    }

    private long awaitTasks() {
        long leftNanos = patience.nanosLeft(clock.nanos());
        if (leftNanos == 0) {
            throw Retryable.failure(
                    "Checkpoint %d took longer than --checkpoint-timeout. %s"
                            .formatted(number, dataflow.stragglers().describe()),
                    null);
        }
        return leftNanos;
    }

    private void requestBarrier(boolean finishing) {
        Barrier barrier = new Barrier(++number, start.checkpoints().begin());
        pending = new Checkpoint(barrier, sources.sharedState(), finishing, clock.nanos());
        cadence.requested(clock.nanos());
        patience.start(clock.nanos());
        dataflow.control().request(barrier);
    }

    private void commit(Checkpoint checkpoint) {
        Transactions transactions = start.transactions();
        transactions.commit(new CommitRecord(
                start.commit().chain(),
                number,
                written,
                clock.epochMillis(),
                checkpoint.completesRun() && checkpoint.inputs().closing(),
                transactions.outputs(checkpoint.watermarks)));
        cadence.committed(clock.nanos() - checkpoint.alignedAtNanos, checkpoint.recordsRead > 0, sources.hasBacklog());
    }
}
