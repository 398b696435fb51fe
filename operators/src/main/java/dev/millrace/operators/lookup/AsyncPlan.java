package dev.millrace.operators.lookup;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.AsyncSpec;
import dev.millrace.api.internal.Step;
import dev.millrace.operators.operator.ListCodec;
import dev.millrace.operators.operator.Operator;
import dev.millrace.operators.operator.OperatorContext;
import dev.millrace.operators.operator.OperatorPlan;
import dev.millrace.operators.operator.StateView;
import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.codec.Codecs;
import dev.millrace.state.keyed.Heir;
import dev.millrace.state.keyed.TableSpec;
import java.util.List;
import java.util.Map;

/** A lookup in another system. Its state is only facts, so any of its settings may change between runs. */
public final class AsyncPlan implements OperatorPlan {
    final String label;
    final AsyncSpec spec;
    final Codec<Fact> facts;
    final TableSpec<Integer, List<Fact>> pages;

    public AsyncPlan(Step step, AsyncSpec spec) {
        this.label = step.label();
        this.spec = spec;
        facts = Fact.codec(StepCodecs.value(spec.factType()));
        pages = new TableSpec<>("backlog", Codecs.forKey(Integer.class), new ListCodec<>(facts));
    }

    @Override
    public String signature() {
        return "an asynchronous lookup";
    }

    @Override
    public List<TableSpec<?, ?>> tables() {
        return List.of(pages);
    }

    @Override
    public byte[] adapt(byte[] snapshot, Map<String, Heir> heirs) {
        return Backlog.withSchema(
                snapshot, requireNonNull(heirs.get(pages.name())).schema());
    }

    @Override
    public boolean pacesSources() {
        return true;
    }

    @Override
    public void showUnkeyed(StateView view) {
        Backlog.forEachStored(this, view, fact -> view.add("waiting fact", fact.timed()));
    }

    @Override
    public Operator create(OperatorContext context) {
        return new AsyncOperator(this, context);
    }
}
