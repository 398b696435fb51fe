package dev.millrace.operators.window;

import dev.millrace.operators.measure.Accumulator;
import dev.millrace.operators.measure.Measures;
import dev.millrace.operators.operator.OperatorContext;
import dev.millrace.operators.operator.StateView;
import dev.millrace.protocol.Origin;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.keyed.TableSpec;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps one accumulator for a window, and makes a row of it. */
record MeasureHolding(Measures measures) implements Holding<Accumulator> {
    @Override
    public String signature() {
        return "keeping measures";
    }

    @Override
    public Codec<Accumulator> codec() {
        return measures.codec();
    }

    @Override
    public List<TableSpec<?, ?>> tables() {
        return List.of();
    }

    @Override
    public void show(Object key, Span window, Accumulator accumulator, StateView.Item item, StateView view) {
        item.measures(measures.row(key, window, accumulator));
    }

    @Override
    public Holder<Accumulator> open(OperatorContext context) {
        Intake intake = new Intake(measures);
        return new Holder<>() {
            @Override
            public void take(int input, Object value, long time, @Nullable Origin origin) {
                intake.take(value, time, origin);
            }

            @Override
            public Accumulator create() {
                return measures.create();
            }

            @Override
            public void add(Slot slot, Accumulator accumulator) {
                intake.addTo(accumulator);
            }

            @Override
            public void merge(Slot slot, Accumulator earlier, Accumulator later) {
                measures.merge(earlier, later);
            }

            @Override
            public void fire(Slot slot, Accumulator accumulator, Span window, Consumer<Object> out) {
                out.accept(measures.row(slot.key(), window, accumulator));
            }

            @Override
            public void discard(Slot slot, Accumulator accumulator) {}
        };
    }
}
