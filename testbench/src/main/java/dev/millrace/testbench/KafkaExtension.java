package dev.millrace.testbench;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Gives JUnit tests a real broker, which never creates a topic by itself. Put it in a field with {@code
 * RegisterExtension}: a static field gives the class one broker, and an instance field gives each test a new one.
 */
public final class KafkaExtension
        implements ExecutionCondition, BeforeAllCallback, BeforeEachCallback, AfterEachCallback, AfterAllCallback {
    private static final String IMAGE = "apache/kafka:4.2.2";

    /** Where brokers come from. */
    interface Provider {
        Running start();

        /** Why no broker can be started here. */
        default Optional<String> obstacle() {
            return Optional.empty();
        }
    }

    record Running(String bootstrapServers, Runnable stop) {}

    private final Provider provider;
    private @Nullable Running broker;

    /** The class or test that started the broker. Those nested in it get the same callbacks, and must leave it running. */
    private String owner = "";

    KafkaExtension(Provider provider) {
        this.provider = provider;
    }

    /** An {@link EmbeddedKafka}, in this JVM. */
    public static KafkaExtension embedded() {
        return new KafkaExtension(() -> {
            EmbeddedKafka kafka = EmbeddedKafka.start();
            return new Running(kafka.bootstrapServers(), kafka::close);
        });
    }

    /** As {@link #container(String)}, with the version of Kafka on which Millrace is tested. */
    public static KafkaExtension container() {
        return container(IMAGE);
    }

    /**
     * A broker in Docker. Where Testcontainers finds no Docker, the tests are skipped with that reason.
     *
     * @param image {@code apache/kafka} or an image that works like it
     * @throws IllegalStateException if {@code org.testcontainers:testcontainers-kafka} is not on the class path
     */
    public static KafkaExtension container(String image) {
        try {
            Class.forName("org.testcontainers.kafka.KafkaContainer", false, KafkaExtension.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(
                    "A broker in a container needs the test dependency org.testcontainers:testcontainers-kafka.", e);
        }
        return new KafkaExtension(new ContainerProvider(requireNonNull(image)));
    }

    /**
     * The running broker's address.
     *
     * @throws IllegalStateException outside the tests for which the extension is registered
     */
    public synchronized String bootstrapServers() {
        if (broker == null) {
            throw new IllegalStateException("The broker is not running. Annotate the field with @RegisterExtension, and"
                    + " use it in tests or, if it is static, in @BeforeAll.");
        }
        return broker.bootstrapServers();
    }

    /** Creates a topic and returns once every partition's leader is serving. */
    public void createTopic(String name, int partitions) {
        createTopic(name, partitions, Map.of());
    }

    /** Creates a topic with settings such as {@code cleanup.policy}, and returns once its leaders are serving. */
    public void createTopic(String name, int partitions, Map<String, String> settings) {
        records().createTopic(name, partitions, settings);
    }

    /** Writes and reads text on this broker. */
    public Records records() {
        return new Records(bootstrapServers());
    }

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        return provider.obstacle()
                .map(ConditionEvaluationResult::disabled)
                .orElseGet(() -> ConditionEvaluationResult.enabled("A broker can be started."));
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        start(context);
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        start(context);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        stop(context);
    }

    @Override
    public void afterAll(ExtensionContext context) {
        stop(context);
    }

    private synchronized void start(ExtensionContext context) {
        if (broker == null) {
            broker = provider.start();
            owner = context.getUniqueId();
        }
    }

    private synchronized void stop(ExtensionContext context) {
        Running running = broker;
        if (running != null && owner.equals(context.getUniqueId())) {
            broker = null;
            running.stop().run();
        }
    }
}
