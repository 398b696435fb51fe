package dev.millrace.operators.measure;

import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.codec.Codec;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The gaps, then each result with its length and whether it is there. A measure with nothing stored is a blank gap. */
final class FiguresCodec implements Codec<Figures> {
    private final Measures measures;
    private final List<Codec<Object>> results;
    private final List<StoredMeasure> layout = new ArrayList<>();
    private final Function<ByteReader, Figures> reader;

    FiguresCodec(Measures measures, List<Codec<Object>> results) {
        this.measures = measures;
        this.results = results;
        results.forEach(codec -> layout.add(measures.describe(layout.size(), codec.schema())));
        reader = readerFor(schema());
    }

    @Override
    public void write(Figures figures, ByteWriter out) {
        Gaps.write(figures.gaps, out);
        ByteWriter bytes = new ByteWriter();
        for (int i = 0; i < results.size(); i++) {
            Object result = figures.results[i];
            bytes.clear().writeBoolean(result != null);
            if (result != null) {
                results.get(i).write(result, bytes);
            }
            out.writeBytes(bytes);
        }
    }

    @Override
    public Figures read(ByteReader in) {
        return reader.apply(in);
    }

    @Override
    public String schema() {
        return StoredMeasure.print(layout);
    }

    @Override
    public Function<ByteReader, Figures> readerFor(String storedSchema) {
        List<StoredMeasure> stored = StoredMeasure.parseAll(storedSchema);
        int[] sources = StoredMeasure.sources(stored, layout);
        List<Function<ByteReader, Object>> readers = IntStream.range(0, sources.length)
                .mapToObj(i ->
                        results.get(i).readerFor((sources[i] < 0 ? layout.get(i) : stored.get(sources[i])).schema()))
                .toList();
        return in -> {
            Gaps before = Gaps.read(in);
            ByteReader[] slices = new ByteReader[stored.size()];
            for (int i = 0; i < slices.length; i++) {
                slices[i] = in.readSlice();
            }
            Object[] values = new Object[sources.length];
            for (int i = 0; i < values.length; i++) {
                boolean present = sources[i] >= 0 && slices[sources[i]].readBoolean();
                values[i] = present ? readers.get(i).apply(slices[sources[i]]) : measures.blank(i);
            }
            return new Figures(values, Gaps.of(sources.length, i -> sources[i] < 0 || Gaps.has(before, sources[i])));
        };
    }
}
