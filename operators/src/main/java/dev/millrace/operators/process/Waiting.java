package dev.millrace.operators.process;

import dev.millrace.operators.operator.Timed;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.codec.IncompatibleSchema;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A record that waits for the watermark.
 *
 * @param direct whether it came straight from a source, and so in a fixed order among the values of its input record
 */
record Waiting(int input, boolean direct, Timed timed) {
    /** No schema holds a control character, since no Java name does. */
    private static final String BETWEEN_INPUTS = "\n";

    /** Results of earlier steps may share an origin, or have none, and arrive in any order; their bytes decide. */
    static Comparator<Waiting> order(List<Codec<Object>> inputs) {
        Function<Waiting, byte[]> bytes = one -> inputs.get(one.input).toBytes(one.timed.value());
        return Comparator.comparing(Waiting::timed, Timed.ORDER)
                .thenComparingInt(Waiting::input)
                .thenComparing(Waiting::direct)
                .thenComparing(
                        (one, other) -> one.direct ? 0 : Arrays.compareUnsigned(bytes.apply(one), bytes.apply(other)));
    }

    static Codec<Waiting> codec(List<Codec<Object>> inputs) {
        List<Codec<Timed>> codecs = inputs.stream().map(Timed::codec).toList();
        return new Codec<>() {
            @Override
            public void write(Waiting waiting, ByteWriter out) {
                out.writeUnsigned(waiting.input).writeBoolean(waiting.direct);
                codecs.get(waiting.input).write(waiting.timed, out);
            }

            @Override
            public Waiting read(ByteReader in) {
                int input = in.readBelow(codecs.size());
                return new Waiting(input, in.readBoolean(), codecs.get(input).read(in));
            }

            @Override
            public String schema() {
                return codecs.stream().map(Codec::schema).collect(Collectors.joining(BETWEEN_INPUTS));
            }

            @Override
            public Function<ByteReader, Waiting> readerFor(String storedSchema) {
                String[] stored = storedSchema.split(BETWEEN_INPUTS, -1);
                if (stored.length > codecs.size()) {
                    throw new IncompatibleSchema("it holds records of two flows and now takes one");
                }
                List<Function<ByteReader, Timed>> readers = IntStream.range(0, stored.length)
                        .mapToObj(input -> codecs.get(input).readerFor(stored[input]))
                        .toList();
                return in -> {
                    int input = in.readBelow(readers.size());
                    return new Waiting(
                            input, in.readBoolean(), readers.get(input).apply(in));
                };
            }
        };
    }
}
