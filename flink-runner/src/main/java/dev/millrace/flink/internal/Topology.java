package dev.millrace.flink.internal;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.Routing;
import dev.millrace.api.internal.Step;
import dev.millrace.flink.internal.job.Blueprint;
import dev.millrace.flink.internal.job.GroupKeys;
import dev.millrace.flink.internal.job.Packets;
import dev.millrace.flink.internal.job.Route;
import dev.millrace.flink.internal.job.Tap;
import dev.millrace.flink.internal.source.ChainSource;
import dev.millrace.flink.internal.stage.StepOperator;
import dev.millrace.operators.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.MultipleConnectedStreams;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.transformations.KeyedMultipleInputTransformation;

/** Lays a plan out as a DataStream job: one source, an operator for each stateful step, and one sink. */
final class Topology {
    private static final TypeInformation<byte[]> PACKETS = PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO;
    private static final KeySelector<byte[], Integer> GROUP = packet -> GroupKeys.of(Packets.group(packet));

    private final StreamExecutionEnvironment environment;
    private final Blueprint blueprint;
    private final List<Route> routes;
    private final Map<Integer, DataStream<byte[]>> stages = new HashMap<>();
    private final List<DataStream<byte[]>> written = new ArrayList<>();

    private Topology(StreamExecutionEnvironment environment, Blueprint blueprint, Plan plan) {
        this.environment = environment;
        this.blueprint = blueprint;
        routes = Route.all(plan);
    }

    static void add(StreamExecutionEnvironment environment, Blueprint blueprint, Plan plan, KafkaSink<byte[]> sink) {
        Topology topology = new Topology(environment, blueprint, plan);
        DataStream<byte[]> source = environment
                .fromSource(new ChainSource(blueprint), WatermarkStrategy.noWatermarks(), "inputs", PACKETS)
                .uid("inputs");
        plan.sourceSteps().forEach(step -> topology.stages.put(step.id(), source));
        topology.written.add(tap(source, Packets.SINK, "inputs to outputs"));
        plan.statefulSteps().forEach(topology::addStep);
        // One sink, so that removing a step never orphans a transaction. Forward, to keep each key's rows in order.
        union(topology.written).forward().sinkTo(sink).name("outputs").uid("outputs");
    }

    private void addStep(Step step) {
        int cacheEntries = environment.getConfiguration().get(FlinkSettings.CACHE_ENTRIES);
        var operator = new KeyedMultipleInputTransformation<>(
                step.label(),
                new StepOperator.Factory(blueprint, step, cacheEntries),
                PACKETS,
                environment.getParallelism(),
                false,
                Types.INT);
        for (int input = 0; input < step.inputs().size(); input++) {
            DataStream<byte[]> packets = arriving(step, input);
            Routing routing = step.inputs().get(input).routing();
            DataStream<byte[]> routed = routing instanceof Routing.ByKey
                    ? packets.keyBy(GROUP, Types.INT)
                    : routing instanceof Routing.Broadcast ? packets.broadcast() : packets.forward();
            operator.addInput(routed.getTransformation(), GROUP);
        }
        DataStream<byte[]> stage =
                new MultipleConnectedStreams(environment).transform(operator).uid(step.label());
        stages.put(step.id(), stage);
        written.add(tap(stage, Packets.SINK, step.label() + " to outputs"));
    }

    private DataStream<byte[]> arriving(Step step, int input) {
        return union(routes.stream()
                .filter(route -> route.leadsTo(step, input))
                .map(route -> tap(requireNonNull(stages.get(route.head().id())), route.tag(), route.name()))
                .toList());
    }

    private static DataStream<byte[]> tap(DataStream<byte[]> stage, int tag, String name) {
        return stage.transform(name, PACKETS, new Tap(tag)).uid(name);
    }

    @SuppressWarnings("unchecked") // Flink's varargs.
    private static DataStream<byte[]> union(List<DataStream<byte[]>> streams) {
        return streams.stream().reduce((one, other) -> one.union(other)).orElseThrow();
    }
}
