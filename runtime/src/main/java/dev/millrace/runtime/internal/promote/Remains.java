package dev.millrace.runtime.internal.promote;

import dev.millrace.api.internal.Graph;
import dev.millrace.api.internal.SourceSpec;
import dev.millrace.api.internal.TopicSpec;
import dev.millrace.operators.plan.Shadows;
import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.runtime.internal.replay.Replay;
import dev.millrace.sink.CommitLog;
import dev.millrace.sink.OutputTopics;
import dev.millrace.state.store.Marks;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the topics of a replay whose store is lost, from its last commit. */
final class Remains {
    private Remains() {}

    /**
     * Empty unless that commit names only shadows of the live chain's topics. A chain called {@code NAME.REPLAY}, with
     * its checkpoints elsewhere and its topics named alike, passes too: nothing in Kafka tells the two apart.
     *
     * @return the topics that are still the ones that it wrote, and last its commit log
     */
    static Optional<List<String>> topics(Replay replay, Graph graph, Cluster cluster) {
        if (new Marks(replay.environment().store()).committedChain().isPresent()) {
            return Optional.empty();
        }
        Optional<CommitRecord> own = replay.environment().peekCommit(replay.name(), cluster);
        Optional<CommitRecord> live = replay.environment().peekCommit(replay.liveName(), cluster);
        if (own.isEmpty() || live.isEmpty()) {
            return Optional.empty();
        }
        List<String> written =
                own.get().outputs().stream().map(CommitRecord.Output::topic).toList();
        if (!possibleTopics(replay, graph, live.get()).containsAll(written)) {
            return Optional.empty();
        }
        Map<String, Cluster.TopicInfo> now = cluster.describe(written);
        List<String> topics = new ArrayList<>();
        for (CommitRecord.Output output : own.get().outputs()) {
            Cluster.TopicInfo found = now.get(output.topic());
            if (found != null && found.id().equals(output.topicId())) {
                topics.add(output.topic());
            }
        }
        topics.add(CommitLog.topic(replay.name()));
        return Optional.of(topics);
    }

    private static Set<String> possibleTopics(Replay replay, Graph graph, CommitRecord live) {
        Set<String> outputs = new HashSet<>();
        graph.outputs().stream().map(TopicSpec::name).forEach(outputs::add);
        live.outputs().stream().map(CommitRecord.Output::topic).forEach(outputs::add);
        Set<String> possible = outputs.stream()
                .map(topic -> Shadows.topic(topic, replay.as()))
                .collect(Collectors.toCollection(HashSet::new));
        possible.add(OutputTopics.deadLetterTopic(replay.name()));
        possible.removeAll(outputs);
        graph.sources().stream().map(SourceSpec::topic).forEach(possible::remove);
        graph.openTopics().stream().map(TopicSpec::name).forEach(possible::remove);
        return possible;
    }
}
