package dev.millrace.operators.measure;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.Reject;
import dev.millrace.api.internal.MeasureSpec;
import dev.millrace.operators.operator.ListCodec;
import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.operators.operator.Timed;
import dev.millrace.protocol.Origin;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.codec.Codecs;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Chooses the fold for a measure whose state is an object, and holds the simple ones. */
final class ObjectFolds {
    private ObjectFolds() {}

    static ObjectFold<?, ?> of(MeasureSpec.Calculation calculation) {
        if (calculation instanceof MeasureSpec.SumDecimal sum) {
            return new DecimalSum(sum.input());
        } else if (calculation instanceof MeasureSpec.Pick pick) {
            Codec<Object> values = StepCodecs.value(pick.type());
            return new Pick(pick, values, Timed.totalOrder(values));
        } else if (calculation instanceof MeasureSpec.Distinct distinct) {
            return distinct.approximate()
                    ? new SketchFolds.Cardinality(distinct.input(), StepCodecs.key(distinct.type()))
                    : DistinctFolds.of(distinct);
        } else if (calculation instanceof MeasureSpec.Quantiles quantiles) {
            return new SketchFolds.Quantiles(quantiles);
        } else if (calculation instanceof MeasureSpec.Custom custom) {
            return new Custom(custom, StepCodecs.value(custom.stateType()));
        }
        throw new IllegalStateException("No measure computes " + calculation);
    }

    private record DecimalSum(Function<Object, @Nullable BigDecimal> function)
            implements ObjectFold<BigDecimal, BigDecimal> {
        @Override
        public String kind() {
            return "sum of decimals";
        }

        @Override
        public Codec<BigDecimal> codec() {
            return Codecs.forValue(BigDecimal.class);
        }

        @Override
        public Codec<?> resultCodec() {
            return codec();
        }

        @Override
        public @Nullable BigDecimal input(Object value, long time, @Nullable Origin origin) {
            return function.apply(value);
        }

        @Override
        public BigDecimal create() {
            return BigDecimal.ZERO;
        }

        @Override
        public BigDecimal add(BigDecimal sum, BigDecimal input) {
            return sum.add(input);
        }

        @Override
        public BigDecimal merge(BigDecimal into, BigDecimal from) {
            return into.add(from);
        }

        @Override
        public Object finish(BigDecimal sum) {
            return sum;
        }
    }

    /** Keeps the best value so far, in a list of at most one. Ties go by time and origin, so arrival order is no matter. */
    private record Pick(MeasureSpec.Pick spec, Codec<Object> resultCodec, Comparator<Timed> byTime)
            implements ObjectFold<Timed, List<Timed>> {
        @Override
        public String kind() {
            return spec.choice().name().toLowerCase(Locale.ROOT);
        }

        @Override
        public Codec<List<Timed>> codec() {
            return new ListCodec<>(Timed.codec(resultCodec));
        }

        @Override
        public Timed input(Object value, long time, @Nullable Origin origin) {
            Object input = requireNonNull(spec.input().apply(value), "The function of a measure returned null.");
            return Timed.of(input, time, origin);
        }

        @Override
        public List<Timed> create() {
            return List.of();
        }

        @Override
        public boolean isEmpty(List<Timed> best) {
            return best.isEmpty();
        }

        @Override
        public List<Timed> add(List<Timed> best, Timed input) {
            return best.isEmpty() || beats(input, best.get(0)) ? List.of(input) : best;
        }

        @Override
        public List<Timed> merge(List<Timed> into, List<Timed> from) {
            return from.isEmpty() ? into : add(into, from.get(0));
        }

        @Override
        public Object finish(List<Timed> best) {
            return best.get(0).value();
        }

        private boolean beats(Timed one, Timed best) {
            int order = switch (spec.choice()) {
                case FIRST -> 0;
                case LAST -> byTime.compare(best, one);
                case MIN -> compare(one.value(), best.value());
                case MAX -> compare(best.value(), one.value());
            };
            return order != 0 ? order < 0 : byTime.compare(one, best) < 0;
        }

        @SuppressWarnings("unchecked") // The API demands a Comparable for these.
        private static int compare(Object one, Object other) {
            return ((Comparable<Object>) one).compareTo(other);
        }
    }

    private record Custom(MeasureSpec.Custom spec, Codec<Object> codec) implements ObjectFold<Object, Object> {
        @Override
        public String kind() {
            return "aggregator";
        }

        @Override
        public Codec<?> resultCodec() {
            return StepCodecs.value(spec.resultType());
        }

        @Override
        public Object input(Object value, long time, @Nullable Origin origin) {
            return value;
        }

        @Override
        public Object create() {
            return call(() -> spec.aggregator().create());
        }

        /** An accumulator need not have an {@code equals}. */
        @Override
        public boolean isEmpty(Object state) {
            return Arrays.equals(codec.toBytes(state), codec.toBytes(create()));
        }

        @Override
        public Object add(Object state, Object value) {
            return call(() -> {
                spec.aggregator().add(state, value);
                return state;
            });
        }

        @Override
        public Object merge(Object into, Object from) {
            return call(() -> {
                spec.aggregator().merge(into, from);
                return into;
            });
        }

        @Override
        public Object finish(Object state) {
            return call(() -> spec.aggregator().finish(state));
        }

        private static Object call(Supplier<Object> method) {
            try {
                return requireNonNull(method.get(), "The aggregator returned null.");
            } catch (Reject e) {
                throw new IllegalStateException(
                        "An aggregator cannot reject a record, which other measures may already have counted. Reject it"
                                + " in an earlier step.",
                        e);
            }
        }
    }
}
