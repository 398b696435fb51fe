package dev.millrace.runtime.internal.cli;

import dev.millrace.options.Option;
import dev.millrace.options.Value;
import dev.millrace.options.Values;
import dev.millrace.protocol.Refusal;
import dev.millrace.runtime.internal.Restarts;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** Reads the restart policy. An option that the chosen policy would ignore is refused. */
final class RestartOptions {
    private enum Policy {
        EXPONENTIAL(Option.MAX_RESTARTS, Option.RESTART_DELAY, Option.RESTART_MAX_DELAY),
        FIXED_DELAY(Option.MAX_RESTARTS, Option.RESTART_DELAY),
        FAILURE_RATE(Option.MAX_RESTARTS, Option.RESTART_DELAY, Option.RESTART_WINDOW),
        NONE;

        @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
        private final List<Option> options;

        Policy(Option... options) {
            this.options = List.of(options);
        }
    }

    private static final Duration STEADY_DELAY = Duration.ofSeconds(1);

    private RestartOptions() {}

    static Restarts read(Values values) {
        Value chosen = values.get(Option.RESTART_POLICY);
        Policy policy = chosen.choice(Policy.class);
        for (Policy other : Policy.values()) {
            other.options.stream()
                    .filter(option -> !policy.options.contains(option))
                    .flatMap(option -> values.find(option).stream())
                    .findAny()
                    .ifPresent(idle -> {
                        throw new Refusal("%s has no meaning when %s is %s. Leave it out, or choose another policy."
                                .formatted(idle.origin(), chosen.origin(), chosen.text()));
                    });
        }
        int limit = values.get(Option.MAX_RESTARTS).number(0, Integer.MAX_VALUE);
        Duration delay = values.find(Option.RESTART_DELAY)
                .map(Value::timeout)
                .orElse(policy == Policy.EXPONENTIAL ? Restarts.Exponential.FIRST_DELAY : STEADY_DELAY);
        return switch (policy) {
            case EXPONENTIAL -> new Restarts.Exponential(limit, delay, longestDelay(values, delay));
            case FIXED_DELAY -> new Restarts.FixedDelay(limit, delay);
            case FAILURE_RATE -> new Restarts.FailureRate(limit, window(values, limit, delay), delay);
            case NONE -> new Restarts.None();
        };
    }

    private static Duration longestDelay(Values values, Duration first) {
        Value given = values.find(Option.RESTART_MAX_DELAY).orElse(null);
        if (given == null) {
            return Collections.max(List.of(first, Restarts.Exponential.LONGEST_DELAY));
        }
        if (given.timeout().compareTo(first) < 0) {
            throw new Refusal("%s (%s) must be at least --restart-delay (%d ms)."
                    .formatted(given.origin(), given.text(), first.toMillis()));
        }
        return given.timeout();
    }

    private static Duration window(Values values, int limit, Duration delay) {
        Value window = values.get(Option.RESTART_WINDOW);
        if (delay.multipliedBy(limit).compareTo(window.timeout()) >= 0) {
            throw new Refusal(("%s (%s) must be longer than --max-restarts (%d) times --restart-delay (%d ms), or the"
                            + " limit could never be reached.")
                    .formatted(window.origin(), window.text(), limit, delay.toMillis()));
        }
        return window.timeout();
    }
}
