package dev.millrace.runtime.internal.kept;

import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.state.store.Marks;
import java.util.Optional;

/** What {@code run --from-savepoint} does before an ordinary run. The flag may stay on the command line for good. */
public final class SavepointStart {
    private final SavepointName from;
    private final String name;
    private final Environment environment;

    /** @param environment with the store of {@code name} */
    public SavepointStart(SavepointName from, String name, Environment environment) {
        this.from = from;
        this.name = name;
        this.environment = environment;
    }

    /**
     * Makes the savepoint the name's {@link Seed}, and returns it. Empty if the name has started from it already.
     *
     * @throws Refusal if the name began anywhere else, since to resume would pass for going back
     */
    public Optional<KeptCheckpoint> prepare(Plan plan, Cluster cluster) {
        if (!isMarked() && !hasCommit(cluster)) {
            KeptCheckpoint savepoint = from.open(environment.store());
            Seed.plant(savepoint, environment, plan);
            return Optional.of(savepoint);
        }
        if (!Seed.find(environment.store()).map(Seed::source).equals(Optional.of(from.describe()))) {
            throw new Refusal(("'%s' has run before, and its store does not show that it began at savepoint %s. Leave"
                            + " out --from-savepoint to resume it, give a new --name, or take it back with"
                            + " reset --to-savepoint %s")
                    .formatted(name, from, from));
        }
        return Optional.empty();
    }

    /** Call after a refused run, so that a later one without the flag does not start from the savepoint after all. */
    public void abandon(Cluster cluster) {
        if (!isMarked() && !hasCommit(cluster)) {
            Seed.forget(environment.store());
        }
    }

    private boolean isMarked() {
        return new Marks(environment.store()).committedChain().isPresent();
    }

    private boolean hasCommit(Cluster cluster) {
        return environment.mayHaveCommitted(name, cluster);
    }
}
