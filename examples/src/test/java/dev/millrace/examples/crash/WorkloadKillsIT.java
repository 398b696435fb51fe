package dev.millrace.examples.crash;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The six workloads, killed with SIGKILL while input flows, against their models. */
@ExtendWith(Scenario.Resolver.class)
@Tag("long")
class WorkloadKillsIT {
    private static final ObjectMapper MAPPER = new ObjectMapper();
    private static final int RECORDS = 6_000;
    private static final int BURST = 100;

    /** The text of every dead letter in the first of the twenty runs. */
    private static final AtomicReference<List<String>> FIRST_LETTERS = new AtomicReference<>();

    static Stream<Arguments> workloadsAndBackends() {
        return Stream.of("clean", "tumble", "slide", "session", "join", "dedup")
                .flatMap(workload -> Stream.of("heap", "rocksdb").map(state -> Arguments.of(workload, state)));
    }

    static IntStream twentySeeds() {
        return IntStream.range(0, 20);
    }

    @ParameterizedTest(name = "{0} on {1}")
    @MethodSource("workloadsAndBackends")
    void outputIsExactAcrossKills(String workload, String state, Scenario scenario) throws IOException {
        run(workload, () -> state, new Random(workload.hashCode() + state.length()), scenario);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("twentySeeds")
    void fetchSizeParallelismAndKillPointsChangeNoRowAndNoDeadLetter(int seed, Scenario scenario) throws IOException {
        Random random = new Random(seed);

        run("session", () -> random.nextBoolean() ? "heap" : "rocksdb", random, scenario);

        List<String> letters = scenario.settled(scenario.deadLetters).stream()
                .map(letter ->
                        place(letter, scenario) + header(letter, "step") + header(letter, "error") + parse(letter))
                .sorted()
                .toList();
        FIRST_LETTERS.compareAndSet(null, letters);
        assertThat(letters).isNotEmpty().isEqualTo(FIRST_LETTERS.get());
    }

    private static void run(String workload, Supplier<String> state, Random random, Scenario scenario)
            throws IOException {
        WorkloadModel model = new WorkloadModel(workload, 1, RECORDS);
        scenario.broker.kafka.createTopic(scenario.in, WorkloadModel.PARTITIONS);
        scenario.broker.kafka.createTopic(right(scenario), WorkloadModel.PARTITIONS);
        Iterator<WorkloadModel.Input> inputs = model.inputs.iterator();
        for (int kills = 0; kills < 2; kills++) {
            Job job = start(workload, state.get(), "stopped", random, scenario).awaitRunning();
            send(inputs, 1000 + random.nextInt(1000), scenario);
            awaitProgress(scenario, job.resumptions().get(0));
            for (int bursts = 1 + random.nextInt(8); bursts > 0; bursts--) {
                send(inputs, BURST, scenario);
            }
            job.process().kill();
        }
        send(inputs, RECORDS, scenario);
        start(workload, state.get(), "end", random, scenario).assertExit(0);
        assertExact(model, scenario);
    }

    static void assertExact(WorkloadModel model, Scenario scenario) {
        WorkloadModel.Result expected = model.expected();
        assertThat(scenario.settled(scenario.out).stream()
                        .map(record -> WorkloadModel.row(new String(record.key(), UTF_8), parse(record)))
                        .sorted())
                .isNotEmpty()
                .isEqualTo(expected.rows().stream().sorted().toList());
        assertThat(scenario.settled(scenario.deadLetters))
                .allMatch(letter -> header(letter, "reason").equals("late"))
                .map(letter -> place(letter, scenario))
                .containsExactlyInAnyOrderElementsOf(expected.late());
    }

    /** Until this process has committed output, so that the next one has state to restore. */
    private static void awaitProgress(Scenario scenario, long resumedFrom) {
        Scenario.await(
                "the job has committed",
                () -> !scenario.committed(scenario.out).isEmpty()
                        && scenario.lastCommit().number() > resumedFrom);
    }

    private static Job start(String workload, String state, String until, Random random, Scenario scenario) {
        List<String> command = command("run", workload, scenario);
        command.addAll(List.of(
                "--bootstrap-servers=" + scenario.broker.kafka.bootstrapServers(),
                "--name=" + scenario.name,
                "--checkpoint-dir=" + scenario.store().getParent(),
                "--idle-timeout=1h",
                "--state=" + state,
                "--until=" + until,
                "--parallelism=" + (1 + random.nextInt(4)),
                "--checkpoint-interval=" + (10 + random.nextInt(50)) + "ms"));
        command.add("--kafka=max.poll.records=" + (1 << random.nextInt(12)));
        command.add("--kafka=max.partition.fetch.bytes=" + (1 << (8 + random.nextInt(12))));
        return scenario.launch(command);
    }

    /** With its parameters. The caller may add to it. */
    static List<String> command(String word, String workload, Scenario scenario) {
        List<String> command = new ArrayList<>(List.of(word, workload, "--param=out=" + scenario.out));
        command.addAll(
                workload.equals("join")
                        ? List.of("--param=left=" + scenario.in, "--param=right=" + right(scenario))
                        : List.of("--param=in=" + scenario.in));
        return command;
    }

    static void send(Iterator<WorkloadModel.Input> inputs, int count, Scenario scenario) throws IOException {
        List<java.util.concurrent.Future<?>> sent = new ArrayList<>();
        while (sent.size() < count && inputs.hasNext()) {
            WorkloadModel.Input input = inputs.next();
            String topic = input.right() ? right(scenario) : scenario.in;
            byte[] value = MAPPER.writeValueAsBytes(input.fields());
            sent.add(scenario.broker.producer.send(new ProducerRecord<>(topic, input.partition(), null, value)));
        }
        sent.forEach(Broker::get);
    }

    static String right(Scenario scenario) {
        return scenario.name + ".right";
    }

    private static String place(ConsumerRecord<byte[], byte[]> letter, Scenario scenario) {
        String topic = header(letter, "topic").substring(scenario.name.length() + 1);
        return "%s/%s@%s".formatted(topic, header(letter, "partition"), header(letter, "offset"));
    }

    private static String header(ConsumerRecord<byte[], byte[]> letter, String name) {
        return new String(letter.headers().lastHeader("millrace." + name).value(), UTF_8);
    }

    private static Map<String, Object> parse(ConsumerRecord<byte[], byte[]> record) {
        try {
            return MAPPER.readValue(record.value(), new TypeReference<TreeMap<String, Object>>() {});
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
