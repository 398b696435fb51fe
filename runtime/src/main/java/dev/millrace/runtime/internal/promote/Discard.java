package dev.millrace.runtime.internal.promote;

import dev.millrace.api.internal.Graph;
import dev.millrace.operators.plan.Shadows;
import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Retryable;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.Settings;
import dev.millrace.runtime.internal.commit.Claim;
import dev.millrace.runtime.internal.replay.Description;
import dev.millrace.runtime.internal.replay.Replay;
import dev.millrace.sink.CommitLog;
import dev.millrace.sink.OutputTopics;
import dev.millrace.state.store.Marks;
import dev.millrace.state.store.Store;
import dev.millrace.state.store.StoreErrors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Removes a replay: its topics, its consumer group and its store. It is safe to kill and repeat. */
public final class Discard {
    private static final Logger LOG = LoggerFactory.getLogger(Discard.class);

    /** @param abandoned whether a promotion was given up half-way */
    public record Removed(List<String> topics, boolean abandoned) {}

    private final Replay replay;
    private final Settings settings;
    private final Cluster cluster;
    private final Environment environment;

    /** @param settings the live chain's */
    public Discard(Replay replay, Settings settings, Cluster cluster) {
        this.replay = replay;
        this.settings = settings;
        this.cluster = cluster;
        environment = replay.environment();
    }

    /** @param abandon whether to give up a promotion of it that has begun to correct the live topics */
    public Removed run(boolean abandon) {
        boolean promoting = decidedLiveCommit().filter(this::isPromoting).isPresent();
        if (promoting && !abandon) {
            throw new Refusal(
                    ("Replay '%s' is being promoted, and the live topics already hold some of its rows. Repeat"
                                    + " 'promote' to finish that. If it cannot be finished, add --abandon-promotion.")
                            .formatted(replay.as()));
        }
        // The loss of the replay's store is one reason to give up.
        if (promoting && replay.description().isEmpty()) {
            return new Removed(List.of(), release());
        }
        Description description = replay.requireDescription();
        requireSameCluster(description);
        boolean abandoned = promoting && release();
        stop();
        // The commit log goes first, so that a replay which has lost a topic can neither resume nor be promoted.
        List<String> topics = new ArrayList<>(List.of(CommitLog.topic(replay.name())));
        description.topics().forEach(topic -> topics.add(Shadows.topic(topic, replay.as())));
        topics.add(OutputTopics.deadLetterTopic(replay.name()));
        topics.retainAll(cluster.describe(topics).keySet());
        topics.forEach(cluster::delete);
        deleteGroup();
        destroy(environment.store());
        return new Removed(topics, abandoned);
    }

    /**
     * As {@link #run(boolean)}, and also for a replay whose store is lost.
     *
     * @param storeLost the operator's word that the name was a replay's, which only its store could prove
     */
    public Removed run(Graph graph, boolean abandon, boolean storeLost) {
        Optional<List<String>> remains =
                replay.description().isPresent() ? Optional.empty() : Remains.topics(replay, graph, cluster);
        if (remains.isEmpty()) {
            return run(abandon);
        }
        boolean promoting = decidedLiveCommit().filter(this::isPromoting).isPresent();
        if (!storeLost && !promoting) {
            throw new Refusal(("Chain '%s' has no replay '%s' in %s, but '%s' has committed as one would. If that is a"
                            + " chain, or its checkpoints are elsewhere, check --as and --checkpoint-dir. If it is a replay"
                            + " whose checkpoints are lost, add --store-lost to delete: %s.")
                    .formatted(
                            replay.liveName(),
                            replay.as(),
                            environment.store().location(),
                            replay.name(),
                            String.join(", ", remains.get())));
        }
        boolean abandoned = promoting && run(abandon).abandoned();
        if (!storeLost) {
            return new Removed(List.of(), abandoned);
        }
        stop();
        deleteGroup();
        destroy(environment.store());
        // Here the commit log goes last, since nothing else lists the topics.
        remains.get().forEach(cluster::delete);
        return new Removed(remains.get(), abandoned);
    }

    private void deleteGroup() {
        try {
            cluster.deleteGroup(replay.name());
        } catch (Refusal | Retryable e) {
            LOG.warn("The consumer group '{}' is left to expire. {}", replay.name(), e.getMessage());
        }
    }

    /** A promotion's first corrections may be committed and not yet visible. Any later commit shows that they are not. */
    private Optional<CommitRecord> decidedLiveCommit() {
        try (CommitLog log = environment.commitLog(replay.liveName(), cluster)) {
            boolean open = log.hasOpenTransaction();
            Optional<CommitRecord> last = log.peek();
            if (open && last.isPresent() && !isPromoting(last.get()) && wasLastBeforePromotion(last.get())) {
                throw Retryable.failure(
                        ("A promotion of replay '%s' has a commit that the broker has yet to decide. Repeat the command"
                                        + " once --transaction-timeout has passed.")
                                .formatted(replay.as()),
                        null);
            }
            return last;
        }
    }

    private boolean wasLastBeforePromotion(CommitRecord last) {
        try {
            return Journal.read(environment.store())
                    .filter(journal -> journal.number() == last.number())
                    .isPresent();
        } catch (Refusal damaged) {
            // A damaged replay must be discardable, once the live chain's commit is decided.
            return true;
        }
    }

    /** On another cluster, topics of these names would be somebody else's, and the real ones would be orphaned. */
    private void requireSameCluster(Description description) {
        Optional<UUID> marked = new Marks(environment.store()).committedChain();
        Optional<UUID> own = peek(replay.name()).map(CommitRecord::chain);
        boolean foreign = own.isPresent()
                ? marked.isPresent() && !marked.equals(own)
                : description.liveChain().isPresent() && peek(replay.liveName()).isEmpty();
        if (foreign) {
            throw new Refusal(
                    "The replay in %s did not run on this cluster. Check --bootstrap-servers and --checkpoint-dir."
                            .formatted(environment.store().location()));
        }
    }

    /** Returns false if the promotion turns out to have been completed. */
    private boolean release() {
        Environment live = replay.liveEnvironment();
        OutputTopics own = OutputTopics.prepare(
                        cluster, replay.liveName(), List.of(), 1, live.kafka().requestLimitBytes())
                .orElseThrow(
                        () -> Retryable.failure("A topic of the chain had to be created. Repeat the command.", null));
        try (Fenced fenced = new Fenced(settings, live, cluster, own)) {
            if (!isPromoting(fenced.last)) {
                return false;
            }
            // First, or the chain's next commit would pass for the adoption.
            Journal.delete(environment.store());
            fenced.release();
            return true;
        }
    }

    /** A running instance would otherwise make the topics again. */
    private void stop() {
        new Claim(replay.name(), environment)
                .fence(settings.transactionTimeout(), environment.kafka().requestLimitBytes())
                .close();
    }

    /** The description goes last: without it, nothing shows that the rest is a replay's and may be deleted. */
    private static void destroy(Store store) {
        try {
            for (String child : store.children()) {
                store.child(child).destroy();
            }
            for (String file : store.list()) {
                if (!file.equals(Description.FILE)) {
                    store.delete(file);
                }
            }
            store.sync();
            store.destroy();
        } catch (IOException e) {
            throw StoreErrors.translate("delete", ".", store, e);
        }
    }

    private boolean isPromoting(CommitRecord live) {
        return live.promoting().equals(Optional.of(replay.as()));
    }

    private Optional<CommitRecord> peek(String name) {
        return environment.peekCommit(name, cluster);
    }
}
