package dev.millrace.flink.internal;

import dev.millrace.options.Option;
import dev.millrace.options.Values;
import dev.millrace.protocol.Refusal;
import dev.millrace.state.codec.KeyGroups;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Flink's settings for a job. Millrace's options beat {@code --flink}, which beats the cluster's, which beat our defaults. */
final class FlinkSettings {
    static final ConfigOption<Integer> CACHE_ENTRIES =
            ConfigOptions.key("millrace.cache-entries").intType().defaultValue(16_384);

    /** The broker's default limit. An outage that outlasts the timeout loses output. */
    static final Duration TRANSACTION_TIMEOUT = Duration.ofMinutes(15);

    private enum Backend {
        HEAP,
        ROCKSDB
    }

    private static final Map<String, String> DEFAULTS = Map.of(
            "execution.checkpointing.interval", "5s",
            "execution.checkpointing.timeout", "5min",
            "execution.checkpointing.incremental", "true",
            "execution.checkpointing.externalized-checkpoint-retention", "RETAIN_ON_CANCELLATION",
            "state.backend.rocksdb.use-bloom-filter", "true",
            "pipeline.object-reuse", "true");

    /** Exact output, or the meaning of the stored state, depends on each of these. */
    private static final Map<String, String> FIXED = Map.of(
            "execution.runtime-mode", "STREAMING",
            "execution.checkpointing.mode", "EXACTLY_ONCE",
            "execution.checkpointing.checkpoints-after-tasks-finish", "true",
            "pipeline.max-parallelism", Integer.toString(KeyGroups.COUNT),
            "pipeline.generic-types", "false");

    private static final List<String> ADDRESSES = List.of(
            "rest.address",
            "rest.bind-address",
            "jobmanager.rpc.address",
            "jobmanager.bind-host",
            "taskmanager.host",
            "taskmanager.bind-host");

    private FlinkSettings() {}

    /** @param given as {@code --flink} */
    static StreamExecutionEnvironment environment(Values values, Map<String, String> given) {
        Map<String, String> settings = new HashMap<>(given);
        values.find(Option.PARALLELISM)
                .ifPresent(number ->
                        settings.put("parallelism.default", Integer.toString(number.number(1, KeyGroups.COUNT))));
        values.find(Option.CHECKPOINT_INTERVAL)
                .ifPresent(interval -> settings.put(
                        "execution.checkpointing.interval", interval.duration().toMillis() + "ms"));
        values.find(Option.CHECKPOINT_TIMEOUT)
                .ifPresent(timeout -> settings.put(
                        "execution.checkpointing.timeout", timeout.timeout().toMillis() + "ms"));
        values.find(Option.STATE)
                .ifPresent(state -> settings.put(
                        "state.backend.type", state.choice(Backend.class) == Backend.HEAP ? "hashmap" : "rocksdb"));
        values.find(Option.STATE_DIR)
                .ifPresent(directory -> settings.put(
                        "state.backend.rocksdb.localdir",
                        directory.path().toAbsolutePath().toString()));
        if (isEmbedded()) {
            ADDRESSES.forEach(address -> settings.putIfAbsent(address, "127.0.0.1"));
            settings.putIfAbsent(
                    "parallelism.default",
                    Integer.toString(Math.min(Runtime.getRuntime().availableProcessors(), KeyGroups.COUNT)));
        }
        try {
            var environment = StreamExecutionEnvironment.getExecutionEnvironment(Configuration.fromMap(settings));
            environment.configure(Configuration.fromMap(
                    additions(environment.getConfiguration().toMap())));
            if (environment.getParallelism() > KeyGroups.COUNT) {
                throw new Refusal("The parallelism is %d, and the limit is %d."
                        .formatted(environment.getParallelism(), KeyGroups.COUNT));
            }
            return environment;
        } catch (IllegalArgumentException e) {
            throw new Refusal("A Flink setting is wrong: " + e.getMessage(), e);
        }
    }

    /** Whether this process was started by itself, and not by Flink. */
    static boolean isEmbedded() {
        return StreamExecutionEnvironment.areExplicitEnvironmentsAllowed();
    }

    private static Map<String, String> additions(Map<String, String> present) {
        Map<String, String> additions = new HashMap<>(DEFAULTS);
        additions.keySet().removeAll(present.keySet());
        FIXED.forEach((key, needed) -> {
            if (!present.getOrDefault(key, needed).equalsIgnoreCase(needed)) {
                throw new Refusal(
                        "Flink's setting %s is %s, but a chain needs %s.".formatted(key, present.get(key), needed));
            }
        });
        additions.putAll(FIXED);
        return additions;
    }
}
