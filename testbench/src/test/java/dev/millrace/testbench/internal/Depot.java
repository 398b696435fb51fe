package dev.millrace.testbench.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.Chain;
import dev.millrace.api.internal.Graph;
import dev.millrace.formats.Json;
import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.From;
import dev.millrace.protocol.Until;
import dev.millrace.protocol.agent.Threads;
import dev.millrace.protocol.log.OutputRecord;
import dev.millrace.protocol.log.Partition;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.Observer;
import dev.millrace.runtime.internal.Settings;
import dev.millrace.runtime.internal.Supervisor;
import dev.millrace.runtime.internal.kept.KeptCheckpoint;
import dev.millrace.runtime.internal.kept.KeptCheckpoints;
import dev.millrace.runtime.internal.kept.Savepoints;
import dev.millrace.source.ReadSettings;
import dev.millrace.state.backends.StateSettings;
import dev.millrace.state.checkpoint.Retention;
import dev.millrace.state.store.Store;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Consumer;

/** Several names in one checkpoint directory, on one in-memory Kafka and one seeded scheduler. */
final class Depot implements AutoCloseable {
    private static final Duration INTERVAL = Duration.ofMillis(1);
    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    /** About three checkpoints with changes, so that bases keep replacing the log. */
    private static final long LOG_BYTES = 150 << 10;

    final MemoryCluster cluster = new MemoryCluster();
    final Random random;
    final Scheduler scheduler;
    private final Store directory;
    private final Path work;
    private final List<Name> names = new ArrayList<>();
    private long commits;

    /** @param work for RocksDB */
    Depot(long seed, Path work) {
        this(seed, work, new MemoryStore().parent());
    }

    Depot(long seed, Path work, Store directory) {
        random = new Random(seed);
        scheduler = new Scheduler(random, Simulation.START.toEpochMilli());
        this.work = work;
        this.directory = directory;
    }

    final class Name implements Observer {
        final String name;
        final Environment environment;
        Chain chain;
        StateSettings.Backend backend;
        Retention.Policy retention = Retention.Policy.DEFAULT;
        ReadSettings read = reading(Until.STOPPED);
        private Supervisor supervisor;
        private Threads.Running running;

        private Name(String name, Chain chain, StateSettings.Backend backend) {
            this.name = name;
            this.chain = chain;
            this.backend = backend;
            environment = new Environment(
                    scheduler,
                    scheduler,
                    new MemoryKafka(cluster, scheduler, random),
                    directory.child(name),
                    () -> new UUID(random.nextLong(), random.nextLong()));
        }

        /** Crashes the running instance, if any, and starts one at a random parallelism. */
        Name start() {
            crash();
            if (backend == StateSettings.Backend.ROCKSDB) {
                Scratch.loadRocks();
            }
            supervisor = new Supervisor(Graph.of(chain), settings(), environment, this);
            running = scheduler.start(List.of(supervisor), failure -> {
                throw failure;
            });
            return this;
        }

        /** Starts it, and returns its status once nothing more happens. */
        String run() {
            start();
            settle();
            return status();
        }

        void crash() {
            if (running != null) {
                running.stop();
                running = null;
            }
        }

        /** As "KIND: message", or "running". */
        String status() {
            return supervisor
                    .outcome()
                    .map(ended -> ended.kind() + ": " + ended.message())
                    .orElse("running");
        }

        Settings settings() {
            var state = new StateSettings(backend, work.resolve(name), 1 << 20, 64 << 20, LOG_BYTES);
            return new Settings(
                    name, INTERVAL, TIMEOUT, 1 + random.nextInt(2), read, 3, TIMEOUT, state.retaining(retention));
        }

        Plan plan() {
            return new Plan(Graph.of(chain), name);
        }

        Store store() {
            return environment.store();
        }

        /** Its environment, with a hook that hears the name of each call to any store before it is made. */
        Environment watched(Consumer<String> before) {
            return new Environment(
                    scheduler, scheduler, environment.kafka(), watch(store(), before), environment.ids());
        }

        KeptCheckpoints kept() {
            return new KeptCheckpoints(name, environment, cluster);
        }

        Savepoints savepoints() {
            return new Savepoints(name, store());
        }

        KeptCheckpoint save(String label) {
            return savepoints().take(label, environment, cluster);
        }

        List<CommitRecord> commits() {
            return cluster.read(CommitRecord.log(name).topic()).stream()
                    .map(CommitRecord::read)
                    .toList();
        }

        CommitRecord lastCommit() {
            return commits().get(commits().size() - 1);
        }

        @Override
        public void committed(Progress progress) {
            commits++;
        }
    }

    /** Stands for the death of a process. */
    static final class Killed extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** Kills the action at its first call to a store, then at its second, until it ends. Returns how often. */
    static int killAtEveryStep(Name name, Consumer<Environment> action, Runnable afterKill) {
        for (int kills = 0; ; kills++) {
            int[] left = {kills};
            try {
                action.accept(name.watched(call -> {
                    if (left[0]-- <= 0) {
                        throw new Killed();
                    }
                }));
                return kills;
            } catch (Killed e) {
                afterKill.run();
            }
        }
    }

    static ReadSettings reading(Until until) {
        return new ReadSettings(new From.Earliest(), until, Duration.ofDays(36_500), false);
    }

    Name name(String name, Chain chain, StateSettings.Backend backend) {
        names.add(new Name(name, chain, backend));
        return names.get(names.size() - 1);
    }

    void append(String topic, int partition, Object value) {
        MemoryLog log = cluster.log(new Partition(topic, partition));
        var record = new OutputRecord(topic, partition, null, Json.write(value), List.of());
        log.reveal(log.reserve(record, scheduler.epochMillis()));
    }

    /** Runs for a while, with checkpoints always due. */
    void run(int rounds) {
        for (int round = 0; round < rounds; round++) {
            scheduler.round();
            scheduler.pass(INTERVAL);
        }
    }

    /** Runs until nothing has been committed for a while. */
    void settle() {
        int rounds = 0;
        for (int quiet = 0; quiet < 6; ) {
            long before = commits;
            while (scheduler.round()) {
                if (++rounds > 1_000_000) {
                    throw new AssertionError("The chains never come to rest");
                }
            }
            quiet = commits == before ? quiet + 1 : 0;
            scheduler.pass(Duration.ofMillis(25));
        }
    }

    List<String> values(String topic) {
        return cluster.read(topic).stream()
                .map(record -> new String(record.value(), UTF_8))
                .toList();
    }

    @Override
    public void close() {
        names.forEach(Name::crash);
    }

    private static Store watch(Store store, Consumer<String> before) {
        return (Store) Proxy.newProxyInstance(
                Store.class.getClassLoader(), new Class<?>[] {Store.class}, (proxy, method, arguments) -> {
                    if (method.getExceptionTypes().length > 0) {
                        before.accept(method.getName());
                    }
                    try {
                        Object result = method.invoke(store, arguments);
                        return result instanceof Store other ? watch(other, before) : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }
}
