package dev.millrace.flink.internal;

import static org.awaitility.Awaitility.await;

import dev.millrace.api.Chain;
import dev.millrace.api.Pipeline;
import dev.millrace.flink.internal.job.Halts;
import dev.millrace.flink.internal.job.Pipelines;
import dev.millrace.operators.RealKafka;
import dev.millrace.protocol.client.ClientSettings;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.InputRecord;
import dev.millrace.protocol.log.Kafka;
import dev.millrace.protocol.log.LogReader;
import dev.millrace.protocol.log.OutputRecord;
import dev.millrace.protocol.log.Partition;
import dev.millrace.protocol.log.Position;
import dev.millrace.sink.ProducerLogWriter;
import dev.millrace.testbench.EmbeddedKafka;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.minicluster.MiniClusterJobClient;
import org.apache.flink.util.FileUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** One job name on the shared broker, with Flink in this process. Closing it deletes every topic. */
final class Rig implements AutoCloseable {
    static final EmbeddedKafka BROKER = EmbeddedKafka.start();

    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final AtomicInteger NAMES = new AtomicInteger();

    /** The task managers are in this process, so a recipe can be a lookup. */
    private static final Map<UUID, Chain> CHAINS = new ConcurrentHashMap<>();

    private static final Map<String, Object> CLIENT =
            Map.of("bootstrap.servers", BROKER.bootstrapServers(), "retry.backoff.ms", 10);

    /** Starting one for each job would take most of the tests' time. */
    private static final MiniCluster FLINK = new MiniCluster(new MiniClusterConfiguration.Builder()
            .setConfiguration(
                    Configuration.fromMap(Map.of("rest.bind-address", "127.0.0.1", "rest.address", "127.0.0.1")))
            .setCommonBindAddress("127.0.0.1")
            .withRandomPorts()
            .setNumSlotsPerTaskManager(3)
            .build());

    static {
        get(() -> {
            FLINK.start();
            return FLINK;
        });
        Runtime.getRuntime().addShutdownHook(new Thread(BROKER::close));
    }

    final String name = "job" + NAMES.incrementAndGet();
    final Kafka kafka = new RealKafka(new ClientSettings(BROKER.bootstrapServers(), Map.of()));
    final Cluster cluster = kafka.cluster();
    final Admin admin = Admin.create(CLIENT);
    final Path directory = get(() -> Files.createTempDirectory("millrace-flink-"));

    private final KafkaProducer<byte[], byte[]> producer =
            new KafkaProducer<>(CLIENT, new ByteArraySerializer(), new ByteArraySerializer());
    private final List<Job> jobs = new ArrayList<>();

    final class Job {
        final JobClient client;
        private final CompletableFuture<?> result;

        private Job(JobClient client) {
            this.client = client;
            result = client.getJobExecutionResult();
        }

        /** Until a checkpoint holds all that the topics have now. */
        void awaitRead(List<String> topics) {
            Map<Partition, Long> ends = ends(topics, Cluster.Bound.HIGH_WATERMARK);
            until(() -> cluster.groupOffsets(name).entrySet().containsAll(ends.entrySet()));
        }

        void until(Callable<Boolean> condition) {
            await().atMost(PATIENCE).pollInterval(Duration.ofMillis(20)).until(() -> {
                if (result.isDone()) {
                    throw new AssertionError("The job has ended with " + result.get());
                }
                return condition.call();
            });
        }

        void cancel() {
            if (!result.isDone()) {
                var unused = client.cancel();
                get(() -> result.handle((done, cancelled) -> true).get(PATIENCE.toSeconds(), TimeUnit.SECONDS));
            }
        }

        void awaitEnd() {
            get(() -> result.get(PATIENCE.toSeconds(), TimeUnit.SECONDS));
        }

        /** The message of a halt. */
        String awaitHalt() {
            Throwable failure =
                    get(() -> result.handle((done, thrown) -> thrown).get(PATIENCE.toSeconds(), TimeUnit.SECONDS));
            return Halts.causeOf(failure)
                    .orElseThrow(() -> new AssertionError(failure))
                    .getMessage();
        }
    }

    static <T> T get(Callable<T> call) {
        try {
            return call.call();
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    void create(String topic, int partitions) {
        BROKER.createTopic(topic, partitions);
    }

    void widen(String topic, int partitions) {
        get(() -> admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(partitions)))
                .all()
                .get());
        await().until(() -> cluster.describe(List.of(topic)).get(topic).partitionCount() == partitions);
    }

    void send(List<OutputRecord> records) {
        records.stream()
                .map(record -> producer.send(ProducerLogWriter.toKafka(record)))
                .toList()
                .forEach(sent -> get(sent::get));
    }

    Job start(Chain chain, String... options) {
        return start(chain, List.of(), options);
    }

    Job start(Chain chain, List<String> options, String... more) {
        return start(prepare(
                        chain,
                        "run",
                        Stream.concat(options.stream(), Stream.of(more)).toArray(String[]::new))
                .orElseThrow());
    }

    Job start(Submission submission) {
        JobID id = FLINK.submitJob(submission.graph()).join().getJobID();
        Job job = new Job(new MiniClusterJobClient(
                id, FLINK, Rig.class.getClassLoader(), MiniClusterJobClient.JobFinalizationBehavior.NOTHING));
        jobs.add(job);
        return job;
    }

    /** @param options each as FLAG=VALUE, in place of any default */
    Optional<Submission> prepare(Chain chain, String command, String... options) {
        UUID id = UUID.randomUUID();
        CHAINS.put(id, chain);
        List<String> args = new ArrayList<>(List.of(command));
        args.addAll(List.of(options));
        Stream.of(
                        "--bootstrap-servers=" + BROKER.bootstrapServers(),
                        "--name=" + name,
                        "--checkpoint-dir=" + directory,
                        "--checkpoint-interval=100ms",
                        "--parallelism=2",
                        "--idle-timeout=1d",
                        // A failure must not hide behind a restart.
                        "--flink=restart-strategy.type=none")
                .filter(usual -> Stream.of(options)
                        .noneMatch(given -> given.startsWith(usual.substring(0, usual.lastIndexOf('=') + 1))))
                .forEach(args::add);
        Pipelines pipelines = () -> List.of(Pipeline.of("test", "", params -> CHAINS.get(id)));
        return get(() -> Launcher.prepare(pipelines, false, args.toArray(String[]::new)));
    }

    /** What is committed, once no transaction is open. */
    List<InputRecord> read(String topic) {
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(10))
                .until(() -> ends(List.of(topic), Cluster.Bound.LAST_STABLE)
                        .equals(ends(List.of(topic), Cluster.Bound.HIGH_WATERMARK)));
        List<InputRecord> records = new ArrayList<>();
        Map<Partition, Long> left = new HashMap<>(ends(List.of(topic), Cluster.Bound.LAST_STABLE));
        left.values().removeIf(end -> end == 0);
        try (LogReader reader = kafka.reader(1)) {
            left.keySet().forEach(partition -> reader.seek(partition, Position.at(0)));
            while (!left.isEmpty()) {
                for (LogReader.Fetched fetched : reader.poll(Duration.ofMillis(100))) {
                    records.addAll(fetched.records());
                    left.computeIfPresent(
                            fetched.partition(),
                            (partition, end) -> fetched.next().offset() >= end ? null : end);
                }
            }
        }
        return records;
    }

    private Map<Partition, Long> ends(List<String> topics, Cluster.Bound bound) {
        return cluster.offsets(
                cluster.describe(topics).values().stream()
                        .flatMap(topic -> topic.partitions().stream())
                        .toList(),
                bound);
    }

    @Override
    public void close() {
        jobs.forEach(Job::cancel);
        producer.close();
        get(() -> admin.deleteTopics(admin.listTopics().names().get()).all().get());
        await().pollInterval(Duration.ofMillis(10))
                .until(() -> admin.listTopics().names().get().isEmpty());
        admin.close();
        cluster.close();
        FileUtils.deleteDirectoryQuietly(directory.toFile());
    }
}
