package dev.millrace.runtime.internal.task;

import dev.millrace.api.internal.Routing;
import dev.millrace.api.internal.Step;
import dev.millrace.operators.operator.Operator;
import dev.millrace.operators.plan.Plan;
import dev.millrace.operators.stage.Bookings;
import dev.millrace.operators.stage.Exits;
import dev.millrace.protocol.DeadLetterReason;
import dev.millrace.protocol.Receiver;
import dev.millrace.protocol.StepContext;
import dev.millrace.protocol.log.OutputRecord;
import java.util.List;
import java.util.function.Function;

/**
 * Leads a task's steps into its outbox.
 *
 * @param connect opens a queue to each task of a stateful step
 */
record TaskExits(Plan plan, int worker, Outbox outbox, Function<Plan.Edge, List<Lane>> connect) implements Exits {
    /** Whichever way records go, watermarks go to every task, so that all tasks of a step agree on the time. */
    @Override
    public Receiver route(Plan.Edge edge, StepContext context) {
        List<Lane> lanes = connect.apply(edge);
        lanes.forEach(outbox::addLane);
        Step.Input input = edge.step().inputs().get(edge.input());
        if (input.routing() instanceof Routing.ByKey) {
            return new Shuffle(input, plan.operator(edge.step()), lanes, outbox, context);
        }
        List<Lane> targets = input.routing() instanceof Routing.Broadcast ? lanes : List.of(lanes.get(worker));
        return (value, time, stamp, origin) -> {
            for (Lane lane : targets) {
                lane.add(Operator.NO_KEY, 0, value, time, stamp, origin);
            }
        };
    }

    @Override
    public void addTopic(String topic) {
        outbox.addTopic(topic);
    }

    @Override
    public void write(OutputRecord record, int payloadBytes) {
        outbox.write(record, payloadBytes);
    }

    @Override
    public void writeDeadLetter(OutputRecord letter, DeadLetterReason reason) {
        outbox.writeDeadLetter(letter, reason);
    }

    @Override
    public Bookings bookings(Step step) {
        return outbox.meter().account(step);
    }

    @Override
    public Receiver counting(Step step, int output, Receiver next) {
        return outbox.meter().counting(step, output, next);
    }
}
