package dev.millrace.operators.measure;

import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.codec.Codec;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * The gaps, the cells, then the objects. Each object has its length, so that it can be skipped once its measure is gone.
 * A measure with nothing stored starts empty, as a gap.
 */
final class AccumulatorCodec implements Codec<Accumulator> {
    private static final Object[] NO_OBJECTS = {};
    private static final List<String> CELLS = List.of("one cell", "two cells");

    private final Measures measures;
    private final List<CellFold> cellFolds;
    private final List<Codec<Object>> objects;
    private final List<StoredMeasure> layout = new ArrayList<>();
    private final String schema;
    private final int width;

    AccumulatorCodec(Measures measures, List<CellFold> cellFolds, List<Codec<Object>> objects) {
        this.measures = measures;
        this.cellFolds = cellFolds;
        this.objects = objects;
        cellFolds.forEach(fold -> layout.add(measures.describe(layout.size(), CELLS.get(fold.width() - 1))));
        objects.forEach(codec -> layout.add(measures.describe(layout.size(), codec.schema())));
        schema = StoredMeasure.print(layout);
        width = cellFolds.stream().mapToInt(CellFold::width).sum();
    }

    @Override
    public void write(Accumulator accumulator, ByteWriter out) {
        Gaps.write(accumulator.gaps, out);
        for (long cell : accumulator.cells) {
            out.writeSigned(cell);
        }
        if (!objects.isEmpty()) {
            ByteWriter object = new ByteWriter();
            for (int i = 0; i < objects.size(); i++) {
                objects.get(i).write(accumulator.objects[i], object.clear());
                out.writeBytes(object);
            }
        }
    }

    @Override
    public Accumulator read(ByteReader in) {
        Accumulator accumulator =
                new Accumulator(new long[width], objects.isEmpty() ? NO_OBJECTS : new Object[objects.size()]);
        accumulator.gaps = Gaps.read(in);
        for (int i = 0; i < width; i++) {
            accumulator.cells[i] = in.readSigned();
        }
        for (int i = 0; i < objects.size(); i++) {
            accumulator.objects[i] = objects.get(i).read(in.readSlice());
        }
        return accumulator;
    }

    @Override
    public String schema() {
        return schema;
    }

    @Override
    public Function<ByteReader, Accumulator> readerFor(String storedSchema) {
        if (storedSchema.equals(schema)) {
            return this::read;
        }
        List<StoredMeasure> stored = StoredMeasure.parseAll(storedSchema);
        int[] sources = StoredMeasure.sources(stored, layout);
        List<BiConsumer<ByteReader, Accumulator>> steps = new ArrayList<>();
        stored.forEach(measure -> steps.add(skipper(measure)));
        for (int index = 0; index < sources.length; index++) {
            if (sources[index] >= 0) {
                steps.set(sources[index], reader(stored.get(sources[index]), index));
            }
        }
        return in -> {
            Gaps before = Gaps.read(in);
            Accumulator accumulator = measures.create();
            accumulator.gaps = Gaps.of(sources.length, index -> sources[index] < 0 || Gaps.has(before, sources[index]));
            steps.forEach(step -> step.accept(in, accumulator));
            return accumulator;
        };
    }

    private BiConsumer<ByteReader, Accumulator> reader(StoredMeasure stored, int index) {
        if (index < cellFolds.size()) {
            CellFold fold = cellFolds.get(index);
            return (in, into) -> {
                for (int cell = 0; cell < fold.width(); cell++) {
                    into.cells[fold.at() + cell] = in.readSigned();
                }
            };
        }
        int object = index - cellFolds.size();
        Function<ByteReader, Object> read = objects.get(object).readerFor(stored.schema());
        return (in, into) -> into.objects[object] = read.apply(in.readSlice());
    }

    private static BiConsumer<ByteReader, Accumulator> skipper(StoredMeasure stored) {
        int cells = CELLS.indexOf(stored.schema()) + 1;
        return (in, into) -> {
            if (cells == 0) {
                in.readSlice();
            }
            for (int cell = 0; cell < cells; cell++) {
                in.readSigned();
            }
        };
    }
}
