package dev.millrace.api;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.Checks;
import dev.millrace.api.internal.MeasureSpec;
import dev.millrace.api.internal.MeasureSpec.Choice;
import dev.millrace.api.internal.MeasureSpec.Statistic;
import dev.millrace.api.internal.shape.Shapes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One figure of a window. Keep it in a constant: the same object goes into the aggregation and into {@link Row#get}.
 * Its name identifies its state in checkpoints.
 *
 * <p>A measure's function may throw {@link Reject}; the record then counts in none of the measures. A sum that overflows
 * halts the chain. Unless a measure says otherwise, its result does not depend on the order of arrival.
 *
 * @param <T> the type of the records
 * @param <V> the type of the figure
 */
@SuppressWarnings("UnusedTypeParameter") // They tie a measure to its flow and to the result of Row.get.
public final class Measure<T, V> {
    private final String name;
    private final MeasureSpec.Calculation calculation;

    private Measure(String name, MeasureSpec.Calculation calculation) {
        this.name = Checks.name("measure", name);
        this.calculation = calculation;
    }

    /** The number of records. */
    public static Measure<Object, Long> count(String name) {
        return new Measure<>(name, new MeasureSpec.Count());
    }

    public static <T> Measure<T, Long> sumLong(String name, ToLongFunction<? super T> input) {
        return ofLongs(name, Statistic.SUM, input);
    }

    public static <T> Measure<T, Long> minLong(String name, ToLongFunction<? super T> input) {
        return ofLongs(name, Statistic.MIN, input);
    }

    public static <T> Measure<T, Long> maxLong(String name, ToLongFunction<? super T> input) {
        return ofLongs(name, Statistic.MAX, input);
    }

    /** The exact sum divided by the count. */
    public static <T> Measure<T, Double> averageLong(String name, ToLongFunction<? super T> input) {
        return ofLongs(name, Statistic.AVERAGE, input);
    }

    /** Its last digits depend on the order of arrival. For money use {@link #sumLong} or {@link #sumDecimal}. */
    public static <T> Measure<T, Double> sumDouble(String name, ToDoubleFunction<? super T> input) {
        return ofDoubles(name, Statistic.SUM, input);
    }

    /** Its last digits depend on the order of arrival. */
    public static <T> Measure<T, Double> averageDouble(String name, ToDoubleFunction<? super T> input) {
        return ofDoubles(name, Statistic.AVERAGE, input);
    }

    /** Exact, at the largest scale of its inputs. Nulls are left out. */
    public static <T> Measure<T, BigDecimal> sumDecimal(String name, Function<? super T, @Nullable BigDecimal> input) {
        return new Measure<>(name, new MeasureSpec.SumDecimal(Erased.function(input)));
    }

    /** The least of any comparable values, which must not be null. */
    public static <T, V extends Comparable<? super V>> Measure<T, V> min(
            String name, Class<V> type, Function<? super T, V> input) {
        return pick(name, Choice.MIN, type, input);
    }

    /** The greatest of any comparable values, which must not be null. */
    public static <T, V extends Comparable<? super V>> Measure<T, V> max(
            String name, Class<V> type, Function<? super T, V> input) {
        return pick(name, Choice.MAX, type, input);
    }

    /** The value, which must not be null, of the earliest record by event time, then topic, partition and offset. */
    public static <T, V> Measure<T, V> first(String name, Class<V> type, Function<? super T, V> input) {
        return pick(name, Choice.FIRST, type, input);
    }

    /** As {@link #first}, of the latest record. */
    public static <T, V> Measure<T, V> last(String name, Class<V> type, Function<? super T, V> input) {
        return pick(name, Choice.LAST, type, input);
    }

    /**
     * Exact. The values are of a type that could be a key, and nulls are left out. All of them are kept, integers in a
     * Roaring bitmap, and each checkpoint stores a changed window's whole set.
     *
     * @param inferred leave out; it tells Millrace the values' type
     */
    @SafeVarargs
    public static <T, K> Measure<T, Long> countDistinct(
            String name, Function<? super T, @Nullable K> input, K... inferred) {
        return distinct(name, Erased.keyType(inferred), input, false);
    }

    /** As {@link #countDistinct}, in at most 4 KB and with a standard error of 1.6 %. */
    @SafeVarargs
    public static <T, K> Measure<T, Long> approxCountDistinct(
            String name, Function<? super T, @Nullable K> input, K... inferred) {
        return distinct(name, Erased.keyType(inferred), input, true);
    }

    /**
     * The inputs at these ranks, each from 0 to 1, in the order given. Up to 200 inputs they are exact. Beyond that a
     * rank is off by less than 1.7 % in 99 cases of 100, and the sketch makes random choices, so a replay may differ.
     */
    public static <T> Measure<T, List<Double>> approxQuantiles(
            String name, ToDoubleFunction<? super T> input, double... ranks) {
        List<Double> wanted = Arrays.stream(ranks).boxed().toList();
        if (wanted.isEmpty() || !wanted.stream().allMatch(rank -> rank >= 0 && rank <= 1)) {
            throw new IllegalArgumentException(
                    "The ranks are %s, but must be one or more numbers from 0 to 1, such as 0.99.".formatted(wanted));
        }
        return new Measure<>(name, new MeasureSpec.Quantiles(Erased.toDouble(input), wanted));
    }

    /** A measure of your own. Both types must be encodable. */
    @SuppressWarnings("unchecked")
    public static <T, A, V> Measure<T, V> of(
            String name, Class<A> accumulatorType, Class<V> resultType, Aggregator<? super T, A, V> aggregator) {
        Shapes.requireValue(accumulatorType);
        Shapes.requireValue(resultType);
        Aggregator<Object, Object, Object> erased = (Aggregator<Object, Object, Object>) requireNonNull(aggregator);
        return new Measure<>(name, new MeasureSpec.Custom(accumulatorType, resultType, erased));
    }

    public String name() {
        return name;
    }

    static List<MeasureSpec> specs(List<? extends Measure<?, ?>> measures) {
        Set<String> names = new HashSet<>();
        List<MeasureSpec> specs = new ArrayList<>();
        for (Measure<?, ?> measure : measures) {
            if (!names.add(measure.name)) {
                throw new IllegalArgumentException(
                        "Two measures are named '%s'. Give each its own name.".formatted(measure.name));
            }
            specs.add(new MeasureSpec(measure.name, measure.calculation, measure));
        }
        return List.copyOf(specs);
    }

    private static <T, V> Measure<T, V> ofLongs(String name, Statistic statistic, ToLongFunction<? super T> input) {
        return new Measure<>(name, new MeasureSpec.OfLongs(statistic, Erased.toLong(input)));
    }

    private static <T> Measure<T, Double> ofDoubles(
            String name, Statistic statistic, ToDoubleFunction<? super T> input) {
        return new Measure<>(name, new MeasureSpec.OfDoubles(statistic, Erased.toDouble(input)));
    }

    private static <T, V> Measure<T, V> pick(String name, Choice choice, Class<V> type, Function<? super T, V> input) {
        Shapes.requireValue(type);
        return new Measure<>(name, new MeasureSpec.Pick(choice, type, Erased.function(input)));
    }

    private static <T> Measure<T, Long> distinct(
            String name, Class<?> type, Function<?, ?> input, boolean approximate) {
        Shapes.requireKey(type);
        return new Measure<>(name, new MeasureSpec.Distinct(type, Erased.function(input), approximate));
    }
}
