package dev.millrace.flink.internal.job;

import dev.millrace.api.internal.SourceSpec;
import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.agent.Clock;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.Kafka;
import dev.millrace.sink.CommitLog;
import dev.millrace.source.InputTopics;
import dev.millrace.source.ReadSettings;
import dev.millrace.source.Upstreams;
import java.util.List;
import java.util.Optional;

/** Finds a job's input topics, and the local chains that write them. */
public final class Inlets {
    private Inlets() {}

    /** @throws Refusal if one is missing, or is to come from a chain that has no commit log */
    public static InputTopics open(List<SourceSpec> sources, ReadSettings read, Kafka kafka, Cluster cluster) {
        Upstreams upstreams = new Upstreams(cluster, sources, chain -> upstream(chain, kafka, cluster), false);
        return new InputTopics(cluster, sources, read, upstreams);
    }

    /** Never empty. */
    public static Optional<CommitRecord> upstream(String chain, Kafka kafka, Cluster cluster) {
        return Optional.of(lastCommit(chain, kafka, cluster)
                .orElseThrow(() ->
                        new Refusal(("The upstream chain '%s' has no commit in '%s'. If it runs on the local engine,"
                                        + " start it first. If it runs on Flink it keeps no commit log, so put its layers in this job.")
                                .formatted(chain, CommitLog.topic(chain)))));
    }

    public static Optional<CommitRecord> lastCommit(String chain, Kafka kafka, Cluster cluster) {
        try (CommitLog log = new CommitLog(chain, kafka, cluster, Clock.SYSTEM)) {
            return log.peek();
        }
    }
}
