package dev.millrace.options;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The options that take one value. Each is a flag, a key of the properties file and an environment variable. */
public enum Option {
    BOOTSTRAP_SERVERS("HOST:PORT", null, "Kafka brokers, separated by commas. Required."),
    CHECKPOINT_DIR(
            "DIR",
            null,
            "Checkpoints are kept in DIR/NAME, which must outlast the process. May be s3://BUCKET/PREFIX. Required."),
    S3_ENDPOINT("URL", null, "The S3-compatible server. Default: AWS."),
    S3_REGION("REGION", null, "The bucket's region. Default: AWS_REGION, or that of the AWS profile."),
    S3_PATH_STYLE("", "false", "Put the bucket in the URL's path and not in its host name."),
    NAME("NAME", null, "Identifies the chain. A later run of the same name resumes it. Default: as in Chain.of."),
    LAYERS("A,B", null, "Run only these layers. Needs --name. Default: all."),
    UPSTREAM(
            "CHAIN",
            null,
            "The --name of the chain that writes the topics which no layer here does. For several: TOPIC=CHAIN or"
                    + " LAYER=CHAIN, separated by commas."),
    FROM("START", "earliest", "Where the first run of a name starts: earliest, latest or an ISO 8601 time."),
    UNTIL(
            "END",
            "stopped",
            "caught-up: read what is there now and exit. end: the same, but close every window, and the name for"
                    + " good. stopped: run until a signal."),
    CHECKPOINT_INTERVAL("DURATION", "100ms", "How often output is committed."),
    TRANSACTION_TIMEOUT("DURATION", "60s", "When the broker aborts a transaction that was left open."),
    PARALLELISM("N", null, "Worker threads, from 1 to 128. Default: one for each core."),
    STATE("BACKEND", "heap", "Where state is held: heap or rocksdb."),
    STATE_MEMORY("SIZE", "512m", "The memory that all RocksDB state may use, on the heap and off it."),
    STATE_DIR(
            "DIR",
            null,
            "RocksDB works in DIR/NAME/work, which need not outlast the process. Default: the checkpoint directory."),
    RETAIN_EVERY("DURATION", "1h", "How often a checkpoint is kept for replays to start from."),
    RETAIN_FOR("DURATION", "72h", "How long such a checkpoint is kept, or none."),
    IDLE_TIMEOUT("DURATION", "1m", "How long a caught-up partition is quiet before it stops holding back the others."),
    ACCEPT_GAPS("", "false", "Go on even if retention has deleted input that was not yet read."),
    SKIP(
            Option.LIST,
            null,
            "Make dead letters of input that halts the chain: TOPIC:PARTITION=OFFSET, or =FIRST-LAST for several."),
    DROP_STATE(
            Option.LIST,
            null,
            "Drop stored state that no longer fits: LAYER/STEP, or LAYER/STEP:NAME for a measure, state or field."),
    RENAME_STATE(Option.LIST, null, "Hand stored state on: LAYER/OLD=LAYER/NEW, or LAYER/STEP:OLD=NEW."),
    DROP_INPUT(Option.LIST, null, "Forget the offsets of a topic that the chain no longer reads."),
    CHECKPOINT_TIMEOUT("DURATION", "5m", "How long a step or the store may take to answer before the attempt fails."),
    RESTART_POLICY("POLICY", "exponential", "After a failed attempt: exponential, fixed-delay, failure-rate or none."),
    MAX_RESTARTS(
            "N",
            "10",
            "Restarts in a row without a commit, or for failure-rate in its window, before giving up. Outages do not"
                    + " count."),
    RESTART_DELAY("DURATION", null, "The wait before a restart. Default: 100ms at first if exponential, otherwise 1s."),
    RESTART_MAX_DELAY("DURATION", null, "Where exponential stops doubling the wait. Default: 5s."),
    RESTART_WINDOW("DURATION", "5m", "The span in which failure-rate counts failures."),
    CONNECT_TIMEOUT("DURATION", "15s", "How long the first contact with a broker may take."),
    HTTP_PORT("PORT", null, "While running, serve the status page, /metrics and /health. 0 picks a free port."),
    HTTP_ADDRESS("ADDRESS", "127.0.0.1", "The address to serve on. 0.0.0.0 opens it to other machines."),
    CONFIG("FILE", null, "A properties file of options, less their hyphens: checkpoint-dir=/data.");

    /** The label of an option whose flag may be repeated, which is the same as separating its values by commas. */
    static final String LIST = "WHAT,...";

    /** Stands for the value in the help. Empty for a switch. */
    public final String label;

    final @Nullable String fallback;
    final String description;

    Option(String label, @Nullable String fallback, String description) {
        this.label = label;
        this.fallback = fallback;
        this.description = description;
    }

    static Optional<Option> withKey(String key) {
        return Arrays.stream(values())
                .filter(option -> option.key().equals(key))
                .findFirst();
    }

    /** How an option or a choice is written: {@code CAUGHT_UP} is {@code caught-up}. */
    public static String spell(String constant) {
        return constant.toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public String key() {
        return spell(name());
    }

    public String flag() {
        return "--" + key();
    }

    public boolean isSwitch() {
        return label.isEmpty();
    }
}
