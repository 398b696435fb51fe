package dev.millrace.operators.measure;

import dev.millrace.api.internal.MeasureSpec;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collections;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What an added measure shows for a window of which it has seen no record: zero, or null if it is not a number. */
final class Blanks {
    private static final Map<Class<?>, Object> ZEROS = Map.of(
            Byte.class,
            (byte) 0,
            Short.class,
            (short) 0,
            Integer.class,
            0,
            Long.class,
            0L,
            Float.class,
            0f,
            Double.class,
            0d,
            BigInteger.class,
            BigInteger.ZERO,
            BigDecimal.class,
            BigDecimal.ZERO,
            Boolean.class,
            false);

    private Blanks() {}

    static @Nullable Object of(MeasureSpec.Calculation calculation) {
        if (calculation instanceof MeasureSpec.OfLongs longs) {
            return zero(longs.statistic() == MeasureSpec.Statistic.AVERAGE ? Double.class : Long.class);
        } else if (calculation instanceof MeasureSpec.OfDoubles) {
            return 0d;
        } else if (calculation instanceof MeasureSpec.SumDecimal) {
            return BigDecimal.ZERO;
        } else if (calculation instanceof MeasureSpec.Pick pick) {
            return zero(pick.type());
        } else if (calculation instanceof MeasureSpec.Custom custom) {
            return zero(custom.resultType());
        } else if (calculation instanceof MeasureSpec.Quantiles quantiles) {
            return Collections.nCopies(quantiles.ranks().size(), 0d);
        }
        return 0L;
    }

    private static @Nullable Object zero(Class<?> type) {
        return ZEROS.get(MethodType.methodType(type).wrap().returnType());
    }
}
