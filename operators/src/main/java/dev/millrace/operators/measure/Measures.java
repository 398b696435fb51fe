package dev.millrace.operators.measure;

import dev.millrace.api.Measure;
import dev.millrace.api.Reject;
import dev.millrace.api.Window;
import dev.millrace.api.internal.MeasureSpec;
import dev.millrace.api.internal.MeasureSpec.Statistic;
import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.protocol.Origin;
import dev.millrace.state.codec.Codec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An aggregation's measures. They are laid out by name, so listing them in another order changes no state. Thread-safe. */
public final class Measures {
    private static final Object[] NO_OBJECTS = {};

    /** Those of {@link #cellFolds}, then those of {@link #objectFolds}. */
    private final List<MeasureSpec> specs = new ArrayList<>();

    private final CellFold[] cellFolds;
    private final List<ObjectFold<Object, Object>> objectFolds = new ArrayList<>();
    private final long[] emptyCells;
    private final Set<Integer> notedGaps = ConcurrentHashMap.newKeySet();

    @SuppressWarnings("unchecked") // A fold is only ever given its own inputs and state.
    public Measures(List<MeasureSpec> measures) {
        List<CellFold> cells = new ArrayList<>();
        int width = 0;
        for (MeasureSpec spec : measures.stream()
                .sorted(Comparator.comparing(MeasureSpec::name))
                .toList()) {
            CellFold fold = cellFold(spec, width);
            if (fold != null) {
                specs.add(cells.size(), spec);
                cells.add(fold);
                width += fold.width();
            } else {
                specs.add(spec);
                objectFolds.add((ObjectFold<Object, Object>) ObjectFolds.of(spec.calculation()));
            }
        }
        cellFolds = cells.toArray(CellFold[]::new);
        emptyCells = new long[width];
        cells.forEach(fold -> fold.clear(emptyCells));
    }

    private static @Nullable CellFold cellFold(MeasureSpec spec, int at) {
        if (spec.calculation() instanceof MeasureSpec.Count) {
            return new CellFold(spec.name(), Statistic.SUM, false, value -> 1, at);
        } else if (spec.calculation() instanceof MeasureSpec.OfLongs longs) {
            return new CellFold(spec.name(), longs.statistic(), false, longs.input(), at);
        } else if (spec.calculation() instanceof MeasureSpec.OfDoubles doubles) {
            ToDoubleFunction<Object> input = doubles.input();
            return new CellFold(
                    spec.name(), doubles.statistic(), true, value -> CellFold.bits(input.applyAsDouble(value)), at);
        }
        return null;
    }

    public Sample newSample() {
        return new Sample(emptyCells.length, objectFolds.size());
    }

    /** Calls every function that may throw {@link Reject}, so call it before any state has changed. */
    public void sample(Object value, long time, @Nullable Origin origin, Sample into) {
        for (CellFold fold : cellFolds) {
            fold.lift(value, into.cells);
        }
        for (int i = 0; i < into.inputs.length; i++) {
            into.inputs[i] = objectFolds.get(i).input(value, time, origin);
        }
    }

    /** An empty accumulator, from which no row may be made until a record has been added or merged. */
    public Accumulator create() {
        Object[] objects = objectFolds.isEmpty() ? NO_OBJECTS : new Object[objectFolds.size()];
        for (int i = 0; i < objects.length; i++) {
            objects[i] = objectFolds.get(i).create();
        }
        return new Accumulator(emptyCells.clone(), objects);
    }

    /** A sample may be added to several accumulators. */
    public void add(Accumulator into, Sample sample) {
        for (CellFold fold : cellFolds) {
            fold.merge(into.cells, sample.cells);
        }
        for (int i = 0; i < sample.inputs.length; i++) {
            Object input = sample.inputs[i];
            if (input != null) {
                into.objects[i] = objectFolds.get(i).add(into.objects[i], input);
            }
        }
    }

    /** Leaves {@code from} unchanged and shares nothing mutable with it. */
    public void merge(Accumulator into, Accumulator from) {
        for (CellFold fold : cellFolds) {
            fold.merge(into.cells, from.cells);
        }
        for (int i = 0; i < into.objects.length; i++) {
            into.objects[i] = objectFolds.get(i).merge(into.objects[i], from.objects[i]);
        }
        if (from.gaps != null) {
            into.gaps = from.gaps.with(into.gaps);
        }
    }

    /** Whether {@link #deduct} exactly undoes {@link #merge}. */
    public boolean canDeduct() {
        return objectFolds.isEmpty() && Arrays.stream(cellFolds).allMatch(CellFold::canDeduct);
    }

    /** Leaves the gaps as they are. */
    public void deduct(Accumulator from, Accumulator part) {
        for (CellFold fold : cellFolds) {
            fold.deduct(from.cells, part.cells);
        }
    }

    /** Whether records may be added up before the shuffle. A user's aggregator is promised them as they arrive. */
    public boolean canPreAggregate() {
        return specs.stream().noneMatch(spec -> spec.calculation() instanceof MeasureSpec.Custom);
    }

    /** Finishes every measure now, so the accumulator may go on changing. */
    public MeasuredRow row(Object key, Window window, Accumulator accumulator) {
        Object[] results = new Object[specs.size()];
        Gaps gaps = accumulator.gaps;
        for (int i = 0; i < cellFolds.length; i++) {
            boolean blank = Gaps.has(gaps, i) && cellFolds[i].isEmpty(accumulator.cells);
            results[i] = blank ? blank(i) : cellFolds[i].finish(accumulator.cells);
        }
        for (int i = 0; i < accumulator.objects.length; i++) {
            int index = cellFolds.length + i;
            ObjectFold<Object, Object> fold = objectFolds.get(i);
            boolean blank = Gaps.has(gaps, index) && fold.isEmpty(accumulator.objects[i]);
            results[index] = blank ? blank(index) : fold.finish(accumulator.objects[i]);
        }
        return new MeasuredRow(this, key, window, results, gaps);
    }

    /** A row from what {@link MeasuredRow#results()} gave. */
    public MeasuredRow row(Object key, Window window, Figures figures) {
        return new MeasuredRow(this, key, window, figures.results, figures.gaps);
    }

    public Codec<Accumulator> codec() {
        List<Codec<Object>> codecs = objectFolds.stream().map(ObjectFold::codec).toList();
        return new AccumulatorCodec(this, List.of(cellFolds), codecs);
    }

    /** For {@link MeasuredRow#results()}. */
    public Codec<Figures> resultsCodec() {
        return new FiguresCodec(this, resultCodecs());
    }

    /** A measure's name, its kind and the type of its result. */
    public StoredMeasure describeResult(Measure<?, ?> measure) {
        int index = indexOf(measure);
        return describe(index, resultCodecs().get(index).schema());
    }

    @SuppressWarnings("unchecked")
    private List<Codec<Object>> resultCodecs() {
        return Stream.concat(
                        Arrays.stream(cellFolds).map(fold -> StepCodecs.value(fold.resultType())),
                        objectFolds.stream().map(fold -> (Codec<Object>) fold.resultCodec()))
                .toList();
    }

    int indexOf(Measure<?, ?> measure) {
        for (int i = 0; i < specs.size(); i++) {
            if (specs.get(i).handle().equals(measure)) {
                return i;
            }
        }
        throw new IllegalArgumentException(
                "The measure '%s' is not one of this aggregation's. Pass the same object to both."
                        .formatted(measure.name()));
    }

    /** Returns whether this is the first that anyone hears of a gap in the measure. */
    boolean noteGap(int index) {
        return notedGaps.add(index);
    }

    @Nullable
    Object blank(int index) {
        return Blanks.of(specs.get(index).calculation());
    }

    StoredMeasure describe(int index, String schema) {
        MeasureSpec spec = specs.get(index);
        String kind;
        if (index >= cellFolds.length) {
            kind = objectFolds.get(index - cellFolds.length).kind();
        } else if (spec.calculation() instanceof MeasureSpec.Count) {
            kind = "count";
        } else {
            kind = cellFolds[index].statistic().name().toLowerCase(Locale.ROOT)
                    + (cellFolds[index].floating() ? " of doubles" : " of longs");
        }
        return new StoredMeasure(spec.name(), kind, schema);
    }
}
