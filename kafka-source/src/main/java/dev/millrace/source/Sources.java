package dev.millrace.source;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.SourceSpec;
import dev.millrace.protocol.Receiver;
import dev.millrace.protocol.Skips;
import dev.millrace.protocol.StepContext;
import dev.millrace.protocol.Until;
import dev.millrace.protocol.agent.Agent;
import dev.millrace.protocol.agent.Channel;
import dev.millrace.protocol.agent.Clock;
import dev.millrace.protocol.agent.Signal;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.protocol.log.Kafka;
import dev.millrace.protocol.log.Partition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Everything that reads the inputs during one attempt. It deals partitions to workers in turn. */
public final class Sources {
    /** For the queues of all partitions together. An empty queue takes one poll whatever its size. */
    private static final long QUEUE_BUDGET_BYTES = 4 << 20;

    private static final long BACKLOG_RECORDS = 10_000;

    private final Map<String, SourceFeeds> sources = new LinkedHashMap<>();
    private final List<Fetcher> fetchers = new ArrayList<>();
    private final List<CommitFollower> followers = new ArrayList<>();
    private final List<Signal> workers;
    private final Cluster cluster;
    private final Clock clock;
    private final boolean closing;
    private final long queueBytes;
    private final Scout scout;
    private final Skips skips;
    private final Throttle throttle;
    private final @Nullable Share share;
    private int dealt;

    /** @param group the consumer group to which committed offsets are mirrored */
    public Sources(
            List<SourceSpec> specs,
            InputState start,
            ReadSettings settings,
            String group,
            List<Signal> workers,
            Kafka kafka,
            Cluster cluster,
            Clock clock) {
        this(specs, start, settings, group, workers, kafka, cluster, clock, null);
    }

    /** @param share null unless other processes read some of the partitions */
    public Sources(
            List<SourceSpec> specs,
            InputState start,
            ReadSettings settings,
            String group,
            List<Signal> workers,
            Kafka kafka,
            Cluster cluster,
            Clock clock,
            @Nullable Share share) {
        this.share = share;
        skips = settings.skips();
        this.workers = workers;
        this.cluster = cluster;
        this.clock = clock;
        closing = start.closing();
        throttle = new Throttle(settings.limits().recordsPerSecond(), clock);
        boolean stopsChosen = !settings.limits().stops().isEmpty();
        queueBytes = QUEUE_BUDGET_BYTES / Math.max(8, start.partitions().size());
        Map<String, InputState.TopicState> topics =
                start.topics().stream().collect(Collectors.toMap(InputState.TopicState::name, topic -> topic));
        for (SourceSpec spec : specs) {
            sources.put(
                    spec.topic(),
                    new SourceFeeds(spec, requireNonNull(topics.get(spec.topic())), closing, workers.size()));
        }
        for (SourceFeeds source : all()) {
            String heartbeatTopic = source.spec.timing().heartbeatTopic();
            source.heartbeats = heartbeatTopic == null ? null : source(heartbeatTopic);
            source.stopsChosen = stopsChosen;
            source.leadFactor = share == null ? 1 : share.leadFactor();
        }
        for (int worker = 0; worker < workers.size(); worker++) {
            fetchers.add(
                    new Fetcher("fetcher-" + worker, kafka, start.partitions().size(), skips));
        }
        Map<Partition, Long> ends = cluster.offsets(start.offsets().keySet(), Cluster.Bound.LAST_STABLE);
        Map<String, Long> widths = start.partitions().stream()
                .collect(Collectors.groupingBy(state -> state.partition().topic(), Collectors.counting()));
        for (PartitionState state : start.partitions()) {
            String topic = state.partition().topic();
            add(
                    state,
                    requireNonNull(ends.get(state.partition())),
                    source(topic).isLinked()
                            ? Milestones.forOneOf(
                                    requireNonNull(widths.get(topic)).intValue())
                            : null);
        }
        follow(start.links(), stopsChosen ? Until.CAUGHT_UP : settings.until(), kafka);
        scout = new Scout(this, cluster, clock, settings, new OffsetMirror(cluster, group));
        // A short bounded run could end before the scout's first round.
        scout.lookForQuiet();
    }

    /** @param alignedWith the topics, its own included, with which this source meets at stateful steps */
    public SourceReader reader(String topic, Set<String> alignedWith, int worker, Receiver out, StepContext step) {
        SourceFeeds source = source(topic);
        source.feedsState = !alignedWith.isEmpty();
        return new SourceReader(
                source,
                alignedWith.stream().map(this::source).toList(),
                worker,
                new RecordDecoder(source, out, step, clock, skips),
                clock,
                throttle,
                this::wakeWorkers);
    }

    public Skips skips() {
        return skips;
    }

    public List<Agent> agents() {
        List<Agent> agents = new ArrayList<>(fetchers);
        agents.addAll(followers);
        agents.add(scout);
        return agents;
    }

    /** Any thread may ask. */
    public List<InputView> views() {
        return all().stream().map(InputView::of).toList();
    }

    /** Whether a bounded run has processed all its input. */
    public boolean isFinished() {
        return feeds().allMatch(Feed::isFinished);
    }

    /** Whether more records are known to be waiting than a chain that keeps up would leave. */
    public boolean hasBacklog() {
        return feeds().mapToLong(Feed::waiting).sum() > BACKLOG_RECORDS;
    }

    /**
     * The state that no one task owns, without partitions. Take it before asking for a barrier, so that it counts no
     * record that a recovery would read again.
     */
    public InputState sharedState() {
        return new InputState(
                closing,
                all().stream().map(SourceFeeds::state).toList(),
                List.of(),
                followers.stream().flatMap(CommitFollower::state).toList());
    }

    /** Has the offsets of a committed checkpoint mirrored to the consumer group soon. */
    public void committed(InputState state) {
        scout.mirrorSoon(state);
    }

    /**
     * Call before each commit. A consumer goes on at its old offset in a topic that was deleted and made again, and says
     * nothing.
     *
     * @return the input topics that exist
     * @throws Refusal if one of them is not the topic that was read before
     */
    public Map<String, Cluster.TopicInfo> describeSameTopics() {
        return requireSame(cluster.describe(sources.keySet()));
    }

    /** As {@link #describeSameTopics()}, for the records read so far. Running the result waits for the answer. */
    public Runnable checkSameTopicsSoon() {
        var answer = cluster.describeSoon(sources.keySet());
        return () -> requireSame(answer.get());
    }

    private Map<String, Cluster.TopicInfo> requireSame(Map<String, Cluster.TopicInfo> topics) {
        topics.forEach((name, topic) -> InputTopics.requireSame(source(name).state(), topic));
        return topics;
    }

    Collection<SourceFeeds> all() {
        return sources.values();
    }

    Stream<Feed> feeds() {
        return all().stream().flatMap(source -> source.feeds.stream());
    }

    private void follow(List<LinkState> links, Until until, Kafka kafka) {
        Map<String, List<LinkState>> byWriter = links.stream()
                .collect(Collectors.groupingBy(
                        link -> requireNonNull(source(link.topic()).spec.writer()), TreeMap::new, Collectors.toList()));
        byWriter.forEach((chain, its) -> {
            List<SourceFeeds> written =
                    its.stream().map(link -> source(link.topic())).toList();
            followers.add(new CommitFollower(chain, written, its, until, kafka, cluster, this::wakeWorkers));
        });
    }

    /** Called by the constructor, and afterwards only by the scout. */
    void add(PartitionState state, long stableEnd, @Nullable Milestones milestones) {
        int worker = dealt++ % workers.size();
        Fetcher fetcher = fetchers.get(worker);
        Feed feed = new Feed(
                state, stableEnd, new Channel<>(queueBytes, fetcher.signal(), workers.get(worker)), milestones);
        SourceFeeds source = source(state.partition().topic());
        source.feeds.add(feed);
        Runnable read = () -> {
            source.unclaimed.get(worker).add(feed);
            fetcher.add(feed);
        };
        if (share == null) {
            read.run();
        } else {
            share.found(feed, read);
        }
    }

    /** One partition's progress can move every task's watermark, and free a partition that was too far ahead. */
    void wakeWorkers() {
        workers.forEach(Signal::raise);
    }

    private SourceFeeds source(String topic) {
        return requireNonNull(sources.get(topic));
    }
}
