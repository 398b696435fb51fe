package dev.millrace.flink.internal.stage;

import dev.millrace.api.internal.Step;
import dev.millrace.api.internal.TopicSpec;
import dev.millrace.flink.internal.job.Assembly;
import dev.millrace.flink.internal.job.Blueprint;
import dev.millrace.flink.internal.job.Run;
import dev.millrace.flink.internal.job.Wire;
import dev.millrace.operators.cut.LateStarts;
import dev.millrace.operators.plan.Layout;
import dev.millrace.operators.stage.UpsertKeys;
import dev.millrace.protocol.Cut;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Until;
import dev.millrace.protocol.log.Cluster.TopicInfo;
import dev.millrace.sink.OutputTopics;
import dev.millrace.state.codec.KeyGroups;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** What one task takes over from the {@link TaskState}s of a checkpoint, and hands on to the next. */
final class Heritage {
    final Cut cut;
    final List<byte[]> lateStarts;
    final UpsertKeys upsertKeys;
    final List<byte[]> operatorStates;

    private final int task;
    private final int firstGroup;
    private final int endGroup;
    private final Layout layout;
    private final List<String> inputSchemas;
    private final Map<String, TopicInfo> upsertTopics = new TreeMap<>();

    /** By key group. They differ only after an unaligned checkpoint or idleness. */
    private final long[] floors = new long[KeyGroups.COUNT];

    /** @throws Refusal if the state does not fit the step */
    Heritage(Blueprint blueprint, Step step, int task, int parallelism, Iterable<byte[]> stored) {
        Assembly assembly = blueprint.assemble();
        inputSchemas = IntStream.range(0, step.inputs().size())
                .mapToObj(input -> new Wire(assembly.plan(), step, input).schema())
                .toList();
        this.task = task;
        firstGroup = KeyGroups.firstGroup(task, parallelism);
        endGroup = KeyGroups.firstGroup(task + 1, parallelism);
        layout = Layout.of(assembly.plan(), List.of(step));
        assembly.plan().outputs().stream()
                .filter(TopicSpec::upsert)
                .forEach(topic -> upsertTopics.put(
                        topic.name(), assembly.topics().get(topic.name()).info()));
        List<TaskState> states = new ArrayList<>();
        stored.forEach(bytes -> states.add(TaskState.decode(bytes)));
        states.sort(Comparator.comparingInt(TaskState::task));

        cut = states.isEmpty() ? blueprint.cut() : states.get(0).cut();
        lateStarts = states.isEmpty()
                ? lateStarts(step, blueprint.run())
                : states.get(0).lateStarts();
        operatorStates = states.stream().map(TaskState::operator).toList();
        upsertKeys = new UpsertKeys(assembly.plan().writes());
        Arrays.fill(floors, EventTime.BEGINNING);
        int group = 0;
        for (TaskState state : states) {
            requireFit(step, state);
            upsertKeys.restore(state.upsertKeys(), upsertTopics);
            for (long floor : state.floors()) {
                floors[group++] = floor;
            }
        }
        var unused = upsertKeys.verify();
        if (watermark() == EventTime.END && assembly.read().until() != Until.END) {
            throw new Refusal(
                    "Step '%s' has closed its windows for good, under --until end or a stop with --drain. Start a new name."
                            .formatted(step.label()));
        }
    }

    /** How far in event time the job had read is not known here, so the time of day stands for that. */
    private static List<byte[]> lateStarts(Step step, Run run) {
        return run.resumes() && LateStarts.canJudge(step)
                ? List.of(LateStarts.entry(step, run.submittedMillis()))
                : List.of();
    }

    private void requireFit(Step step, TaskState state) {
        if (!state.inFlight().isEmpty() && !state.inFlight().equals(inputSchemas)) {
            throw new Refusal(
                    ("The input of step '%s' has another type than the records that this unaligned checkpoint may hold."
                                    + " Resume with the old jar, stop it with a savepoint, and start the new one from that.")
                            .formatted(step.label()));
        }
        if (!state.layout().equals(layout)) {
            throw new Refusal(
                    ("Step '%s' or a type that it stores has changed, and on Flink its state cannot be converted. It was"
                                    + " %s, and is %s. Undo the change, give the step a new name, or replay into new topics.")
                            .formatted(step.label(), describe(state.layout()), describe(layout)));
        }
        for (TopicInfo then : state.upsertTopics()) {
            OutputTopics.requireSamePartitions(then, upsertTopics.getOrDefault(then.name(), then));
        }
    }

    private static String describe(Layout one) {
        Layout.StepLayout step = one.steps().get(0);
        return step.signature() + " holding "
                + step.tables().stream()
                        .map(Layout.TableLayout::valueSchema)
                        .distinct()
                        .toList();
    }

    /** Every task of the step had come at least this far. */
    long watermark() {
        return Arrays.stream(floors).min().orElseThrow();
    }

    /** No record of this group may be stamped lower, or it could reopen a window. */
    long floor(int group) {
        return floors[group];
    }

    byte[] encode(long watermark, byte[] operatorState, boolean unaligned) {
        List<Long> own = Arrays.stream(floors, firstGroup, endGroup)
                .mapToObj(floor -> Math.max(floor, watermark))
                .toList();
        return new TaskState(
                        task,
                        layout,
                        cut,
                        lateStarts,
                        unaligned ? inputSchemas : List.of(),
                        own,
                        operatorState,
                        List.copyOf(upsertTopics.values()),
                        upsertKeys.verify())
                .encode();
    }
}
