package dev.millrace.operators.stage;

import dev.millrace.api.internal.Step;
import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.DeadLetterReason;
import dev.millrace.protocol.Receiver;
import dev.millrace.protocol.StepContext;
import dev.millrace.protocol.log.OutputRecord;

/** Where a runner takes what leaves one task's steps. Owned by that task. */
public interface Exits {
    /** The way to an input of a stateful step. Asked once for each, while the task is built. */
    Receiver route(Plan.Edge edge, StepContext step);

    /** Says, while the task is built, that it writes to the topic. */
    default void addTopic(String topic) {}

    void write(OutputRecord record, int payloadBytes);

    void writeDeadLetter(OutputRecord letter, DeadLetterReason reason);

    Bookings bookings(Step step);

    /** May wrap the receiver of a step's output. */
    default Receiver counting(Step step, int output, Receiver next) {
        return next;
    }
}
