package dev.millrace.runtime.internal.task;

import dev.millrace.api.internal.Routing;
import dev.millrace.api.internal.Step;
import dev.millrace.operators.operator.Combiner;
import dev.millrace.operators.operator.OperatorPlan;
import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.protocol.Booking;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.Receiver;
import dev.millrace.protocol.StepContext;
import dev.millrace.state.codec.KeyCodec;
import dev.millrace.state.codec.KeyGroups;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends each record to the task that owns its key's group. The key is hashed once, here. */
final class Shuffle implements Receiver {
    private final Routing.ByKey routing;
    private final KeyCodec<Object> codec;
    private final Lane[] lanes;
    private final StepContext step;
    private final @Nullable Combiner combiner;

    Shuffle(Step.Input input, OperatorPlan operator, List<Lane> lanes, Outbox outbox, StepContext step) {
        this.routing = (Routing.ByKey) input.routing();
        this.codec = StepCodecs.keys(input);
        this.lanes = lanes.toArray(Lane[]::new);
        this.step = step;
        combiner = operator.combiner(
                (key, hash, value, time) -> laneOf(hash).add(key, hash, value, time, EventTime.BEGINNING, null));
        if (combiner != null) {
            outbox.addCombiner(combiner);
        }
    }

    @Override
    public void accept(Object value, long time, long stamp, @Nullable Origin origin) {
        Object key;
        int hash;
        try {
            key = routing.keyOf(value);
            hash = codec.hash(key);
            if (combiner != null && combiner.absorb(key, hash, value, time, stamp, origin)) {
                step.book(Booking.COMBINED, 1);
                return;
            }
        } catch (Exception e) {
            step.rejectOrHalt(e, value, origin);
            return;
        }
        laneOf(hash).add(key, hash, value, time, stamp, origin);
    }

    private Lane laneOf(int hash) {
        return lanes[KeyGroups.taskOf(hash, lanes.length)];
    }
}
