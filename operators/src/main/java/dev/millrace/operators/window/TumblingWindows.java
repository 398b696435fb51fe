package dev.millrace.operators.window;

import dev.millrace.api.internal.Step;
import dev.millrace.api.internal.WindowSpec;
import dev.millrace.operators.measure.Accumulator;
import dev.millrace.operators.measure.Measures;
import dev.millrace.operators.operator.Combiner;
import dev.millrace.operators.operator.LateRecords;
import dev.millrace.operators.operator.Operator;
import dev.millrace.operators.operator.OperatorContext;
import dev.millrace.operators.operator.OperatorPlan;
import dev.millrace.operators.operator.StateView;
import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.Receiver;
import dev.millrace.protocol.StepContext;
import dev.millrace.state.keyed.TableSpec;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps one slice for each window, named by its end. The slice is the window's only timer, and lists its keys. */
final class TumblingWindows implements OperatorPlan {
    private final Set<Integer> used;
    private final WindowSpec.Tumbling spec;
    private final Grid grid;
    private final Measures measures;
    private final TableSpec<Object, Accumulator> table;

    TumblingWindows(Step step, WindowSpec.Tumbling spec, Measures measures, Set<Integer> used) {
        this.used = used;
        this.spec = spec;
        this.measures = measures;
        grid = Grid.of(spec);
        table = new TableSpec<>("windows", StepCodecs.keys(step.inputs().get(0)), measures.codec());
    }

    @Override
    public String signature() {
        return Signatures.of(spec);
    }

    @Override
    public List<TableSpec<?, ?>> tables() {
        return List.of(table);
    }

    @Override
    public @Nullable Combiner combiner(Combiner.Target target) {
        return PreAggregator.of(measures, grid::windowOf, target);
    }

    @Override
    public void showKey(Object key, StateView view) {
        view.forKey(table, (end, stored, accumulator) -> {
            Span window = new Span(grid.windowOf(end - 1).startMillis(), end, false);
            view.add("window").window(window.startMillis(), end).measures(measures.row(key, window, accumulator));
        });
    }

    @Override
    public Operator create(OperatorContext context) {
        return new Instance(context);
    }

    private final class Instance implements Operator {
        private final Agenda<Object, Accumulator> windows;
        private final Receiver out;
        private final StepContext step;
        private final LateRecords late;
        private final Intake intake = new Intake(measures);
        private Pane recent = grid.windowOf(0);

        Instance(OperatorContext context) {
            windows = new Agenda<>(context.state().table(table));
            out = context.output(0);
            step = context.step();
            late = new LateRecords(context, used, 0);
        }

        @Override
        public void onRecord(
                int input, Object key, int hash, Object value, long time, long stamp, @Nullable Origin origin) {
            if (Intake.answers(value, stamp)) {
                return;
            }
            if (!recent.contains(time)) {
                recent = grid.windowOf(time);
            }
            long end = recent.endMillis();
            if (end - 1 <= stamp) {
                Intake.requireRecord(value);
                late.add(value, time, stamp, origin);
                return;
            }
            intake.take(value, time, origin);
            Intake.book(value, step);
            Accumulator accumulator = windows.edit(end, key, hash);
            if (accumulator == null) {
                windows.put(end, key, hash, intake.alone());
            } else {
                intake.addTo(accumulator);
            }
        }

        @Override
        public long advance(long watermark) {
            int budget = STEP_ENTRIES;
            while (true) {
                long end = windows.firstEndDueAt(watermark);
                if (end == Agenda.NEVER) {
                    return watermark;
                }
                if (budget == 0) {
                    return end - 2;
                }
                Span window = new Span(grid.windowOf(end - 1).startMillis(), end, true);
                budget -= windows.drain(
                        end,
                        budget,
                        (key, hash, cells) -> out.accept(measures.row(key, window, cells), end - 1, end - 2, null));
            }
        }
    }
}
