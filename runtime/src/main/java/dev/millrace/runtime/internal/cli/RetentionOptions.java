package dev.millrace.runtime.internal.cli;

import dev.millrace.options.Option;
import dev.millrace.options.Value;
import dev.millrace.options.Values;
import dev.millrace.protocol.Refusal;
import dev.millrace.state.checkpoint.Retention;
import java.time.Duration;

/** Reads {@code --retain-every} and {@code --retain-for}. */
final class RetentionOptions {
    /** The list of retained checkpoints names all their files, and is written whole at each change. */
    private static final int MOST = 1000;

    private RetentionOptions() {}

    static Retention.Policy policy(Values values) {
        Value every = values.get(Option.RETAIN_EVERY);
        Value period = values.get(Option.RETAIN_FOR);
        Retention.Policy policy = new Retention.Policy(
                every.duration(), period.text().equalsIgnoreCase("none") ? Duration.ZERO : period.duration());
        long count = policy.period().dividedBy(policy.interval());
        if (count > MOST) {
            throw new Refusal("%s (%s) and %s (%s) would keep %d checkpoints, and the limit is %d. Change either."
                    .formatted(every.origin(), every.text(), period.origin(), period.text(), count, MOST));
        }
        return policy;
    }
}
