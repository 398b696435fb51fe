package dev.millrace.runtime.internal.inspect.stored;

import dev.millrace.api.internal.Aggregate;
import dev.millrace.api.internal.AsyncSpec;
import dev.millrace.api.internal.DropRedeliveries;
import dev.millrace.api.internal.Graph;
import dev.millrace.api.internal.MeasureSpec;
import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.Routing;
import dev.millrace.api.internal.Step;
import dev.millrace.api.internal.Top;
import dev.millrace.operators.operator.OperatorPlan;
import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.operators.plan.Layout;
import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Retryable;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.commit.Parts;
import dev.millrace.runtime.internal.inspect.status.StatusReader;
import dev.millrace.runtime.internal.inspect.stored.StateSizes.StepSize;
import dev.millrace.runtime.internal.inspect.stored.StateSizes.TableSize;
import dev.millrace.runtime.internal.kept.LastCheckpoint;
import dev.millrace.runtime.internal.task.TaskSnapshot;
import dev.millrace.state.checkpoint.CheckpointReader;
import dev.millrace.state.checkpoint.Manifest;
import dev.millrace.state.codec.KeyCodec;
import dev.millrace.state.codec.KeyGroups;
import dev.millrace.state.keyed.TableSpec;
import dev.millrace.state.rocks.StoredRows;
import dev.millrace.state.rocks.StoredRows.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the state of a chain's last commit, whether or not the chain runs. It works on a copy in a scratch directory. */
public final class StateReader {
    private record Copy(long commit, CheckpointReader reader) {}

    private final String name;
    private final Environment environment;
    private final Cluster cluster;
    private final Scratch scratch;

    /** @param environment with the store of {@code name} */
    public StateReader(String name, Environment environment, Cluster cluster, Scratch scratch) {
        this.name = name;
        this.environment = environment;
        this.cluster = cluster;
        this.scratch = scratch;
    }

    /** Decodes nothing, so it works for any jar's state. */
    public StateSizes sizes() {
        Copy copy = copy(StateReader::everything);
        Manifest manifest = copy.reader().manifest();
        List<Layout.StepLayout> stored = Parts.layout(manifest).steps();
        List<StepSize> steps = new ArrayList<>();
        if (!stored.isEmpty()) {
            try (StoredRows rows = new StoredRows(copy.reader(), everything(manifest), scratch.newDirectory())) {
                stored.forEach(step -> steps.add(size(step, rows, manifest)));
            }
        }
        return new StateSizes(
                name,
                copy.commit(),
                steps.stream().mapToLong(StepSize::entries).sum(),
                steps.stream().mapToLong(StepSize::bytes).sum(),
                steps);
    }

    /**
     * @param label of a step, or its name alone if no other has it
     * @param keyText null for what the step holds apart from keys
     * @param limit how many items to show
     */
    public StepContents contents(Graph graph, String label, @Nullable String keyText, int limit) {
        Plan plan = Plan.unlinked(graph);
        Step step = find(plan, label);
        OperatorPlan operator = plan.operator(step);
        Object key = null;
        byte[] encodedKey = null;
        Scope scope = new Scope(Set.of(step.label()));
        if (keyText != null) {
            Class<?> type = keyType(step)
                    .orElseThrow(() ->
                            new Refusal("Step '%s' keeps nothing by key. Leave out --key.".formatted(step.label())));
            KeyCodec<Object> keys = StepCodecs.key(type);
            key = KeyText.parse(keyText, type, step.label());
            encodedKey = keys.toBytes(key);
            int group = KeyGroups.of(keys.hash(key));
            scope = new Scope(scope.steps(), group, group + 1);
        } else if (keyType(step).isPresent()) {
            scope = new Scope(scope.steps(), 0, 0);
        }
        Scope chosen = scope;
        Copy copy = copy(manifest -> chosen);
        Manifest manifest = copy.reader().manifest();
        Layout.StepLayout stored = requireSame(step, operator, Parts.layout(manifest));
        try (StoredRows rows = new StoredRows(copy.reader(), scope, scratch.newDirectory())) {
            CheckpointView view = new CheckpointView(
                    rows, stored, snapshots(manifest, step.label()), encodedKey, measures(step.operation()), limit);
            boolean more = !show(step, operator, key, view);
            return new StepContents(name, copy.commit(), step.label(), Fields.of(key), view.items, more);
        }
    }

    /** Returns whether all of it was shown. */
    private static boolean show(Step step, OperatorPlan operator, @Nullable Object key, CheckpointView view) {
        try {
            if (key == null) {
                operator.showUnkeyed(view);
            } else {
                operator.showKey(key, view);
            }
            return true;
        } catch (CheckpointView.Full full) {
            return false;
        } catch (Refusal | Retryable e) {
            throw e;
        } catch (RuntimeException e) {
            // A changed type, or the user's own constructors and aggregators.
            throw new Refusal("This jar cannot read the state of step '%s': %s".formatted(step.label(), e), e);
        }
    }

    private Copy copy(Function<Manifest, Scope> scope) {
        ScratchCopy files = new ScratchCopy(environment.store(), scratch.newDirectory());
        return new LastCheckpoint(name, environment, cluster)
                .read(commit -> new Copy(commit.number(), files.take(commit, scope)))
                .orElseThrow(() -> StatusReader.neverCommitted(name));
    }

    private static Scope everything(Manifest manifest) {
        return new Scope(Parts.layout(manifest).steps().stream()
                .map(Layout.StepLayout::label)
                .collect(Collectors.toSet()));
    }

    private static StepSize size(Layout.StepLayout step, StoredRows rows, Manifest manifest) {
        List<TableSize> tables = new ArrayList<>();
        for (Layout.TableLayout table : step.tables()) {
            LongSummaryStatistics bytes = new LongSummaryStatistics();
            rows.scan(
                    step.label(),
                    table.name(),
                    (slice, key, value) -> bytes.accept((long) key.remaining() + value.remaining()));
            tables.add(new TableSize(table.name(), bytes.getCount(), bytes.getSum()));
        }
        long taskBytes = snapshots(manifest, step.label()).stream()
                .mapToLong(snapshot -> snapshot.length)
                .sum();
        return new StepSize(
                step.label(),
                step.signature(),
                tables.stream().mapToLong(TableSize::entries).sum(),
                tables.stream().mapToLong(TableSize::bytes).sum() + taskBytes,
                taskBytes,
                tables);
    }

    private static List<byte[]> snapshots(Manifest manifest, String step) {
        return manifest.part(step).stream()
                .map(bytes -> TaskSnapshot.decode(bytes).operatorState())
                .toList();
    }

    private static Step find(Plan plan, String label) {
        List<Step> steps = plan.statefulSteps();
        List<Step> named = steps.stream()
                .filter(step -> step.label().equals(label) || step.name().equals(label))
                .toList();
        if (named.size() != 1) {
            throw new Refusal(
                    steps.isEmpty()
                            ? "The chain has no stateful step."
                            : "--step is '%s', but must be one of: %s."
                                    .formatted(
                                            label,
                                            steps.stream().map(Step::label).collect(Collectors.joining(", "))));
        }
        return named.get(0);
    }

    /** An asynchronous lookup holds a queue, and a table's redeliveries are found by digests of whole changes. */
    private static Optional<Class<?>> keyType(Step step) {
        boolean queued = step.operation() instanceof AsyncSpec || step.operation() instanceof DropRedeliveries;
        return !queued && step.inputs().get(0).routing() instanceof Routing.ByKey keyed
                ? Optional.of(keyed.keyType())
                : Optional.empty();
    }

    private static List<MeasureSpec> measures(Operation operation) {
        if (operation instanceof Top top) {
            return top.rows().measures();
        }
        return operation instanceof Aggregate aggregate ? aggregate.measures() : List.of();
    }

    /** Under another signature or key type the same bytes would be shown as something that they are not. */
    private Layout.StepLayout requireSame(Step step, OperatorPlan operator, Layout layout) {
        Layout.StepLayout stored = layout.steps().stream()
                .filter(one -> one.label().equals(step.label()))
                .findAny()
                .orElseThrow(() ->
                        new Refusal("The last checkpoint of '%s' has no step '%s'.".formatted(name, step.label())));
        requireSame(step, stored.signature(), operator.signature());
        for (TableSpec<?, ?> table : operator.tables()) {
            stored.tables().stream()
                    .filter(one -> one.name().equals(table.name()))
                    .forEach(one -> requireSame(
                            step,
                            "keyed by " + one.keySchema(),
                            "keyed by " + table.keys().schema()));
        }
        return stored;
    }

    private static void requireSame(Step step, String stored, String here) {
        if (!stored.equals(here)) {
            throw new Refusal(
                    "Step '%s' was stored as %s, but here is %s. Use the jar and the --param values that wrote it."
                            .formatted(step.label(), stored, here));
        }
    }
}
