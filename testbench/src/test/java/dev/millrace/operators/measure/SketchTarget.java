package dev.millrace.operators.measure;

import static dev.millrace.testbench.fuzz.Bytes.afterChoice;
import static dev.millrace.testbench.fuzz.Bytes.choice;
import static dev.millrace.testbench.fuzz.Bytes.choosing;
import static dev.millrace.testbench.fuzz.Bytes.requireSame;
import static dev.millrace.testbench.fuzz.Bytes.written;

import dev.millrace.api.internal.MeasureSpec;
import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.MalformedBytes;
import dev.millrace.testbench.fuzz.Mutator;
import dev.millrace.testbench.fuzz.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** The measures whose state a library parses. An input chooses one, and is that state without its length. */
public final class SketchTarget {
    /** A sketch changes its form as it grows. */
    private static final List<Integer> SIZES = List.of(0, 1, 5, 30, 1000);

    private record Kind<I, S>(ObjectFold<I, S> fold, IntFunction<Object> value) {
        byte[] sample(int size) {
            S state = fold.create();
            for (int i = 0; i < size; i++) {
                state = fold.add(state, fold.input(value.apply(i), 0, null));
            }
            return write(state);
        }

        S read(byte[] bytes) {
            return fold.codec().read(new ByteReader(written(out -> out.writeBytes(bytes))));
        }

        byte[] write(S state) {
            return new ByteReader(written(out -> fold.codec().write(state, out))).readBytes();
        }

        void requireRoundTrip(byte[] bytes) {
            byte[] once = write(read(bytes));
            requireSame("the size when written again", once.length, write(read(once)).length);
        }
    }

    private SketchTarget() {}

    public static Target<?> create() {
        List<Kind<?, ?>> kinds = List.of(
                new Kind<>(new SketchFolds.Cardinality(value -> value, StepCodecs.key(Integer.class)), i -> i),
                new Kind<>(
                        new SketchFolds.Quantiles(new MeasureSpec.Quantiles(value -> (Integer) value, List.of(0.5))),
                        i -> i),
                new Kind<>(
                        DistinctFolds.of(new MeasureSpec.Distinct(Long.class, value -> value, false)),
                        i -> (i % 3L << 32) + i * 9_000L));
        List<byte[]> samples = new ArrayList<>();
        for (int i = 0; i < kinds.size(); i++) {
            for (int size : SIZES) {
                samples.add(choosing(i, kinds.get(i).sample(size)));
            }
        }
        return new Target<>(
                Mutator.BINARY,
                samples,
                input -> choice(input, kinds).read(afterChoice(input)),
                MalformedBytes.class,
                (input, state) -> choice(input, kinds).requireRoundTrip(afterChoice(input)));
    }
}
