package dev.millrace.operators.measure;

import dev.millrace.api.internal.MeasureSpec;
import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.codec.Codecs;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** Exact distinct counts. */
final class DistinctFolds {
    private DistinctFolds() {}

    static ObjectFold<?, ?> of(MeasureSpec.Distinct spec) {
        boolean integers = Set.<Class<?>>of(Long.class, Integer.class, Short.class, Byte.class)
                .contains(spec.type());
        return integers ? new OfIntegers(spec.input()) : new OfKeys(spec.input(), StepCodecs.key(spec.type()));
    }

    private record OfIntegers(Function<Object, @Nullable Object> function)
            implements ObjectFold<Number, Roaring64NavigableMap> {
        @Override
        public String kind() {
            return "distinct integers";
        }

        @Override
        public Codec<Roaring64NavigableMap> codec() {
            return new BlobCodec<>("roaring64 portable", OfIntegers::toBytes, OfIntegers::fromBytes);
        }

        @Override
        public Codec<?> resultCodec() {
            return Codecs.forValue(Long.class);
        }

        @Override
        public @Nullable Number input(Object value, long time, @Nullable Origin origin) {
            return (Number) function.apply(value);
        }

        @Override
        public Roaring64NavigableMap create() {
            return empty();
        }

        @Override
        public Roaring64NavigableMap add(Roaring64NavigableMap seen, Number input) {
            seen.addLong(input.longValue());
            return seen;
        }

        @Override
        public Roaring64NavigableMap merge(Roaring64NavigableMap into, Roaring64NavigableMap from) {
            into.or(from);
            return into;
        }

        @Override
        public Object finish(Roaring64NavigableMap seen) {
            return seen.getLongCardinality();
        }

        private static Roaring64NavigableMap empty() {
            return new Roaring64NavigableMap(/* signedLongs= */ false, /* cacheCardinalities= */ false);
        }

        private static byte[] toBytes(Roaring64NavigableMap seen) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try {
                seen.serializePortable(new DataOutputStream(bytes));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return bytes.toByteArray();
        }

        private static Roaring64NavigableMap fromBytes(byte[] bytes) {
            Roaring64NavigableMap seen = empty();
            try {
                seen.deserializePortable(new DataInputStream(new ByteArrayInputStream(bytes)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return seen;
        }
    }

    private record OfKeys(Function<Object, @Nullable Object> function, Codec<Object> keys)
            implements ObjectFold<Object, Set<Object>> {
        @Override
        public String kind() {
            return "distinct values";
        }

        @Override
        public Codec<Set<Object>> codec() {
            return new Codec<>() {
                @Override
                public void write(Set<Object> seen, ByteWriter out) {
                    out.writeList(seen, key -> keys.write(key, out));
                }

                @Override
                public Set<Object> read(ByteReader in) {
                    return new HashSet<>(in.readList(() -> keys.read(in)));
                }

                @Override
                public String schema() {
                    return keys.schema();
                }
            };
        }

        @Override
        public Codec<?> resultCodec() {
            return Codecs.forValue(Long.class);
        }

        @Override
        public @Nullable Object input(Object value, long time, @Nullable Origin origin) {
            return function.apply(value);
        }

        @Override
        public Set<Object> create() {
            return new HashSet<>();
        }

        @Override
        public Set<Object> add(Set<Object> seen, Object input) {
            seen.add(input);
            return seen;
        }

        @Override
        public Set<Object> merge(Set<Object> into, Set<Object> from) {
            into.addAll(from);
            return into;
        }

        @Override
        public Object finish(Set<Object> seen) {
            return (long) seen.size();
        }
    }
}
