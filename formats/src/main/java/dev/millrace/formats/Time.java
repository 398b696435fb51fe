package dev.millrace.formats;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares what {@link Json} and {@link Delimited} cannot tell from a time itself. It changes only what is read: ISO 8601 is
 * still accepted, and is what is written.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.FIELD, ElementType.METHOD, ElementType.PARAMETER})
public @interface Time {
    /** What a number counts since 1970. A later release may add constants. */
    enum Unit {
        /** The default, which declares nothing. */
        UNDECLARED,
        SECONDS,
        MILLIS,
        MICROS,
        NANOS
    }

    /** For an {@code Instant} that comes as a number, or as a string of digits. */
    Unit unit() default Unit.UNDECLARED;

    /** For an {@code Instant} that comes without an offset: a zone such as {@code Asia/Shanghai}. */
    String zone() default "";

    /** A pattern of {@link java.time.format.DateTimeFormatter}, such as {@code dd/MM/yyyy HH:mm}, with English names. */
    String pattern() default "";
}
