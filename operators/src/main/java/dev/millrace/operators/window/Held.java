package dev.millrace.operators.window;

import dev.millrace.operators.operator.Timed;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.codec.IncompatibleSchema;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A record in a window's contents, and the input that it came from. */
record Held(int input, Timed timed) {
    /** The schema has a line for each input, and may change as theirs may. */
    static Codec<Held> codec(List<Codec<Object>> inputs) {
        List<Codec<Timed>> codecs = inputs.stream().map(Timed::codec).toList();
        return new Codec<>() {
            @Override
            public void write(Held held, ByteWriter out) {
                codecs.get(held.input).write(held.timed, out.writeUnsigned(held.input));
            }

            @Override
            public Held read(ByteReader in) {
                int input = in.readBelow(codecs.size());
                return new Held(input, codecs.get(input).read(in));
            }

            @Override
            public String schema() {
                return codecs.stream().map(Codec::schema).collect(Collectors.joining("\n"));
            }

            @Override
            public Function<ByteReader, Held> readerFor(String storedSchema) {
                List<String> stored = storedSchema.lines().toList();
                if (stored.size() != codecs.size()) {
                    throw new IncompatibleSchema("it had %d inputs and has %d".formatted(stored.size(), codecs.size()));
                }
                List<Function<ByteReader, Timed>> readers = IntStream.range(0, codecs.size())
                        .mapToObj(input -> codecs.get(input).readerFor(stored.get(input)))
                        .toList();
                return in -> {
                    int input = in.readBelow(readers.size());
                    return new Held(input, readers.get(input).apply(in));
                };
            }
        };
    }
}
