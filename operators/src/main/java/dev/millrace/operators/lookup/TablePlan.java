package dev.millrace.operators.lookup;

import dev.millrace.api.internal.Step;
import dev.millrace.api.internal.TableLookup;
import dev.millrace.operators.operator.ListCodec;
import dev.millrace.operators.operator.Operator;
import dev.millrace.operators.operator.OperatorContext;
import dev.millrace.operators.operator.OperatorPlan;
import dev.millrace.operators.operator.StateView;
import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.codec.Codecs;
import dev.millrace.state.keyed.TableSpec;
import java.util.List;

/** A lookup in a table that is kept in state. */
public final class TablePlan implements OperatorPlan {
    final TableLookup spec;
    final TableSpec<Object, List<Version>> rows;
    final TableSpec<Object, Boolean> stale;
    final TableSpec<Object, List<Fact>> waiting;

    public TablePlan(Step step, TableLookup spec) {
        this.spec = spec;
        Step.Input facts = step.inputs().get(TableLookup.FACTS);
        Codec<Object> keys = StepCodecs.keys(facts);
        rows = new TableSpec<>("rows", keys, new ListCodec<>(Version.codec(StepCodecs.value(spec.rowType()))));
        stale = new TableSpec<>("stale", keys, Codecs.forValue(Boolean.class));
        waiting = new TableSpec<>("waiting", keys, new ListCodec<>(Fact.codec(StepCodecs.elements(facts))));
    }

    @Override
    public String signature() {
        return spec.latest()
                ? "a lookup of the latest row"
                : "a lookup with " + spec.historyMillis() + " ms of history";
    }

    @Override
    public List<TableSpec<?, ?>> tables() {
        return List.of(rows, stale, waiting);
    }

    @Override
    public Codec<Object> inputCodec(Step step, int input) {
        if (input != TableLookup.EDITS) {
            return OperatorPlan.super.inputCodec(step, input);
        }
        Codec<Object> keys = rows.keys();
        Codec<Object> values = StepCodecs.value(spec.rowType());
        return StepCodecs.inFlight(
                TableLookup.Edit.class,
                "an edit of " + values.schema(),
                (edit, out) -> {
                    keys.write(edit.key(), out);
                    out.writeBoolean(edit.row() != null);
                    if (edit.row() != null) {
                        values.write(edit.row(), out);
                    }
                    out.writeList(edit.unknown(), out::writeString)
                            .writeBoolean(edit.snapshot())
                            .writeBoolean(edit.logged());
                },
                in -> new TableLookup.Edit(
                        keys.read(in),
                        in.readBoolean() ? values.read(in) : null,
                        in.readList(in::readString),
                        in.readBoolean(),
                        in.readBoolean()));
    }

    @Override
    public boolean pacesSources() {
        return spec.latest();
    }

    @Override
    public void showKey(Object key, StateView view) {
        Truncations truncations = new Truncations();
        for (byte[] stored : view.snapshots()) {
            ByteReader in = new ByteReader(stored);
            boolean unusedLoaded = in.readBoolean();
            truncations.addFrom(in);
        }
        view.forKey(rows, (slice, same, versions) -> versions.forEach(version -> show(version, truncations, view)));
        view.forKey(waiting, (time, same, facts) -> facts.forEach(fact -> view.add("waiting fact", fact.timed())));
    }

    private static void show(Version version, Truncations truncations, StateView view) {
        StateView.Item item = view.add(version.row() == null ? "removal" : "row")
                .time("from", version.from().millis());
        if (version.row() != null) {
            item.value("value", version.row());
        }
        if (!version.unknown().isEmpty()) {
            item.value("fromEarlierRow", version.unknown());
        }
        if (truncations.ended(version, Long.MAX_VALUE)) {
            item.value("truncated", true);
        }
        item.origin(version.from().origin());
    }

    @Override
    public Operator create(OperatorContext context) {
        return new TableOperator(this, context);
    }
}
