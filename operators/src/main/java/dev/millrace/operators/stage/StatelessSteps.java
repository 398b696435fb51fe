package dev.millrace.operators.stage;

import static java.util.Objects.requireNonNull;

import dev.millrace.protocol.Booking;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.Receiver;
import dev.millrace.protocol.StepContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** The steps that are plain calls. Each guards only its own function, so a failure is blamed on the right step. */
final class StatelessSteps {
    private StatelessSteps() {}

    static Receiver map(Function<Object, Object> function, StepContext step, Receiver next) {
        return (value, time, stamp, origin) -> {
            Object result;
            try {
                result = requireNonNull(
                        function.apply(value), "The function returned null. Use filter to drop a record.");
            } catch (Exception e) {
                step.rejectOrHalt(e, value, origin);
                return;
            }
            next.accept(result, time, stamp, origin);
        };
    }

    static Receiver flatMap(Function<Object, Iterable<?>> function, StepContext step, Receiver next) {
        return (value, time, stamp, origin) -> {
            List<Object> results = new ArrayList<>();
            try {
                for (Object result : requireNonNull(function.apply(value), "The function returned null.")) {
                    results.add(requireNonNull(result, "The function returned a null element."));
                }
            } catch (Exception e) {
                step.rejectOrHalt(e, value, origin);
                return;
            }
            if (results.isEmpty()) {
                step.book(Booking.FILTERED, 1);
            } else {
                step.book(Booking.MADE, results.size() - 1);
            }
            for (int i = 0; i < results.size(); i++) {
                next.accept(results.get(i), time, stamp, Origin.part(origin, i, results.size()));
            }
        };
    }

    static Receiver filter(Predicate<Object> predicate, StepContext step, Receiver next) {
        return (value, time, stamp, origin) -> {
            try {
                if (!predicate.test(value)) {
                    step.book(Booking.FILTERED, 1);
                    return;
                }
            } catch (Exception e) {
                step.rejectOrHalt(e, value, origin);
                return;
            }
            next.accept(value, time, stamp, origin);
        };
    }

    static Receiver fanOut(List<Receiver> receivers) {
        if (receivers.size() == 1) {
            return receivers.get(0);
        }
        Receiver[] all = receivers.toArray(Receiver[]::new);
        return (value, time, stamp, origin) -> {
            for (Receiver receiver : all) {
                receiver.accept(value, time, stamp, origin);
            }
        };
    }
}
