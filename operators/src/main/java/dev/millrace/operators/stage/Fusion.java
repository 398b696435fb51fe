package dev.millrace.operators.stage;

import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.Step;
import dev.millrace.api.internal.TopicSpec;
import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.Receiver;
import dev.millrace.protocol.Skips;
import dev.millrace.protocol.StepContext;
import dev.millrace.sink.OutputTopics;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Joins the stateless steps that follow one task's head into direct calls, ending in shuffles and topic writers. */
public final class Fusion {
    private final Plan plan;
    private final OutputTopics topics;
    private final Skips skips;
    private final UpsertKeys upsertKeys;
    private final Exits exits;

    /** So that branches that meet again share what follows. */
    private final Map<List<Integer>, Receiver> built = new HashMap<>();

    public Fusion(Plan plan, OutputTopics topics, Skips skips, UpsertKeys upsertKeys, Exits exits) {
        this.plan = plan;
        this.topics = topics;
        this.skips = skips;
        this.upsertKeys = upsertKeys;
        this.exits = exits;
    }

    public StepContext context(Step step) {
        return new StepOutlet(step, exits, topics.deadLetters(), skips);
    }

    /** Where a step's output goes. */
    public Receiver after(Step step, int output) {
        List<Receiver> receivers = new ArrayList<>();
        for (Plan.Edge edge : plan.consumers(new Step.Port(step.id(), output))) {
            List<Integer> identity = List.of(edge.step().id(), edge.input());
            Receiver receiver = built.get(identity);
            if (receiver == null) {
                receiver = build(edge);
                built.put(identity, receiver);
            }
            receivers.add(receiver);
        }
        return exits.counting(step, output, StatelessSteps.fanOut(receivers));
    }

    private Receiver build(Plan.Edge edge) {
        Step step = edge.step();
        Operation operation = step.operation();
        StepContext context = context(step);
        if (operation instanceof Operation.Stateful) {
            return exits.route(edge, context);
        }
        Receiver next = after(step, 0);
        if (operation instanceof Operation.Transform transform) {
            return StatelessSteps.map(transform.function(), context, next);
        } else if (operation instanceof Operation.Expand expand) {
            return StatelessSteps.flatMap(expand.function(), context, next);
        } else if (operation instanceof Operation.Filter filter) {
            return StatelessSteps.filter(filter.predicate(), context, next);
        } else if (operation instanceof Operation.Write write) {
            TopicSpec topic = write.topic();
            Receiver writer = new TopicWriter(
                    write, plan.format(topic), topics.get(topic.name()), upsertKeys, exits, context, next);
            return topic.upsert()
                    ? new Tombstones(topics.get(topic.name()), new RecordEncoder(write), exits, context, writer)
                    : writer;
        } else if (operation instanceof Operation.Follow) {
            return next;
        }
        throw new IllegalStateException("Nothing can feed " + operation);
    }
}
