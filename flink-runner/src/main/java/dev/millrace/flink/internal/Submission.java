package dev.millrace.flink.internal;

import dev.millrace.api.internal.Graph;
import dev.millrace.api.internal.SourceSpec;
import dev.millrace.flink.internal.job.Pipelines;
import dev.millrace.flink.internal.job.Request;
import dev.millrace.flink.internal.job.Run;
import dev.millrace.operators.RealKafka;
import dev.millrace.operators.cut.Withholding;
import dev.millrace.operators.plan.Plan;
import dev.millrace.options.Invocation;
import dev.millrace.options.OffsetList;
import dev.millrace.options.Option;
import dev.millrace.options.Value;
import dev.millrace.options.Values;
import dev.millrace.protocol.Cut;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Until;
import dev.millrace.protocol.client.ClientSettings;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.Kafka;
import dev.millrace.protocol.log.Partition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.RecoveryClaimMode;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.jobmanager.HighAvailabilityMode;
import org.apache.flink.streaming.api.environment.CheckpointConfig;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A job that has passed every check, and is ready for Flink. */
record Submission(StreamExecutionEnvironment environment, StreamGraph graph, Path run) {
    private static final Logger LOG = LoggerFactory.getLogger(Submission.class);
    private static final Pattern SETTING = Pattern.compile("([\\w.-]+)=(.*)", Pattern.DOTALL);

    /** Empty if the name has already run to the end that it is asked for. */
    static Optional<Submission> prepare(Pipelines pipelines, FlinkCommand command, Invocation invocation)
            throws InterruptedException {
        Limits.requireOptions(invocation, LOG::warn);
        Values values = invocation.values();
        List<Request.Given> options = new ArrayList<>();
        values.forEach((key, value) -> options.add(new Request.Given(key, value.text(), value.origin())));
        String replay =
                command == FlinkCommand.REPLAY ? invocation.get(FlinkCommand.AS).text() : null;
        Request request = new Request(pipelines, invocation.pipeline().name(), options, replay);
        Graph live = request.liveGraph();
        Plan plan = request.plan(live);
        String name = request.name(live);
        Limits.requireSteps(plan);
        Map<Partition, Long> offsets = replay == null ? Map.of() : offsets(invocation, plan);

        StreamExecutionEnvironment environment = FlinkSettings.environment(values, settings(invocation));
        Duration transactionTimeout = transactionTimeout(values, environment.getCheckpointConfig());
        Runs runs = new Runs(values.get(Option.CHECKPOINT_DIR), name);
        String savepoint = environment
                .getConfiguration()
                .getOptional(StateRecoveryOptions.SAVEPOINT_PATH)
                .map(Runs::savepointId)
                .orElse(null);
        boolean fromSavepoint = savepoint != null;
        Runs.Last last = runs.last();
        if (!fromSavepoint
                && last instanceof Runs.Last.Finished
                && request.read().until() == Until.END) {
            LOG.info("'{}' has already run to its end.", name);
            return Optional.empty();
        }
        if (runs.isUsed() && !mayBeRecovered(environment)) {
            requireEnded(name, runs, last, environment.getCheckpointInterval());
            if (savepoint != null) {
                requireUnspent(name, runs, savepoint);
            }
        }
        Path run = runs.next();
        Configuration storage = fromSavepoint ? new Configuration() : recovery(name, runs, last);
        environment.configure(storage.set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, run.toString())
                .set(PipelineOptions.NAME, name));

        ClientSettings clients = request.clients();
        Kafka kafka = new RealKafka(clients);
        try (Cluster cluster = kafka.cluster()) {
            Preflight preflight = new Preflight(request, live, plan, kafka, cluster);
            preflight.requireBroker(transactionTimeout);
            boolean resumes = fromSavepoint || !(last instanceof Runs.Last.Nothing);
            Cut cut = Cut.NONE;
            if (!resumes) {
                preflight.requireNew(runs.directory().getPath(), runs.isUsed());
                cut = preflight.cut(offsets);
                Withholding withholding = new Withholding(plan, cut);
                Limits.requireCut(plan, withholding);
                withholding.describe().forEach(line -> LOG.info("Input is left out, so this is withheld: {}.", line));
            }
            Preflight.Submitted found =
                    preflight.prepare(cut, new Run(run.toString(), resumes, savepoint, System.currentTimeMillis()));
            Topology.add(
                    environment,
                    found.blueprint(),
                    plan,
                    Outputs.sink(name, clients, found.topics(), transactionTimeout));
        }
        return Optional.of(new Submission(environment, environment.getStreamGraph(), run));
    }

    /** An application cluster with high availability calls main again beside the job that it has recovered, and ignores the result. */
    private static boolean mayBeRecovered(StreamExecutionEnvironment environment) {
        Configuration settings =
                Configuration.fromMap(environment.getConfiguration().toMap());
        return "embedded".equals(settings.get(DeploymentOptions.TARGET))
                && HighAvailabilityMode.isHighAvailabilityModeActivated(settings);
    }

    private static Configuration recovery(String name, Runs runs, Runs.Last last) {
        Configuration recovery = new Configuration();
        if (last instanceof Runs.Last.State state) {
            LOG.info("'{}' resumes from {}.", name, state.path().getPath());
            // Claimed, so that Flink deletes it once the new run has checkpoints of its own.
            recovery.set(StateRecoveryOptions.SAVEPOINT_PATH, state.path().toString())
                    .set(StateRecoveryOptions.RESTORE_MODE, RecoveryClaimMode.CLAIM);
        } else if (last instanceof Runs.Last.Finished) {
            throw new Refusal("'%s' was run with --until end, which closes its windows for good. Start a new name."
                    .formatted(name));
        } else if (last instanceof Runs.Last.Elsewhere) {
            throw new Refusal(
                    ("No checkpoint in %s goes with the last output of '%s'. If its last job was stopped with a savepoint,"
                                    + " or began from one, give that to Flink with -s.")
                            .formatted(runs.directory().getPath(), name));
        }
        return recovery;
    }

    /**
     * Flink has no fencing, and two jobs of one name would abort each other's transactions. An old checkpoint is no sign
     * that the job has ended, since another may just have resumed it.
     */
    private static void requireEnded(String name, Runs runs, Runs.Last last, long intervalMillis)
            throws InterruptedException {
        TimeUnit.MILLISECONDS.sleep(2 * intervalMillis);
        if (!runs.last().equals(last)) {
            throw new Refusal("A job named '%s' is still taking checkpoints. Stop or cancel it first.".formatted(name));
        }
    }

    /** A command that is repeated with its {@code -s} would write again all that the first job has committed. */
    private static void requireUnspent(String name, Runs runs, String savepoint) {
        runs.markOfSpent(savepoint).ifPresent(mark -> {
            throw new Refusal(
                    ("'%s' has committed output since it began from %s, and would write it again. Leave out -s, or give"
                                    + " the savepoint of its last stop. To repeat that output on purpose, delete %s.")
                            .formatted(name, savepoint, mark.getPath()));
        });
    }

    private static Duration transactionTimeout(Values values, CheckpointConfig checkpoints) {
        Duration timeout =
                values.find(Option.TRANSACTION_TIMEOUT).map(Value::timeout).orElse(FlinkSettings.TRANSACTION_TIMEOUT);
        if (checkpoints.getCheckpointInterval() <= 0 || checkpoints.getCheckpointInterval() >= timeout.toMillis()) {
            throw new Refusal(
                    "The checkpoint interval (%d ms) must be above 0 and below --transaction-timeout (%d ms), or no output would be committed."
                            .formatted(checkpoints.getCheckpointInterval(), timeout.toMillis()));
        }
        if (timeout.toMillis() <= checkpoints.getCheckpointInterval() + checkpoints.getCheckpointTimeout()) {
            LOG.warn(
                    "On Flink, a checkpoint or an outage that outlasts --transaction-timeout ({} ms) loses output, and a checkpoint may take {} ms.",
                    timeout.toMillis(),
                    checkpoints.getCheckpointTimeout());
        }
        return timeout;
    }

    private static Map<Partition, Long> offsets(Invocation invocation, Plan plan) {
        List<Value> given = invocation.all(FlinkCommand.FROM_OFFSETS);
        if (given.isEmpty()) {
            return Map.of();
        }
        if (invocation.values().find(Option.FROM).isPresent()) {
            throw new Refusal(
                    "A replay can start in only one place, but was given --from-offsets and --from. Keep one.");
        }
        return OffsetList.parse(
                FlinkCommand.FROM_OFFSETS.name(),
                given.stream().map(Value::text).collect(Collectors.joining(",")),
                plan.sources().stream().map(SourceSpec::topic).toList());
    }

    private static Map<String, String> settings(Invocation invocation) {
        Values settings = new Values();
        for (Value given : invocation.all(FlinkCommand.FLINK)) {
            Matcher setting = SETTING.matcher(given.text());
            if (!setting.matches()) {
                throw new Refusal("--flink takes NAME=VALUE, with no space around the '='.");
            }
            settings.put(setting.group(1), setting.group(2), "--flink " + setting.group(1));
        }
        return settings.under("");
    }
}
