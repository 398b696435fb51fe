package dev.millrace.operators.measure;

import dev.millrace.api.internal.MeasureSpec.Statistic;
import java.util.function.ToLongFunction;

/** A measure of numbers that lives in one or two cells of an array of longs, so that an update allocates nothing.
 *
 * @param floating whether the input is the bits of a double, as it may be for a sum or an average
 */
record CellFold(String name, Statistic statistic, boolean floating, ToLongFunction<Object> input, int at) {
    int width() {
        return statistic == Statistic.AVERAGE ? 2 : 1;
    }

    void clear(long[] cells) {
        cells[at] = switch (statistic) {
            case SUM, AVERAGE -> 0;
            case MIN -> Long.MAX_VALUE;
            case MAX -> Long.MIN_VALUE;
        };
    }

    /** Whether the cells are as {@link #clear} left them. */
    boolean isEmpty(long[] cells) {
        return switch (statistic) {
            case SUM -> cells[at] == 0;
            case AVERAGE -> cells[at + 1] == 0;
            case MIN -> cells[at] == Long.MAX_VALUE;
            case MAX -> cells[at] == Long.MIN_VALUE;
        };
    }

    /** Sets the cells to the measure of this one record. */
    void lift(Object value, long[] cells) {
        cells[at] = input.applyAsLong(value);
        if (statistic == Statistic.AVERAGE) {
            cells[at + 1] = 1;
        }
    }

    void merge(long[] into, long[] from) {
        into[at] = floating ? bits(sum(number(into[at]), number(from[at]))) : combine(into[at], from[at]);
        if (statistic == Statistic.AVERAGE) {
            into[at + 1] += from[at + 1];
        }
    }

    /** Subtracting doubles would drift, and a minimum cannot be taken back. */
    boolean canDeduct() {
        return !floating && (statistic == Statistic.SUM || statistic == Statistic.AVERAGE);
    }

    void deduct(long[] from, long[] part) {
        try {
            from[at] = Math.subtractExact(from[at], part[at]);
        } catch (ArithmeticException e) {
            throw overflow();
        }
        if (statistic == Statistic.AVERAGE) {
            from[at + 1] -= part[at + 1];
        }
    }

    Class<?> resultType() {
        return floating || statistic == Statistic.AVERAGE ? Double.class : Long.class;
    }

    Object finish(long[] cells) {
        if (statistic == Statistic.AVERAGE) {
            return (floating ? number(cells[at]) : (double) cells[at]) / cells[at + 1];
        }
        if (floating) {
            return number(cells[at]);
        }
        return cells[at];
    }

    static long bits(double number) {
        return Double.doubleToRawLongBits(number);
    }

    private static double number(long bits) {
        return Double.longBitsToDouble(bits);
    }

    private long combine(long a, long b) {
        try {
            return switch (statistic) {
                case SUM, AVERAGE -> Math.addExact(a, b);
                case MIN -> Math.min(a, b);
                case MAX -> Math.max(a, b);
            };
        } catch (ArithmeticException e) {
            throw overflow();
        }
    }

    private double sum(double a, double b) {
        double result = a + b;
        if (Double.isInfinite(result) && Double.isFinite(a) && Double.isFinite(b)) {
            throw overflow();
        }
        return result;
    }

    private ArithmeticException overflow() {
        return new ArithmeticException(
                "the sum in measure '%s' overflows a %s".formatted(name, floating ? "double" : "long"));
    }
}
