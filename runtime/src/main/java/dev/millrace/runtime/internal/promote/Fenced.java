package dev.millrace.runtime.internal.promote;

import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.LogWriter;
import dev.millrace.protocol.log.OutputRecord;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.Settings;
import dev.millrace.runtime.internal.commit.Claim;
import dev.millrace.runtime.internal.commit.Recovery;
import dev.millrace.sink.CommitLog;
import dev.millrace.sink.OutputTopics;
import dev.millrace.sink.Transactions;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The live chain's own producer, in the hands of a promotion. Owned by one thread. */
final class Fenced implements AutoCloseable {
    final OutputTopics topics;

    /** The live chain's last commit, for certain. */
    final CommitRecord last;

    private final String name;
    private final Environment environment;
    private final Claim claim;
    private final LogWriter writer;
    private final Transactions transactions;

    /** Ends the running instance, as a newer one would. */
    Fenced(Settings settings, Environment environment, Cluster cluster, OutputTopics topics) {
        name = settings.name();
        this.environment = environment;
        this.topics = topics;
        claim = new Claim(name, environment);
        writer = claim.fence(settings.transactionTimeout(), topics.smallestBatchLimitBytes());
        CommitLog.Tail tail;
        try {
            tail = Recovery.checkedTail(name, topics, environment, cluster, found -> {
                if (found.isEmpty()) {
                    throw new Refusal("The topic '%s' has been emptied.".formatted(CommitLog.topic(name)));
                }
            });
        } catch (RuntimeException e) {
            writer.close();
            throw claim.explain(e);
        }
        last = tail.last().orElseThrow();
        transactions = new Transactions(writer, topics, tail, last.outputs(), environment.clock());
    }

    /** As {@link Claim#explain}. */
    RuntimeException explain(RuntimeException failure) {
        return claim.explain(failure);
    }

    void send(List<OutputRecord> records) {
        transactions.send(records);
    }

    /** As {@link Transactions#prepare()}. */
    boolean prepare() {
        return transactions.prepare();
    }

    /** Commits what was sent, with a record that keeps the chain from running. */
    void commitCorrections(String replay) {
        commit(last.number(), last.checkpoint(), transactions.outputs(Map.of()), Optional.of(replay));
    }

    /** Where the topics stand, with other watermarks where these are given. They may be lower than before. */
    List<CommitRecord.Output> outputs(Map<String, Long> watermarks) {
        return transactions.outputs(Map.of()).stream()
                .map(output -> new CommitRecord.Output(
                        output.topic(),
                        output.topicId(),
                        watermarks.getOrDefault(output.topic(), output.watermark()),
                        output.endOffsets()))
                .toList();
    }

    void adopt(Adoption adoption) {
        commit(last.number() + 1, adoption.checkpoint(), adoption.outputs(), Optional.empty());
    }

    /** Lets the chain run on from its own state, whatever has been corrected. */
    void release() {
        commit(last.number(), last.checkpoint(), last.outputs(), Optional.empty());
    }

    private void commit(long number, String checkpoint, List<CommitRecord.Output> outputs, Optional<String> promoting) {
        transactions.commit(new CommitRecord(
                last.chain(), number, checkpoint, environment.clock().epochMillis(), false, outputs, promoting));
    }

    @Override
    public void close() {
        writer.close();
    }
}
