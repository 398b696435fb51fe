package dev.millrace.operators.match;

import dev.millrace.api.Chain;
import dev.millrace.api.Flow;
import dev.millrace.api.Layer;
import dev.millrace.api.Source;
import dev.millrace.api.Topic;
import dev.millrace.api.internal.Graph;
import dev.millrace.formats.Json;
import dev.millrace.operators.operator.Operator;
import dev.millrace.operators.operator.OperatorContext;
import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.Receiver;
import dev.millrace.protocol.StepContext;
import dev.millrace.state.codec.Codecs;
import dev.millrace.state.codec.KeyCodec;
import dev.millrace.state.heap.HeapBackend;
import dev.millrace.state.keyed.StateBackend;
import dev.millrace.state.keyed.StateTable;
import dev.millrace.state.keyed.TableSpec;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Set;
import java.util.function.BiFunction;

/** One operator on the heap backend, outside any task, with what it costs laid open. */
final class Rig {
    record Item(long key, long ts) {}

    private final HeapBackend backend = new HeapBackend(new StateBackend.Owner("step", 0, 1));
    private final KeyCodec<Long> keys = Codecs.forKey(Long.class);
    private final Operator operator;

    long emitted;

    /** Calls of {@code get} and {@code firstSlice}, which may reach the disk on another backend. */
    long lookups;

    /** @param step given two flows, returns the one that is written */
    Rig(BiFunction<Flow<Item>, Flow<Item>, Flow<Item>> step) {
        Layer layer = Layer.of(
                "layer",
                in -> step.apply(in.read(source("left")), in.read(source("right")))
                        .writeTo(Topic.of("out", Item.class)));
        Plan plan = new Plan(Graph.of(Chain.of("test", layer)), "test");
        StateBackend counting = fake(
                StateBackend.class,
                (self, method, arguments) -> counted(backend.table((TableSpec<?, ?>) arguments[0])));
        Receiver out = (value, time, stamp, origin) -> emitted++;
        StepContext books = fake(StepContext.class, (self, method, arguments) -> null);
        OperatorContext context = fake(OperatorContext.class, (self, method, arguments) -> switch (method.getName()) {
            case "state" -> counting;
            case "output" -> out;
            case "step" -> books;
            default -> null;
        });
        operator = plan.operator(plan.statefulSteps().get(0)).create(context);
    }

    /** Sends a record that is on time. */
    void send(int input, long key, long time) {
        operator.onRecord(input, key, keys.hash(key), new Item(key, time), time, time - 1, null);
    }

    void advance(long watermark) {
        long done;
        do {
            done = operator.advance(watermark);
        } while (done < watermark);
    }

    long stateBytes() {
        return checkpointBytes(true);
    }

    long changedBytes() {
        return checkpointBytes(false);
    }

    private long checkpointBytes(boolean base) {
        return backend.snapshot(base).stream()
                .mapToLong(section -> section.changes().length)
                .sum();
    }

    private StateTable<?, ?> counted(StateTable<?, ?> table) {
        return fake(StateTable.class, (self, method, arguments) -> {
            if (Set.of("get", "firstSlice").contains(method.getName())) {
                lookups++;
            }
            return method.invoke(table, arguments);
        });
    }

    private static <T> T fake(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    private static Source<Item> source(String topic) {
        return Source.ofMillis(topic, Json.of(Item.class), Item::ts, Duration.ZERO);
    }
}
