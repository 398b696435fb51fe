package dev.millrace.operators.lookup;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.TableLookup;
import dev.millrace.operators.operator.Timed;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.Receiver;
import dev.millrace.protocol.StepContext;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.codec.Codec;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A record that waits for its row. It keeps its stamp, so that later steps judge it as if it had not waited. */
record Fact(Timed timed, long stamp) {
    /** Calls the user's function and passes its result on. */
    record Output(TableLookup.Join join, Receiver next, StepContext step) {
        void emit(Fact fact, @Nullable Object row) {
            emit(fact.timed.value(), row, fact.timed.time(), fact.stamp, fact.timed.origin());
        }

        void emit(Object fact, @Nullable Object row, long time, long stamp, @Nullable Origin origin) {
            Object result;
            try {
                result = requireNonNull(join.apply(fact, row), "The function returned null.");
            } catch (Exception e) {
                step.rejectOrHalt(e, fact, origin);
                return;
            }
            next.accept(result, time, stamp, origin);
        }
    }

    /** The schema is that of the values, and may change as theirs may. */
    static Codec<Fact> codec(Codec<Object> values) {
        Codec<Timed> records = Timed.codec(values);
        return new Codec<>() {
            @Override
            public void write(Fact fact, ByteWriter out) {
                records.write(fact.timed, out);
                out.writeSigned(fact.stamp);
            }

            @Override
            public Fact read(ByteReader in) {
                return new Fact(records.read(in), in.readSigned());
            }

            @Override
            public String schema() {
                return records.schema();
            }

            @Override
            public Function<ByteReader, Fact> readerFor(String storedSchema) {
                Function<ByteReader, Timed> read = records.readerFor(storedSchema);
                return in -> new Fact(read.apply(in), in.readSigned());
            }
        };
    }
}
