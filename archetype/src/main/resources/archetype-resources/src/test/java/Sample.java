package ${package};

import dev.millrace.testbench.BrokerBench;
import dev.millrace.testbench.EmbeddedKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs the chain over the sample on an embedded broker. Given "broker", it leaves the running to the packaged jar. */
public final class Sample {
    private Sample() {}

    public static void main(String[] args) throws IOException {
        boolean brokerOnly = List.of(args).equals(List.of("broker"));
        if (args.length > 0 && !brokerOnly) {
            throw new IllegalArgumentException("The only argument is 'broker'.");
        }
        List<String> orders = Files.readAllLines(Path.of("sample", "orders.jsonl"));
        try (EmbeddedKafka kafka = EmbeddedKafka.start();
                BrokerBench bench = BrokerBench.of(Warehouse.chain(), kafka.bootstrapServers())) {
            orders.stream().filter(line -> !line.isBlank()).forEach(line -> bench.sendRaw(Warehouse.ORDERS, line));
            if (brokerOnly) {
                awaitJar(kafka.bootstrapServers());
            } else {
                bench.endInput();
            }
            print(Warehouse.DWD_SALE.name(), bench.read(Warehouse.DWD_SALE));
            print(Warehouse.DWS_SHOP_HOUR.name(), bench.latest(Warehouse.DWS_SHOP_HOUR));
            print("dead letters", bench.deadLetters());
        }
    }

    private static void awaitJar(String bootstrapServers) throws IOException {
        // Checkpoints belong to one broker, and this one is new.
        Path checkpoints = Files.createTempDirectory(Path.of("target"), "checkpoints-");
        System.out.println("A broker holds the sample. In another terminal, run:");
        System.out.printf(
                "  java -jar target/${artifactId}.jar run --bootstrap-servers %s --checkpoint-dir %s --until end%n",
                bootstrapServers, checkpoints);
        System.out.println("Then press Enter to see the output and stop the broker.");
        System.in.read();
    }

    private static void print(String title, List<?> values) {
        System.out.println(title);
        values.forEach(value -> System.out.println("  " + value));
    }
}
