package dev.millrace.operators.measure;

import dev.millrace.api.Reject;
import dev.millrace.api.internal.MeasureSpec;
import dev.millrace.operators.operator.ListCodec;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.codec.Codecs;
import java.util.function.Function;
import org.apache.datasketches.hll.TgtHllType;
import org.apache.datasketches.hll.Union;
import org.apache.datasketches.kll.KllDoublesSketch;
import org.jspecify.annotations.Nullable;

/** The approximate measures, on Apache DataSketches. */
final class SketchFolds {
    private SketchFolds() {}

    record Cardinality(Function<Object, @Nullable Object> function, Codec<Object> keys)
            implements ObjectFold<ByteWriter, Union> {
        /** 4,096 registers, for a standard error of 1.6 %. */
        private static final int LOG_REGISTERS = 12;

        @Override
        public String kind() {
            return "approximately distinct " + keys.schema();
        }

        @Override
        public Codec<Union> codec() {
            return new BlobCodec<>(
                    "HLL sketch",
                    Union::toCompactByteArray,
                    bytes -> Union.heapify(SketchBytes.ofHll(bytes, LOG_REGISTERS)));
        }

        @Override
        public Codec<?> resultCodec() {
            return Codecs.forValue(Long.class);
        }

        @Override
        public @Nullable ByteWriter input(Object value, long time, @Nullable Origin origin) {
            Object key = function.apply(value);
            if (key == null) {
                return null;
            }
            ByteWriter bytes = new ByteWriter(16);
            keys.write(key, bytes);
            return bytes;
        }

        @Override
        public Union create() {
            return new Union(LOG_REGISTERS);
        }

        @Override
        public Union add(Union sketch, ByteWriter key) {
            sketch.update(key.toByteArray());
            return sketch;
        }

        @Override
        public Union merge(Union into, Union from) {
            into.update(from.getResult(TgtHllType.HLL_8));
            return into;
        }

        /** The usual estimate depends on the order of the updates. This one depends only on the set of keys. */
        @Override
        public Object finish(Union sketch) {
            return Math.round(sketch.getResult(TgtHllType.HLL_8).getCompositeEstimate());
        }
    }

    record Quantiles(MeasureSpec.Quantiles spec) implements ObjectFold<Double, KllDoublesSketch> {
        @Override
        public String kind() {
            return "quantiles";
        }

        @Override
        public Codec<KllDoublesSketch> codec() {
            return new BlobCodec<>(
                    "KLL sketch",
                    KllDoublesSketch::toByteArray,
                    bytes -> KllDoublesSketch.heapify(SketchBytes.ofKll(bytes)));
        }

        @Override
        public Codec<?> resultCodec() {
            return new ListCodec<>(Codecs.forValue(Double.class));
        }

        @Override
        public Double input(Object value, long time, @Nullable Origin origin) {
            double input = spec.input().applyAsDouble(value);
            if (Double.isNaN(input)) {
                throw new Reject("NaN has no place among quantiles");
            }
            return input;
        }

        @Override
        public KllDoublesSketch create() {
            return KllDoublesSketch.newHeapInstance();
        }

        @Override
        public boolean isEmpty(KllDoublesSketch sketch) {
            return sketch.isEmpty();
        }

        @Override
        public KllDoublesSketch add(KllDoublesSketch sketch, Double input) {
            sketch.update(input);
            return sketch;
        }

        @Override
        public KllDoublesSketch merge(KllDoublesSketch into, KllDoublesSketch from) {
            into.merge(from);
            return into;
        }

        @Override
        public Object finish(KllDoublesSketch sketch) {
            return spec.ranks().stream().map(sketch::getQuantile).toList();
        }
    }
}
