package dev.millrace.operators.window;

import dev.millrace.api.internal.MeasureSpec;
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
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.keyed.TableSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Updates one pane for each record, however many windows hold it.
 *
 * <p>Here a pane is those of a key's records that enter with one window and leave after another. A partly late record
 * simply enters later. Panes wait in {@code arriving} under their first window. When that is due they join their key's
 * {@link Run}, which gives a row and moves on to the next window, until its last pane has left. Each key carries its
 * own progress, so a restore can mix keys from tasks that stood at different windows.
 */
final class SlidingWindows implements OperatorPlan {
    /** The panes of one key that enter with one window: usually one. */
    private static final class Arrival {
        final long lastEnd;
        final Accumulator accumulator;

        @Nullable
        Arrival next;

        Arrival(long lastEnd, Accumulator accumulator, @Nullable Arrival next) {
            this.lastEnd = lastEnd;
            this.accumulator = accumulator;
            this.next = next;
        }
    }

    /** How many merges count as one entry of a step's budget. */
    private static final int MERGES_PER_ENTRY = 16;

    private final Set<Integer> used;
    private final WindowSpec.Sliding spec;
    private final Slides slides;
    private final Measures measures;
    private final RunTotals.Method method;
    private final TableSpec<Object, Arrival> arrivingTable;
    private final TableSpec<Object, Run> runTable;
    private final TableSpec<Object, Accumulator> paneTable;

    SlidingWindows(Step step, WindowSpec.Sliding spec, List<MeasureSpec> specs, Set<Integer> used) {
        this.used = used;
        this.spec = spec;
        slides = new Slides(spec);
        measures = new Measures(specs);
        method = RunTotals.Method.of(measures, specs);
        Codec<Object> keys = StepCodecs.keys(step.inputs().get(0));
        arrivingTable = new TableSpec<>("arriving", keys, arrivalCodec(measures.codec()));
        runTable = new TableSpec<>("runs", keys, Run.codec(measures.codec()));
        paneTable = new TableSpec<>("panes", keys, measures.codec());
    }

    @Override
    public String signature() {
        return Signatures.of(spec);
    }

    @Override
    public List<TableSpec<?, ?>> tables() {
        return List.of(arrivingTable, runTable, paneTable);
    }

    @Override
    public @Nullable Combiner combiner(Combiner.Target target) {
        return PreAggregator.of(measures, slides::paneOf, target);
    }

    @Override
    public void showKey(Object key, StateView view) {
        OpenSlides open = new OpenSlides(spec, measures);
        Map<Long, Accumulator> panes = new HashMap<>();
        view.forKey(paneTable, (lastEnd, stored, pane) -> panes.put(lastEnd, pane));
        view.forKey(runTable, (end, stored, run) -> open.add(end, run, panes));
        view.forKey(arrivingTable, (end, stored, first) -> {
            for (Arrival arrival = first; arrival != null; arrival = arrival.next) {
                open.add(end, arrival.lastEnd, arrival.accumulator);
            }
        });
        open.show(key, view);
    }

    @Override
    public Operator create(OperatorContext context) {
        return new Instance(context);
    }

    private static Codec<Arrival> arrivalCodec(Codec<Accumulator> accumulators) {
        return new Enclosing<>(accumulators) {
            @Override
            public void write(Arrival first, ByteWriter out) {
                for (Arrival arrival = first; arrival != null; arrival = arrival.next) {
                    inner.write(arrival.accumulator, out.writeSigned(arrival.lastEnd));
                    out.writeBoolean(arrival.next != null);
                }
            }

            @Override
            Arrival read(ByteReader in, Function<ByteReader, Accumulator> readInner) {
                Arrival first = new Arrival(in.readSigned(), readInner.apply(in), null);
                for (Arrival last = first; in.readBoolean(); last = last.next) {
                    last.next = new Arrival(in.readSigned(), readInner.apply(in), null);
                }
                return first;
            }
        };
    }

    private final class Instance implements Operator {
        private final Agenda<Object, Arrival> arriving;
        private final Agenda<Object, Run> runs;
        private final RunTotals totals;
        private final Receiver out;
        private final StepContext step;
        private final LateRecords late;
        private final Intake intake = new Intake(measures);

        /** Few enough keys that a step stays short even if each merges all of its panes. */
        private final int keysAtOnce;

        Instance(OperatorContext context) {
            arriving = new Agenda<>(context.state().table(arrivingTable));
            runs = new Agenda<>(context.state().table(runTable));
            totals = new RunTotals(measures, method, context.state().table(paneTable));
            out = context.output(0);
            step = context.step();
            late = new LateRecords(context, used, 0);
            long panes = method == RunTotals.Method.DEDUCTING ? 1 : spec.sizeMillis() / spec.slideMillis();
            keysAtOnce = (int) Math.max(1, STEP_ENTRIES * MERGES_PER_ENTRY / panes);
        }

        @Override
        public void onRecord(
                int input, Object key, int hash, Object value, long time, long stamp, @Nullable Origin origin) {
            if (Intake.answers(value, stamp)) {
                return;
            }
            long firstEnd = slides.firstEnd(time);
            long lastEnd = slides.lastEnd(time);
            if (firstEnd - 1 <= stamp) {
                Intake.requireRecord(value);
                if (lastEnd - 1 <= stamp) {
                    late.add(value, time, stamp, origin);
                    return;
                }
                // By the stamp, and not by what has fired, so that a lagging watermark changes no row.
                firstEnd = slides.firstEnd(stamp + 1);
            }
            intake.take(value, time, origin);
            Intake.book(value, step);
            Arrival first = arriving.edit(firstEnd, key, hash);
            for (Arrival arrival = first; arrival != null; arrival = arrival.next) {
                if (arrival.lastEnd == lastEnd) {
                    intake.addTo(arrival.accumulator);
                    return;
                }
            }
            arriving.put(firstEnd, key, hash, new Arrival(lastEnd, intake.alone(), first));
        }

        @Override
        public long advance(long watermark) {
            int budget = STEP_ENTRIES;
            while (true) {
                long entering = arriving.firstEndDueAt(watermark);
                long end = Math.min(entering, runs.firstEndDueAt(watermark));
                if (budget < STEP_ENTRIES) {
                    totals.dropPanesBefore(runs.earliest());
                }
                if (end == Agenda.NEVER) {
                    return watermark;
                }
                if (budget <= 0) {
                    return end - 2;
                }
                int limit = Math.min(budget, keysAtOnce);
                budget -= end == entering ? admit(end, limit) : fire(end, limit);
                budget -= totals.takeMerges() / MERGES_PER_ENTRY;
            }
        }

        private int admit(long end, int limit) {
            return arriving.drain(end, limit, (key, hash, first) -> {
                Run run = runs.edit(end, key, hash);
                if (run == null) {
                    run = new Run(measures.create());
                    runs.put(end, key, hash, run);
                }
                for (Arrival arrival = first; arrival != null; arrival = arrival.next) {
                    totals.enter(key, hash, run, arrival.lastEnd, arrival.accumulator);
                }
            });
        }

        private int fire(long end, int limit) {
            Span window = new Span(end - spec.sizeMillis(), end, true);
            return runs.drain(end, limit, (key, hash, run) -> {
                out.accept(measures.row(key, window, totals.total(key, hash, run)), end - 1, end - 2, null);
                if (run.lastEnd(run.size() - 1) > end) {
                    if (run.lastEnd(0) == end) {
                        totals.leave(key, hash, run);
                    }
                    runs.put(end + spec.slideMillis(), key, hash, run);
                }
            });
        }
    }
}
