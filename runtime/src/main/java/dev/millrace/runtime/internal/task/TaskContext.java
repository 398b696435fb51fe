package dev.millrace.runtime.internal.task;

import dev.millrace.api.Window;
import dev.millrace.api.internal.Step;
import dev.millrace.operators.cut.Gate;
import dev.millrace.operators.operator.OperatorContext;
import dev.millrace.operators.stage.Fusion;
import dev.millrace.protocol.Booking;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.Receiver;
import dev.millrace.protocol.StepContext;
import dev.millrace.protocol.agent.Clock;
import dev.millrace.protocol.agent.Signal;
import dev.millrace.state.keyed.StateBackend;
import java.util.ArrayList;
import java.util.List;

/** An {@link OperatorContext} on a task's fused steps. */
record TaskContext(
        Step head,
        Fusion fusion,
        Gate gate,
        StateBackend state,
        Clock clock,
        Signal worker,
        int task,
        int parallelism,
        long restoredWatermark,
        List<byte[]> restored)
        implements OperatorContext {
    /** @param stored the {@link TaskSnapshot} of each of the step's tasks */
    static TaskContext restore(
            Step head,
            Fusion fusion,
            Gate gate,
            StateBackend state,
            Clock clock,
            Signal worker,
            int task,
            int parallelism,
            List<byte[]> stored) {
        long watermark = EventTime.BEGINNING;
        List<byte[]> operatorStates = new ArrayList<>();
        for (byte[] bytes : stored) {
            TaskSnapshot snapshot = TaskSnapshot.decode(bytes);
            // Tasks differ only after idleness. With the highest, no window that one of them has closed can reopen.
            watermark = Math.max(watermark, snapshot.watermark());
            operatorStates.add(snapshot.operatorState());
            // Only the sum over all tasks has a meaning, so one task takes it whatever the parallelism.
            if (task == 0) {
                fusion.context(head).book(Booking.WAITING, snapshot.waitingRecords());
            }
        }
        return new TaskContext(head, fusion, gate, state, clock, worker, task, parallelism, watermark, operatorStates);
    }

    @Override
    public Receiver output(int port) {
        return gate.guard(port, fusion.after(head, port));
    }

    @Override
    public boolean admits(Window window) {
        return gate.admits(window);
    }

    @Override
    public void wake() {
        worker.raise();
    }

    @Override
    public StepContext step() {
        return fusion.context(head);
    }
}
