package dev.millrace.operators.window;

import dev.millrace.operators.measure.Accumulator;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.codec.Codec;
import java.util.Arrays;
import java.util.function.Function;

/** Which panes a key has in its next sliding window, each named by the last window that holds it, oldest first. */
final class Run {
    /** What it sums depends on the {@link RunTotals.Method}. */
    Accumulator total;

    /** How many of the oldest panes are on the front stack. */
    int front;

    /** Whether the total has to be worked out from the panes, since other measures, and so another method, kept it. */
    boolean stale;

    private long[] lastEnds = new long[4];
    private int size;

    Run(Accumulator total) {
        this.total = total;
    }

    int size() {
        return size;
    }

    long lastEnd(int index) {
        return lastEnds[index];
    }

    /** As {@link Arrays#binarySearch(long[], long)}. */
    int search(long lastEnd) {
        return size > 0 && lastEnds[size - 1] < lastEnd ? ~size : Arrays.binarySearch(lastEnds, 0, size, lastEnd);
    }

    void insert(int index, long lastEnd) {
        if (size == lastEnds.length) {
            lastEnds = Arrays.copyOf(lastEnds, 2 * size);
        }
        System.arraycopy(lastEnds, index, lastEnds, index + 1, size++ - index);
        lastEnds[index] = lastEnd;
    }

    void removeOldest() {
        System.arraycopy(lastEnds, 1, lastEnds, 0, --size);
    }

    static Codec<Run> codec(Codec<Accumulator> accumulators) {
        return new Enclosing<>(accumulators) {
            @Override
            public void write(Run run, ByteWriter out) {
                inner.write(run.total, out);
                out.writeUnsigned(run.size);
                for (int i = 0; i < run.size; i++) {
                    out.writeSigned(run.lastEnds[i] - (i == 0 ? 0 : run.lastEnds[i - 1]));
                }
                out.writeUnsigned(run.front).writeBoolean(run.stale);
            }

            @Override
            Run read(ByteReader in, Function<ByteReader, Accumulator> readInner) {
                Run run = new Run(readInner.apply(in));
                long lastEnd = 0;
                for (int left = in.readCount(); left > 0; left--) {
                    lastEnd += in.readSigned();
                    run.insert(run.size, lastEnd);
                }
                run.front = in.readBelow(run.size + 1);
                run.stale = in.readBoolean();
                return run;
            }

            @Override
            public Function<ByteReader, Run> readerFor(String storedSchema) {
                boolean changed = !storedSchema.equals(schema());
                return super.readerFor(storedSchema).andThen(run -> {
                    run.stale |= changed;
                    return run;
                });
            }
        };
    }
}
