package dev.millrace.runtime.internal.task;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.Step;
import dev.millrace.operators.cut.Withholding;
import dev.millrace.operators.plan.Plan;
import dev.millrace.operators.stage.Fusion;
import dev.millrace.operators.stage.UpsertKeys;
import dev.millrace.protocol.Skips;
import dev.millrace.protocol.agent.Agent;
import dev.millrace.protocol.agent.Channel;
import dev.millrace.protocol.agent.Clock;
import dev.millrace.protocol.agent.Pace;
import dev.millrace.protocol.agent.Signal;
import dev.millrace.runtime.internal.monitor.TaskMeter;
import dev.millrace.sink.OutputTopics;
import dev.millrace.source.SourceReader;
import dev.millrace.source.Sources;
import dev.millrace.state.keyed.StateBackend;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Builds one attempt's tasks and the queues between them. Each worker gets one task of every stage. */
public final class Dataflow {
    /** For all queues of one shuffle. More would only wait in memory, for the garbage collector to copy. */
    private static final long SHUFFLE_BYTES = 2 << 20;

    /** For all queues from one stage to the sink, where output waits while a commit is under way. */
    private static final long SINK_BYTES = 8 << 20;

    private static final long SMALLEST_QUEUE_BYTES = 64 << 10;

    private final Plan plan;
    private final OutputTopics topics;
    private final UpsertKeys upsertKeys;
    private final Withholding withholding;
    private final Clock clock;
    private final Signal sinkSignal;
    private final List<Worker> workers = new ArrayList<>();
    private final Control control;
    private final AlignedInputs<SinkMessage> sinkInputs = new AlignedInputs<>();
    private final Stragglers stragglers = new Stragglers(sinkInputs);
    private final Map<Integer, List<KeyedTask>> keyedTasks = new HashMap<>();
    private final Map<String, Valve> valves = new HashMap<>();
    private final List<TaskMeter> meters = new ArrayList<>();
    private Skips skips = Skips.NONE;
    private boolean watched;

    /** @param restored the number of the checkpoint that the attempt starts from */
    public Dataflow(
            Plan plan,
            OutputTopics topics,
            Withholding withholding,
            int parallelism,
            long restored,
            Signal sinkSignal,
            Clock clock) {
        this.plan = plan;
        this.topics = topics;
        this.withholding = withholding;
        upsertKeys = new UpsertKeys(plan.writes());
        this.clock = clock;
        this.sinkSignal = sinkSignal;
        for (int index = 0; index < parallelism; index++) {
            workers.add(new Worker("worker-" + index, new Signal(), new ArrayList<>()));
        }
        control = new Control(restored, sinkSignal, workerSignals());
    }

    /** Has the tasks count their results and time their steps. Call it before {@link #build}. */
    public void watch() {
        watched = true;
    }

    /** One for each task that has been built. */
    public List<TaskMeter> meters() {
        return List.copyOf(meters);
    }

    /**
     * Returns the workers, ready to start. Stages are built, and stepped, from the last to the first: a task needs its
     * receivers to exist, and emptying a queue is more urgent than filling it.
     *
     * @param restored what each task of a step stored beside its keyed state, by the step's label
     */
    public List<Agent> build(Sources sources, KeyedStates states, Function<String, List<byte[]>> restored) {
        skips = sources.skips();
        List<Step> stateful = new ArrayList<>(plan.statefulSteps());
        Collections.reverse(stateful);
        for (Step step : stateful) {
            List<KeyedTask> tasks = new ArrayList<>();
            for (int index = 0; index < workers.size(); index++) {
                tasks.add(keyedTask(step, index, states.backend(step, index), restored.apply(step.label())));
                workers.get(index).tasks().add(MeteredTask.ifWatched(tasks.get(index), clock));
            }
            keyedTasks.put(step.id(), tasks);
        }
        for (Step step : plan.sourceSteps()) {
            for (int index = 0; index < workers.size(); index++) {
                workers.get(index).tasks().add(MeteredTask.ifWatched(sourceTask(step, index, sources), clock));
            }
        }
        return workers.stream().map(stragglers::locate).toList();
    }

    public List<Signal> workerSignals() {
        return workers.stream().map(Worker::signal).toList();
    }

    public UpsertKeys upsertKeys() {
        return upsertKeys;
    }

    public Stragglers stragglers() {
        return stragglers;
    }

    public Withholding withholding() {
        return withholding;
    }

    public Control control() {
        return control;
    }

    public AlignedInputs<SinkMessage> sinkInputs() {
        return sinkInputs;
    }

    private KeyedTask keyedTask(Step step, int index, StateBackend state, List<byte[]> restored) {
        Outbox outbox = outbox(step, index);
        outbox.trail(plan.operator(step).trailMillis());
        Fusion fusion = fusion(outbox, index);
        // Every used port needs its queues for watermarks and barriers, even if the operator never asks for it.
        plan.usedPorts(step).forEach(port -> fusion.after(step, port));
        Signal worker = workers.get(index).signal();
        TaskContext context = TaskContext.restore(
                step, fusion, withholding.gate(step), state, clock, worker, index, workers.size(), restored);
        return new KeyedTask(plan.operator(step), context, outbox, control, pacing(step));
    }

    private Pacing pacing(Step step) {
        List<Valve> facts = new ArrayList<>();
        List<Valve> tables = new ArrayList<>();
        if (plan.operator(step).pacesSources()) {
            for (int input = 0; input < step.inputs().size(); input++) {
                List<Valve> side = ((Operation.Stateful) step.operation()).isTimedBy(input) ? facts : tables;
                plan.topicsFeeding(step, input).forEach(topic -> side.add(valve(topic)));
            }
        }
        List<Signal> signals = workerSignals();
        return new Pacing(facts, tables, () -> signals.forEach(Signal::raise));
    }

    private Valve valve(String topic) {
        return valves.computeIfAbsent(topic, none -> new Valve(workers.size()));
    }

    private SourceTask sourceTask(Step step, int index, Sources sources) {
        Outbox outbox = outbox(step, index);
        Fusion fusion = fusion(outbox, index);
        String topic = ((Operation.Read) step.operation()).source().topic();
        SourceReader reader =
                sources.reader(topic, plan.alignedWith(topic), index, fusion.after(step, 0), fusion.context(step));
        return new SourceTask(reader, outbox, control, valve(topic));
    }

    private Outbox outbox(Step head, int index) {
        Signal sender = workers.get(index).signal();
        Channel<SinkMessage> toSink = new Channel<>(share(SINK_BYTES, workers.size()), sender, sinkSignal);
        sinkInputs.add(toSink);
        stragglers.add(head.label(), index);
        TaskMeter meter = new TaskMeter(head, index, watched, clock.nanos());
        meters.add(meter);
        return new Outbox(toSink, clock, meter);
    }

    private Fusion fusion(Outbox outbox, int index) {
        Signal sender = workers.get(index).signal();
        var exits = new TaskExits(plan, index, outbox, edge -> connect(sender, edge));
        return new Fusion(plan, topics, skips, upsertKeys, exits);
    }

    private List<Lane> connect(Signal sender, Plan.Edge edge) {
        List<KeyedTask> receivers = requireNonNull(keyedTasks.get(edge.step().id()));
        Pace pace = new Pace(share(SHUFFLE_BYTES, workers.size() * workers.size()), clock);
        List<Lane> lanes = new ArrayList<>();
        for (int index = 0; index < receivers.size(); index++) {
            Channel<Message> channel =
                    new Channel<>(pace, sender, workers.get(index).signal());
            receivers.get(index).addInput(channel, edge.input());
            lanes.add(new Lane(channel));
        }
        return lanes;
    }

    private static long share(long totalBytes, int queues) {
        return Math.max(SMALLEST_QUEUE_BYTES, totalBytes / queues);
    }
}
