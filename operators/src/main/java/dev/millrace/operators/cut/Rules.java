package dev.millrace.operators.cut;

import dev.millrace.api.internal.Aggregate;
import dev.millrace.api.internal.Contents;
import dev.millrace.api.internal.Deduplicate;
import dev.millrace.api.internal.DropRedeliveries;
import dev.millrace.api.internal.IntervalJoin;
import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.ProcessSpec;
import dev.millrace.api.internal.Step;
import dev.millrace.api.internal.WindowSpec;
import dev.millrace.operators.plan.Plan;
import dev.millrace.operators.window.Reach;
import dev.millrace.protocol.Cut;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Follows a cut's {@link Doubt} from the sources through every step, and finds what each must withhold. A withheld row is
 * itself a missing record to the steps after it. A port that the cut does not reach has no entry.
 */
final class Rules {
    /** By step, upstream first. */
    final Map<String, List<Rule>> byStep = new LinkedHashMap<>();

    /** The steps that remember records, where what they lack cannot be told from their results. */
    final List<String> unjudged = new ArrayList<>();

    /** By output topic. */
    final Map<String, Doubt> written = new HashMap<>();

    private final Plan plan;
    private final boolean strict;
    private final Function<String, Withheld> withheld;
    private final Map<Step.Port, Doubt> doubts = new HashMap<>();

    Rules(Plan plan, Cut cut, Function<String, Withheld> withheld) {
        this.plan = plan;
        this.withheld = withheld;
        strict = cut.strict();
        Map<String, Long> horizons = cut.horizons();
        for (Step step : plan.steps()) {
            if (step.operation() instanceof Operation.Read read) {
                Optional.ofNullable(horizons.get(read.source().topic()))
                        .ifPresent(horizon -> set(step, 0, Doubt.upTo(horizon)));
            } else {
                any(IntStream.range(0, step.inputs().size()).mapToObj(input -> into(step, input)))
                        .ifPresent(doubt -> follow(step, doubt));
            }
        }
    }

    private void follow(Step step, Doubt in) {
        plan.usedPorts(step).forEach(port -> set(step, port, in));
        Operation operation = step.operation();
        if (operation instanceof Operation.Write write) {
            written.merge(write.topic().name(), in, Doubt::or);
        } else if (operation instanceof Aggregate aggregate) {
            windows(step, aggregate.windows(), in);
        } else if (operation instanceof Contents contents) {
            windows(step, contents.windows(), in);
        } else if (operation instanceof IntervalJoin join) {
            join(step, join.minMillis(), join.maxMillis());
        } else if (operation instanceof Deduplicate
                || operation instanceof DropRedeliveries
                || operation instanceof ProcessSpec) {
            unjudged.add(step.label());
            if (operation instanceof Deduplicate.Earliest distinct) {
                set(step, 0, in.around(-distinct.withinMillis(), 0));
            }
        }
    }

    private void windows(Step step, WindowSpec windows, Doubt in) {
        WindowSpec.Assignment assignment = windows.assignment();
        if (!windows.followsEventTime()) {
            if (strict && assignment instanceof WindowSpec.Global && !windows.firesFacts()) {
                withhold(step, Doubt.EVERYWHERE, Doubt.EVERYWHERE, false);
            } else {
                unjudged.add(step.label());
            }
        } else if (assignment instanceof WindowSpec.Tumbling tumbling) {
            withhold(step, in, rows(Reach.of(tumbling), in), false);
        } else if (assignment instanceof WindowSpec.Sliding sliding) {
            withhold(step, in, rows(Reach.of(sliding), in), false);
        } else if (assignment instanceof WindowSpec.Sessions sessions) {
            long gap = sessions.gapMillis();
            // A session whose last record is missing is never seen to end where it should.
            withhold(step, in.around(-gap, 1), in.around(1 - gap, 1 - gap), true);
        } else if (!strict) {
            withhold(step, in, in, true);
        } else {
            // Only the user's function, given the missing records, could say how far their windows reach.
            withhold(step, windows.merges() ? Doubt.EVERYWHERE : in, Doubt.EVERYWHERE, false);
        }
    }

    /** A row's time is its window's last millisecond. */
    private static Doubt rows(Reach reach, Doubt in) {
        return (from, to) -> reach.firstEnd().applyAsLong(from) - 1 <= to
                && in.touches(
                        reach.firstStart().applyAsLong(from), reach.lastEnd().applyAsLong(to + 1) - 1);
    }

    private void withhold(Step step, Doubt incomplete, Doubt out, boolean unforeseen) {
        add(step, new Rule(0, Rule.Subject.WINDOWS, incomplete, unforeseen));
        set(step, 0, unforeseen ? out.or(withheld.apply(step.label())) : out);
    }

    /** A pair that is found is always right, so none is withheld. It has the later of its two times. */
    private void join(Step step, long min, long max) {
        Optional<Doubt> left = into(step, 0);
        Optional<Doubt> right = into(step, 1);
        any(Stream.of(
                        left.map(doubt -> doubt.around(-Math.max(max, 0), -Math.max(min, 0))),
                        right.map(doubt -> doubt.around(-Math.max(-min, 0), -Math.max(-max, 0)))))
                .ifPresent(doubt -> set(step, IntervalJoin.MATCHED, doubt));
        unmatched(step, IntervalJoin.UNMATCHED_LEFT, left, right, min, max);
        unmatched(step, IntervalJoin.UNMATCHED_RIGHT, right, left, -max, -min);
    }

    /** A record's partners are from {@code min} to {@code max} after it, and its unmatched row has its deadline's time. */
    private void unmatched(Step step, int port, Optional<Doubt> own, Optional<Doubt> other, long min, long max) {
        if (!plan.usedPorts(step).contains(port)) {
            return;
        }
        long wait = Math.max(max, 0);
        Optional<Doubt> partners = other.map(doubt -> doubt.around(min - wait, max - wait));
        Rule.Subject subject =
                port == IntervalJoin.UNMATCHED_LEFT ? Rule.Subject.UNMATCHED_LEFT : Rule.Subject.UNMATCHED_RIGHT;
        partners.ifPresent(doubt -> add(step, new Rule(port, subject, doubt, false)));
        any(Stream.of(own.map(doubt -> doubt.around(-wait, -wait)), partners))
                .ifPresent(doubt -> set(step, port, doubt));
    }

    private Optional<Doubt> into(Step step, int input) {
        return step.inputs().get(input).from().stream()
                .map(doubts::get)
                .filter(Objects::nonNull)
                .reduce(Doubt::or);
    }

    private static Optional<Doubt> any(Stream<Optional<Doubt>> some) {
        return some.flatMap(Optional::stream).reduce(Doubt::or);
    }

    private void set(Step step, int port, Doubt doubt) {
        doubts.put(new Step.Port(step.id(), port), doubt);
    }

    private void add(Step step, Rule rule) {
        byStep.computeIfAbsent(step.label(), none -> new ArrayList<>()).add(rule);
    }
}
