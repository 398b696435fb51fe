package dev.millrace.runtime.internal.inspect.status;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.Graph;
import dev.millrace.api.internal.SourceSpec;
import dev.millrace.protocol.EventTime;
import dev.millrace.runtime.internal.inspect.status.ChainStatus.Hold;
import dev.millrace.runtime.internal.print.Plain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the partition for which each step waits, and says why it does not move.
 *
 * <p>A checkpoint does not say which partitions were idle. But a step can only have passed a partition's watermark if
 * that partition no longer counted, so the holder is the lowest of those that no step has passed.
 */
final class Holds {
    /** How long a partition must have given nothing to be called silent. */
    private static final long STILL_MILLIS = 10_000;

    private static final String SILENT_TOPIC =
            " Windows and timers wait until more comes, unless the source has advanceWhenQuiet or heartbeats, or the"
                    + " chain is run with --until end.";
    private static final String HEARTBEATS =
            " Windows and timers wait until more comes, here or as heartbeats. Look at the writer of topic %s.";
    private static final String IDLE =
            " A running chain stops waiting for it once it has been quiet for --idle-timeout.";

    /** @param byClock whether the topic is quiet and follows the time of day */
    private record Holder(Standing partition, long watermark, boolean byClock) {}

    private final Graph graph;
    private final Map<String, List<Standing>> topics;
    private final Set<String> linked;
    private final long commitMillis;
    private final long nowMillis;

    /** @param linked the topics that other chains write */
    Holds(Graph graph, List<Standing> partitions, Set<String> linked, long commitMillis, long nowMillis) {
        this.graph = graph;
        this.topics = partitions.stream()
                .collect(Collectors.groupingBy(one -> one.partition().topic()));
        this.linked = linked;
        this.commitMillis = commitMillis;
        this.nowMillis = nowMillis;
    }

    /** @param watermarks by the names that {@link TimeFlow} uses. Whatever is not among them did not run here. */
    List<Hold> find(Map<String, Long> watermarks) {
        Map<String, Set<String>> waiters = TimeFlow.of(graph, topics.keySet());
        waiters.keySet().retainAll(watermarks.keySet());
        Map<String, Long> passed = new HashMap<>();
        waiters.forEach((waiter, inputs) ->
                inputs.forEach(topic -> passed.merge(topic, requireNonNull(watermarks.get(waiter)), Math::max)));
        Map<Holder, List<String>> held = new LinkedHashMap<>();
        waiters.forEach((waiter, inputs) -> inputs.stream()
                .map(topic -> holder(topic, requireNonNull(passed.get(topic))))
                // An empty partition beside busy ones may be idle. A topic that is wholly behind never is.
                .min(comparingLong(Holder::watermark)
                        .thenComparingLong(
                                one -> highest(topicOf(one.partition())).watermark()))
                .ifPresent(holder ->
                        held.computeIfAbsent(holder, none -> new ArrayList<>()).add(waiter)));
        return held.entrySet().stream()
                .map(entry -> explain(entry.getKey(), entry.getValue()))
                .toList();
    }

    private Holder holder(String topic, long passed) {
        List<Standing> partitions = requireNonNull(topics.get(topic));
        Optional<Standing> lowest = partitions.stream()
                .filter(one -> one.watermark() >= passed)
                .min(comparingLong(Standing::watermark).thenComparingLong(one -> -one.lag()));
        Standing own = lowest.orElseGet(() -> highest(partitions));
        SourceSpec.Timing timing = graph.sources().stream()
                .filter(source -> source.topic().equals(topic))
                .map(SourceSpec::timing)
                .findAny()
                .orElse(null);
        if (timing != null && own.lag() == 0 && own.uncommitted() == 0) {
            List<Standing> beats = timing.heartbeatTopic() == null ? null : topics.get(timing.heartbeatTopic());
            if (beats != null && highest(beats).watermark() > own.watermark()) {
                return new Holder(highest(beats), highest(beats).watermark(), false);
            }
            if (lowest.isEmpty() && timing.quietMillis() != SourceSpec.NEVER) {
                long byClock = commitMillis - timing.quietMillis() - timing.disorderMillis() - 1;
                return new Holder(own, Math.max(passed, byClock), true);
            }
        }
        return new Holder(own, own.watermark(), false);
    }

    private Hold explain(Holder holder, List<String> waiting) {
        Standing one = holder.partition();
        String topic = one.partition().topic();
        List<Standing> all = topicOf(one);
        OptionalLong read = one.lastReadMillis();
        OptionalLong topicRead = all.stream()
                .flatMapToLong(each -> each.lastReadMillis().stream())
                .max();
        String beatTopic = heartbeatsOf(topic);
        List<Standing> beats = beatTopic == null || beatTopic.equals(topic) ? null : topics.get(beatTopic);
        String cause;
        String reason;
        if (holder.byClock()) {
            String text = "Topic %s has been silent%s, so its event time follows the clock, and is at %s."
                    .formatted(topic, since(topicRead), Plain.time(holder.watermark()));
            return hold(holder, waiting, topicRead, "clock", text);
        } else if (one.lag() > 0) {
            cause = "backlog";
            reason = "it has %s offsets to be read%s."
                    .formatted(Plain.number(one.lag()), isStill(read) ? ", and has not been read" + since(read) : "");
        } else if (one.uncommitted() > 0 && isStill(read)) {
            cause = "open-transaction";
            reason = "its writer has a transaction open, and it has given nothing%s.".formatted(since(read));
        } else if (linked.contains(topic)) {
            cause = "upstream";
            reason = "%s has committed no later watermark. Look at that chain's status.".formatted(writerOf(topic));
        } else if (beats != null && beats.stream().allMatch(Holds::isEmpty) && (isStill(read) || isEmpty(one))) {
            Holder silent = new Holder(beats.get(0), holder.watermark(), false);
            String text =
                    ("Topic %s, which carries the heartbeats of topic %s, has had no record. So that topic's quiet"
                                    + " partition %d holds event time at %s. Check the topic's name, and that its writer sends heartbeats.")
                            .formatted(beatTopic, topic, one.partition().index(), words(holder.watermark()));
            return hold(silent, waiting, beats.get(0).lastReadMillis(), "no-heartbeats", text);
        } else if (isEmpty(one) && !all.stream().allMatch(Holds::isEmpty)) {
            cause = "empty-partition";
            reason = "it has been empty" + since(read) + "." + IDLE;
        } else if (all.stream().allMatch(each -> each.lag() == 0) && (isStill(topicRead) || isEmpty(one))) {
            cause = "silent-topic";
            read = topicRead;
            reason = "the whole topic has been " + (isEmpty(one) ? "empty" : "silent") + since(read) + "."
                    + (beatTopic == null ? SILENT_TOPIC : HEARTBEATS.formatted(beatTopic));
        } else if (isStill(read)) {
            cause = "silent-partition";
            reason = "it has been silent" + since(read) + "." + IDLE;
        } else if (one.watermark() == EventTime.BEGINNING) {
            cause = "slowest";
            reason = "it has been read to its end, but no record has moved its watermark. Look at the dead letters.";
        } else {
            cause = "slowest";
            reason = "it has the lowest watermark, and has just been read to its end.";
        }
        String text = "Partition %d of topic %s holds event time at %s: %s"
                .formatted(one.partition().index(), topic, words(holder.watermark()), reason);
        return hold(holder, waiting, read, cause, text);
    }

    /** The topic of this one's heartbeats, or itself if it carries another's. */
    private @Nullable String heartbeatsOf(String topic) {
        for (SourceSpec source : graph.sources()) {
            String beats = source.timing().heartbeatTopic();
            if (beats != null && (source.topic().equals(topic) || beats.equals(topic))) {
                return beats;
            }
        }
        return null;
    }

    private static String words(long watermark) {
        return watermark == EventTime.BEGINNING ? "its beginning" : Plain.time(watermark);
    }

    private static Hold hold(Holder holder, List<String> waiting, OptionalLong since, String cause, String text) {
        return new Hold(
                waiting,
                holder.partition().partition().topic(),
                holder.partition().partition().index(),
                Plain.time(holder.watermark()),
                time(since),
                cause,
                text);
    }

    static @Nullable String time(OptionalLong millis) {
        return millis.isPresent() ? Plain.time(millis.getAsLong()) : null;
    }

    private String writerOf(String topic) {
        return graph.openTopics().stream()
                .filter(open -> open.name().equals(topic) && open.writer() != null)
                .map(open -> "chain " + open.writer())
                .findAny()
                .orElse("the chain that writes it");
    }

    private List<Standing> topicOf(Standing one) {
        return requireNonNull(topics.get(one.partition().topic()));
    }

    private boolean isStill(OptionalLong lastRead) {
        return nowMillis - lastRead.orElse(commitMillis) >= STILL_MILLIS;
    }

    private static boolean isEmpty(Standing one) {
        return one.watermark() == EventTime.BEGINNING && one.earliest() == one.highWatermark();
    }

    private static Standing highest(List<Standing> partitions) {
        return partitions.stream().max(comparingLong(Standing::watermark)).orElseThrow();
    }

    private static String since(OptionalLong millis) {
        return millis.isPresent() ? " since " + Plain.time(millis.getAsLong()) : "";
    }
}
