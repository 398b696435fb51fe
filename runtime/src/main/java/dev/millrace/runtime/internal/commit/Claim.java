package dev.millrace.runtime.internal.commit;

import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Retryable;
import dev.millrace.protocol.log.LogWriter;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.state.store.Marks;
import java.time.Duration;
import java.util.UUID;

/** One process's hold on a chain's name, which the next to claim it ends. It is the only way to the chain's producer. */
public final class Claim {
    private final String name;
    private final Environment environment;
    private final Marks marks;
    private final UUID token;

    /** Writes the store's {@code owner}, so that whoever held the name exits instead of retrying. */
    public Claim(String name, Environment environment) {
        this.name = name;
        this.environment = environment;
        marks = new Marks(environment.store());
        token = environment.ids().get();
        marks.claim(token);
    }

    public static String transactionalId(String name) {
        return "millrace." + name;
    }

    /**
     * Returns a new producer that has shut out all earlier ones and ended their transaction. The caller closes it.
     *
     * @throws Refusal if another process has claimed the name since
     */
    public LogWriter fence(Duration transactionTimeout, int batchLimitBytes) {
        LogWriter writer = environment.kafka().writer(transactionalId(name), transactionTimeout, batchLimitBytes);
        try {
            writer.fence();
            // A process that was replaced just before its fence must write nothing: its successor, if still
            // recovering, would take an open transaction or a deleted checkpoint for damage, and refuse.
            require();
            return writer;
        } catch (RuntimeException e) {
            writer.close();
            throw e;
        }
    }

    /** @throws Refusal if another process has claimed the name since */
    public void require() {
        if (!marks.isOwner(token)) {
            throw lost();
        }
    }

    /**
     * The error to report in place of this one. To a process that has been replaced, its successor's work looks like
     * damage: an open transaction, a deleted checkpoint, commits beyond the last. Advice on repairing that would do harm.
     */
    public RuntimeException explain(RuntimeException failure) {
        try {
            return marks.isOwner(token) ? failure : lost();
        } catch (Refusal | Retryable unknown) {
            // Nobody is fenced again before the store has answered.
            return failure;
        }
    }

    private Refusal lost() {
        if (!marks.hasOwner()) {
            return new Refusal(
                    "The checkpoint store %s was removed, by hand or by a 'discard' that has taken over. '%s' ends."
                            .formatted(environment.store().location(), name));
        }
        // The owner's mark does not say which command wrote it.
        return new Refusal("A newer instance has taken over '%s', or a command such as 'promote' has. This one ends."
                .formatted(name));
    }
}
