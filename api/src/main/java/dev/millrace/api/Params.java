package dev.millrace.api;

import dev.millrace.api.internal.BadParameter;
import dev.millrace.api.internal.Checks;
import dev.millrace.api.internal.Durations;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The {@code --param} values from which a {@link Pipeline} builds its chain. Valid only while it does so.
 *
 * <p>A name is lower-case letters, digits and hyphens, so that an environment variable can spell it. Every method
 * throws {@link IllegalArgumentException}, naming the parameter, if its value is missing or unfit.
 */
public final class Params {
    private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9-]*");

    private final Map<String, String> given;
    private final Set<String> asked = new LinkedHashSet<>();

    Params(Map<String, String> given) {
        this.given = new TreeMap<>(given);
    }

    /** Required text, which may not be empty. */
    public String text(String name) {
        return find(name).filter(value -> !value.isEmpty()).orElseThrow(() -> missing(name));
    }

    /** Optional text. A value that is given but empty is returned as it is. */
    public String text(String name, String fallback) {
        return find(name).orElse(fallback);
    }

    /** The required name of a Kafka topic. */
    public String topic(String name) {
        return toTopic(name, text(name));
    }

    /** The optional name of a Kafka topic. */
    public String topic(String name, String fallback) {
        return find(name).map(value -> toTopic(name, value)).orElse(fallback);
    }

    /** A required duration: a whole number and {@code ms}, {@code s}, {@code m}, {@code h} or {@code d}. */
    public Duration duration(String name) {
        return toDuration(name, text(name));
    }

    /** An optional duration, written as for {@link #duration(String)}. */
    public Duration duration(String name, Duration fallback) {
        return find(name).map(value -> toDuration(name, value)).orElse(fallback);
    }

    void refuseUnasked() {
        for (String name : given.keySet()) {
            if (!asked.contains(name)) {
                throw new BadParameter("There is no parameter '%s'. This pipeline takes %s."
                        .formatted(name, asked.isEmpty() ? "none" : String.join(", ", asked)));
            }
        }
    }

    private Optional<String> find(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    "'%s' cannot name a parameter. Use lower-case ASCII letters, digits and '-'.".formatted(name));
        }
        asked.add(name);
        return Optional.ofNullable(given.get(name));
    }

    private BadParameter missing(String name) {
        for (String other : given.keySet()) {
            if (!NAME.matcher(other).matches()) {
                return new BadParameter(("There is no parameter '%s': a name is lower-case letters, digits and '-'."
                                + " The parameter '%s' is required. Add --param %s=VALUE.")
                        .formatted(other, name, name));
            }
        }
        // Listing the others shows up a misspelling of this one.
        String others = given.isEmpty() || given.containsKey(name)
                ? ""
                : " (given: %s)".formatted(String.join(", ", given.keySet()));
        return new BadParameter(
                "The parameter '%s' is required%s. Add --param %s=VALUE.".formatted(name, others, name));
    }

    private static String toTopic(String name, String value) {
        try {
            return Checks.topicName(value);
        } catch (IllegalArgumentException e) {
            throw new BadParameter("The parameter '%s' is wrong: %s".formatted(name, e.getMessage()));
        }
    }

    private static Duration toDuration(String name, String value) {
        return Durations.parse(value)
                .orElseThrow(() -> new BadParameter(
                        "The parameter '%s' is '%s', but must be %s.".formatted(name, value, Durations.FORM)));
    }
}
