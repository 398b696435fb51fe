package dev.millrace.runtime.internal;

import dev.millrace.operators.RealKafka;
import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.agent.Clock;
import dev.millrace.protocol.agent.PlatformThreads;
import dev.millrace.protocol.agent.Threads;
import dev.millrace.protocol.client.ClientSettings;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.Kafka;
import dev.millrace.sink.CommitLog;
import dev.millrace.state.store.DirectoryStore;
import dev.millrace.state.store.Store;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;

/** Everything outside the engine. A test or a simulator passes its own. */
public record Environment(Clock clock, Threads threads, Kafka kafka, Store store, Supplier<UUID> ids) {
    public static Environment real(ClientSettings clients, Path storeDirectory) {
        return real(clients, new DirectoryStore(storeDirectory));
    }

    public static Environment real(ClientSettings clients, Store store) {
        return new Environment(
                Clock.SYSTEM, new PlatformThreads(Thread::new), new RealKafka(clients), store, UUID::randomUUID);
    }

    /** Of any chain. The caller closes it. */
    public CommitLog commitLog(String name, Cluster cluster) {
        return new CommitLog(name, kafka, cluster, clock);
    }

    /** Of any chain, without waiting for a transaction that is open. Empty if it has none. */
    public Optional<CommitRecord> peekCommit(String name, Cluster cluster) {
        try (CommitLog log = commitLog(name, cluster)) {
            return log.peek();
        }
    }

    /** Unlike {@link #peekCommit}, it counts a first commit whose markers the broker has yet to write. */
    public boolean mayHaveCommitted(String name, Cluster cluster) {
        try (CommitLog log = commitLog(name, cluster)) {
            return log.hasOpenTransaction() || log.peek().isPresent();
        }
    }
}
