package dev.millrace.runtime.internal.cli;

import dev.millrace.operators.plan.Plan;
import dev.millrace.options.Flag;
import dev.millrace.options.Invocation;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.Outcome;
import dev.millrace.runtime.internal.kept.SavepointName;
import dev.millrace.runtime.internal.kept.SavepointStart;
import java.util.Optional;

/** The flag of {@code run} that starts a new name from a savepoint. */
final class FromSavepoint {
    static final Flag FLAG = new Flag(
            "--from-savepoint",
            "NAME/LABEL",
            "Start a new name with the state and offsets of a savepoint. Later runs resume, with this flag or without.");

    private final SavepointStart start;
    private final Environment environment;

    private FromSavepoint(SavepointStart start, Environment environment) {
        this.start = start;
        this.environment = environment;
    }

    /** Empty unless the coming run is to start from a savepoint. */
    static Optional<FromSavepoint> prepare(Invocation invocation, Job job, Environment environment, Host host) {
        String name = job.settings().name();
        return invocation.find(FLAG).flatMap(value -> {
            SavepointName from = SavepointName.parse(value.text(), name);
            SavepointStart start = new SavepointStart(from, name, environment);
            try (Cluster cluster = environment.kafka().cluster()) {
                cluster.awaitReachable(job.settings().connectTimeout());
                return start.prepare(new Plan(job.graph(), name), cluster).map(savepoint -> {
                    host.err()
                            .printf(
                                    "%s: starting from savepoint %s. What '%s' has read since is read again.%n",
                                    name, from, from.chain());
                    return new FromSavepoint(start, environment);
                });
            }
        });
    }

    void ended(Outcome outcome) {
        if (outcome.kind() == Outcome.Kind.REFUSED) {
            try (Cluster cluster = environment.kafka().cluster()) {
                start.abandon(cluster);
            }
        }
    }
}
