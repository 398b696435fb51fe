package dev.millrace.runtime.internal.monitor;

import dev.millrace.api.internal.IntervalJoin;
import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.ProcessSpec;
import dev.millrace.api.internal.Routing;
import dev.millrace.api.internal.Step;
import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.Booking;
import dev.millrace.protocol.DeadLetterReason;
import java.util.List;
import java.util.Map;

/**
 * Draws up ledgers from the sum of all tasks' accounts. What enters a step is what its feeders say they sent, so the
 * ledgers also check the shuffles between them.
 *
 * @param accounts by step id
 * @param carried the records that were waiting when the process began, by step id
 */
record Books(Outline outline, Map<Integer, Account> accounts, Map<Integer, Long> carried, int parallelism) {
    private static final Account UNUSED = new Account();

    Account account(Step step) {
        return accounts.getOrDefault(step.id(), UNUSED);
    }

    /** Whether they became dead letters or went to a flow of the user's. */
    long late(Step step) {
        return account(step).dead(DeadLetterReason.LATE) + account(step).emitted(Books::isLatePort);
    }

    Ledger ofStep(Step step) {
        Account own = account(step);
        long in = fromOutside(step);
        long made = own.get(Booking.MADE) + (makesResults(step) ? own.emitted(port -> !isLatePort(port)) : 0);
        for (Step.Input input : step.inputs()) {
            long sent = input.from().stream().mapToLong(this::sent).sum();
            in += sent;
            made += input.routing() instanceof Routing.Broadcast ? sent * (parallelism - 1) : 0;
        }
        return new Ledger(
                in,
                made,
                writes(step) ? own.get(Booking.WRITTEN) : own.emitted(port -> true),
                own.get(Booking.COMBINED),
                own.get(Booking.FILTERED),
                own.dead(),
                own.get(Booking.WAITING));
    }

    Ledger ofLayer(String layer, List<Step> steps) {
        Ledger sum = Ledger.EMPTY;
        for (Step step : steps) {
            Ledger own = ofStep(step);
            long entered = fromOutside(step)
                    + Outline.feeding(step).stream()
                            .filter(port -> !Outline.layerOf(outline.step(port)).equals(layer))
                            .mapToLong(this::sent)
                            .sum();
            sum = sum.plus(new Ledger(
                            entered, own.made(), 0, own.combined(), own.filtered(), own.dead(), own.waiting()))
                    .plus(outputs(layer, step));
        }
        return sum;
    }

    /** What leaves the layer is passed on, once. A flow with several readers is copied, and one with none is dropped. */
    private Ledger outputs(String layer, Step step) {
        if (writes(step)) {
            // Only another layer can read what a step writes.
            return new Ledger(0, 0, account(step).get(Booking.WRITTEN), 0, 0, 0, 0);
        }
        Ledger sum = Ledger.EMPTY;
        for (int port : account(step).ports()) {
            List<Plan.Edge> readers = outline.plan.consumers(new Step.Port(step.id(), port));
            long inside = readers.stream()
                    .filter(edge -> Outline.layerOf(edge.step()).equals(layer))
                    .count();
            long leaves = inside < readers.size() ? 1 : 0;
            long count = account(step).emitted(port);
            long copies = Math.max(0, inside + leaves - 1);
            sum = sum.plus(new Ledger(0, copies * count, leaves * count, 0, readers.isEmpty() ? count : 0, 0, 0));
        }
        return sum;
    }

    private long fromOutside(Step step) {
        return account(step).get(Booking.READ) + carried.getOrDefault(step.id(), 0L);
    }

    private long sent(Step.Port port) {
        return account(outline.step(port)).emitted(port.output());
    }

    private static boolean writes(Step step) {
        return step.operation() instanceof Operation.Write;
    }

    /** Whether its results are new records, and not the ones that came in. */
    private static boolean makesResults(Step step) {
        Operation operation = step.operation();
        return operation instanceof Operation.Windowing
                || operation instanceof IntervalJoin
                || operation instanceof ProcessSpec;
    }

    private static boolean isLatePort(int port) {
        return port <= Step.latePort(0);
    }
}
