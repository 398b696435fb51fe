package dev.millrace.runtime.internal.upgrade;

import dev.millrace.api.internal.SourceSpec;
import dev.millrace.api.internal.Step;
import dev.millrace.operators.cut.LateStarts;
import dev.millrace.operators.cut.Withholding;
import dev.millrace.operators.plan.Layout;
import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.protocol.bytes.MalformedBytes;
import dev.millrace.runtime.internal.commit.Parts;
import dev.millrace.runtime.internal.task.KeyedStates;
import dev.millrace.source.InputState;
import dev.millrace.source.PartitionState;
import dev.millrace.state.checkpoint.Manifest;
import dev.millrace.state.codec.KeyGroups;
import dev.millrace.state.keyed.Heir;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What becomes of one checkpoint's state under a plan. It depends on nothing but the two and the operator's edits, so an
 * upgrade that is killed before its first commit is simply made again. Nothing is read from Kafka or written anywhere.
 */
public final class Upgrade {
    private static final Logger LOG = LoggerFactory.getLogger(Upgrade.class);

    /** The step that takes a stored one over, and where each of its tables goes. */
    private record Successor(Step step, Map<String, Heir> tables) {}

    private final Plan plan;
    private final Manifest manifest;
    private final Layout stored;
    private final InputState inputs;
    private final Edits edits;
    private final Map<String, Step> steps = new LinkedHashMap<>();
    private final Map<String, Successor> successors = new HashMap<>();
    private final List<Step> emptySteps = new ArrayList<>();
    private final Set<String> lostInputs = new TreeSet<>();
    private final List<Finding> findings = new ArrayList<>();

    /** @throws Refusal only if the manifest cannot be understood */
    public Upgrade(Manifest manifest, Plan plan, List<Edit> given) {
        this.plan = plan;
        this.manifest = manifest;
        stored = Parts.layout(manifest);
        inputs = Parts.inputs(manifest);
        edits = new Edits(given, manifest.part(Edits.PART));
        if (!stored.keyHash().equals(KeyGroups.ALGORITHM) || stored.keyGroups() != KeyGroups.COUNT) {
            throw new Refusal("The checkpoint hashes keys with %s into %d groups, which this build does not."
                    .formatted(stored.keyHash(), stored.keyGroups()));
        }
        plan.statefulSteps().forEach(step -> steps.put(step.label(), step));
        compareInputs();
        compareSteps();
        findings.addAll(edits.idle());
    }

    /** Refusals first. */
    public List<Finding> findings() {
        return findings.stream()
                .distinct()
                .sorted(Comparator.comparing(Finding::kind))
                .toList();
    }

    /** @throws Refusal with every reason, unless all stored state is taken over or explicitly dropped */
    public void requireFits() {
        String problems = findings().stream()
                .filter(Finding::refuses)
                .map(Finding::withFlags)
                .collect(Collectors.joining(" "));
        if (!problems.isEmpty()) {
            throw new Refusal(problems + " Or undo the change, or compute the state anew with 'replay'.");
        }
    }

    public void log() {
        for (Finding finding : findings()) {
            if (finding.kind() != Finding.Kind.IDLE) {
                LOG.warn("{}", finding.message());
            }
        }
    }

    /** Whether the next checkpoint may build on the stored files. */
    public boolean keepsLayout() {
        return stored.equals(Layout.of(plan));
    }

    /** Empty if the table is dropped. */
    public Optional<Heir> heirOf(String step, String table) {
        if (!stored.has(step, table)) {
            throw new MalformedBytes("it has changes to the unknown table " + step + "/" + table);
        }
        return Optional.ofNullable(successors.get(step)).map(successor -> successor.tables.get(table));
    }

    /** The stored state of the topics that are still inputs. */
    public InputState inputs() {
        return inputs.without(lostInputs);
    }

    /** The manifest, with its inputs and the parts of its steps as the plan's tasks expect them. */
    public Manifest manifest() {
        Map<String, List<byte[]>> parts = new HashMap<>(manifest.parts());
        parts.put(Parts.INPUTS, List.of(inputs().encode()));
        stored.steps().forEach(step -> parts.remove(step.label()));
        boolean same = keepsLayout();
        successors.forEach((label, heir) -> parts.put(
                heir.step.label(),
                manifest.part(label).stream()
                        .map(task -> same ? task : KeyedStates.adapt(task, plan.operator(heir.step), heir.tables))
                        .toList()));
        parts.put(Withholding.WITHHELD, relabel(Withholding.WITHHELD));
        List<byte[]> lateStarts = relabel(LateStarts.PART);
        emptySteps.stream()
                .filter(LateStarts::canJudge)
                .forEach(step -> newestEvent(step).ifPresent(time -> lateStarts.add(LateStarts.entry(step, time))));
        parts.put(LateStarts.PART, lateStarts);
        return new Manifest(manifest.chain(), manifest.name(), manifest.base(), manifest.previous(), parts);
    }

    /** For a part whose entries begin with a step's label. They follow its state. */
    private List<byte[]> relabel(String part) {
        List<byte[]> entries = new ArrayList<>();
        for (byte[] entry : manifest.part(part)) {
            ByteReader in = new ByteReader(entry);
            Successor heir = successors.get(in.readString());
            if (heir != null) {
                entries.add(new ByteWriter()
                        .writeString(heir.step.label())
                        .writeRaw(entry, entry.length - in.remaining(), in.remaining())
                        .toByteArray());
            }
        }
        return entries;
    }

    /** Of all that the chain has read from the topics that feed a step of one input. */
    private OptionalLong newestEvent(Step step) {
        Set<String> topics = plan.topicsFeeding(step, 0);
        return inputs.partitions().stream()
                .filter(state -> topics.contains(state.partition().topic()))
                .mapToLong(PartitionState::newestEventMillis)
                .filter(time -> time != EventTime.BEGINNING)
                .max();
    }

    private void compareInputs() {
        Set<String> added =
                plan.sources().stream().map(SourceSpec::topic).collect(Collectors.toCollection(TreeSet::new));
        for (InputState.TopicState saved : inputs.topics()) {
            String topic = saved.name();
            if (added.remove(topic)) {
                continue;
            }
            lostInputs.add(topic);
            findings.add(
                    edits.allow(Edit.dropInput(topic))
                            ? Finding.of(
                                    Finding.Kind.DROPPED,
                                    topic,
                                    "Topic '%s' is no longer read, and its offsets are dropped.".formatted(topic))
                            : new Finding(
                                    Finding.Kind.REFUSED,
                                    topic,
                                    "The checkpoint has read topic '%s', which is no longer an input of this chain."
                                            .formatted(topic),
                                    List.of(edits.suggest(Edit.dropInput(topic)))));
        }
        added.forEach(topic -> findings.add(Finding.of(
                Finding.Kind.ADDED, topic, "Topic '%s' is a new input, and is read from its start.".formatted(topic))));
    }

    private void compareSteps() {
        List<String> added = new ArrayList<>(steps.keySet());
        stored.steps().forEach(step -> added.remove(step.label()));
        Map<String, String> renamed = new HashMap<>();
        for (Layout.StepLayout step : stored.steps()) {
            added.stream()
                    .filter(label -> edits.allow(Edit.rename(step.label(), "", label)))
                    .findFirst()
                    .ifPresent(label -> renamed.put(step.label(), label));
            added.remove(renamed.get(step.label()));
        }
        stored.steps().forEach(step -> compare(step, renamed.getOrDefault(step.label(), step.label()), added));
        Set<String> refused =
                findings.stream().filter(Finding::refuses).map(Finding::subject).collect(Collectors.toSet());
        steps.values().stream()
                .filter(step -> !refused.contains(step.label())
                        && successors.values().stream().noneMatch(heir -> heir.step.id() == step.id()))
                .forEach(this::startEmpty);
    }

    private void compare(Layout.StepLayout old, String label, List<String> added) {
        Step step = steps.get(label);
        if (step == null && lostInputs.stream().anyMatch(topic -> label.startsWith(Step.ownerFor(topic) + "/"))) {
            // It belongs to the input, and shares its fate.
            return;
        }
        if (!label.equals(old.label())) {
            findings.add(Finding.of(
                    Finding.Kind.RENAMED, old.label(), "Step '%s' carries on as '%s'.".formatted(old.label(), label)));
        }
        Notes all = new Notes(label, edits);
        Notes notes = all.inner();
        Map<String, Heir> tables = Map.of();
        if (step == null) {
            notes.refuse("", "the chain no longer has a step of that name", candidates(old, added));
        } else {
            tables = new StepUpgrade(old, plan.operator(step), notes).compare();
        }
        if (all.keeps(notes, "", "its state") && step != null) {
            successors.put(old.label(), new Successor(step, tables));
        }
        findings.addAll(all.findings());
    }

    /** The new steps that are of the same kind. */
    private List<String> candidates(Layout.StepLayout old, List<String> added) {
        return steps.values().stream()
                .filter(step -> added.contains(step.label())
                        && plan.operator(step).signature().equals(old.signature()))
                .map(Step::label)
                .toList();
    }

    /** A new lookup would never get the rows that the chain has already read. */
    private void startEmpty(Step step) {
        emptySteps.add(step);
        Set<String> read = new TreeSet<>();
        inputs.offsets().forEach((partition, offset) -> {
            if (offset > 0 && plan.tableTopics(step).contains(partition.topic())) {
                read.add(partition.topic());
            }
        });
        read.forEach(topic -> findings.add(Finding.of(
                Finding.Kind.REFUSED,
                step.label(),
                ("Step '%s' starts empty and builds a table from topic '%s', part of which this chain has already read, so the"
                                + " table would lack rows. Start a new name, or put the step in another chain.")
                        .formatted(step.label(), topic))));
        if (read.isEmpty()) {
            findings.add(Finding.of(
                    Finding.Kind.ADDED,
                    step.label(),
                    "Step '%s' starts empty, so its first results lack what the chain has already read.%s"
                            .formatted(
                                    step.label(),
                                    LateStarts.canJudge(step) ? " Row.isComplete is false for those." : "")));
        }
    }
}
