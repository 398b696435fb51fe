package dev.millrace.operators.cut;

import dev.millrace.api.Row;
import dev.millrace.api.Window;
import dev.millrace.api.internal.Aggregate;
import dev.millrace.api.internal.Contents;
import dev.millrace.api.internal.Step;
import dev.millrace.api.internal.Withdrawal;
import dev.millrace.protocol.Receiver;
import java.util.List;

/** Holds back the results of one task of a step that a cut has made incomplete. Owned by that task. */
public final class Gate {
    private final Step step;
    private final List<Rule> rules;
    private final Withheld withheld;
    private final LateStarts lateStarts;
    private long sinceBarrier;

    Gate(Step step, List<Rule> rules, Withheld withheld, LateStarts lateStarts) {
        this.step = step;
        this.rules = rules;
        this.withheld = withheld;
        this.lateStarts = lateStarts;
    }

    /** Returns {@code next} itself if the port withholds and marks nothing. */
    public Receiver guard(int port, Receiver next) {
        Receiver out = port == 0 ? lateStarts.mark(step, next) : next;
        Rule rule = rules.stream().filter(one -> one.port() == port).findAny().orElse(null);
        // What the user's function makes of a window's contents does not say which window that was; see admits.
        if (rule == null || step.operation() instanceof Contents) {
            return out;
        }
        if (step.operation() instanceof Aggregate) {
            return (value, time, stamp, origin) -> {
                // An early row may have gone out before its session met an incomplete one.
                if (value instanceof Withdrawal || admits(((Row<?>) value).window())) {
                    out.accept(value, time, stamp, origin);
                }
            };
        }
        return (value, time, stamp, origin) -> {
            if (rule.incomplete().touches(time, time)) {
                sinceBarrier++;
            } else {
                out.accept(value, time, stamp, origin);
            }
        };
    }

    /** Whether a firing of this window may be emitted. Ask once for each firing, as a final one that may not is counted. */
    public boolean admits(Window window) {
        if (rules.isEmpty() || !rules.get(0).incomplete().touches(window.startMillis(), window.endMillis() - 1)) {
            return true;
        }
        if (window.isFinal()) {
            sinceBarrier++;
            if (rules.get(0).unforeseen()) {
                withheld.note(window.endMillis() - 1);
            }
        }
        return false;
    }

    /** Adds to the step's count only now, so that a checkpoint counts nothing that a recovery would withhold again. */
    public void onBarrier() {
        withheld.rows.addAndGet(sinceBarrier);
        sinceBarrier = 0;
    }
}
