package dev.millrace.testbench.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.Chain;
import dev.millrace.api.Change;
import dev.millrace.api.Context;
import dev.millrace.api.Flow;
import dev.millrace.api.Inputs;
import dev.millrace.api.Layer;
import dev.millrace.api.Measure;
import dev.millrace.api.Processing;
import dev.millrace.api.Processor;
import dev.millrace.api.Results;
import dev.millrace.api.Row;
import dev.millrace.api.Source;
import dev.millrace.api.Table;
import dev.millrace.api.Topic;
import dev.millrace.api.UpsertTopic;
import dev.millrace.api.Windows;
import dev.millrace.api.internal.Graph;
import dev.millrace.api.internal.TopicSpec;
import dev.millrace.formats.Json;
import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.EventHeader;
import dev.millrace.protocol.Until;
import dev.millrace.protocol.log.InputRecord;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** One chain, whole and cut at its topics, must write the same records with the same headers. */
class SplitChainTest {
    record Event(long ts, String key, String text) {
        Event saying(String other) {
            return new Event(ts, key, other);
        }
    }

    private record Input(String topic, int partition, Event event) {}

    private static final int PARTITIONS = 2;
    private static final Source<Event> LEFT = Source.ofMillis("left", Json.of(Event.class), Event::ts, ofMillis(4));
    private static final Source<Event> RIGHT = Source.ofMillis("right", Json.of(Event.class), Event::ts, ofMillis(4));

    private static final Topic<Event> ODS_LEFT = facts("ods_left");
    private static final Topic<Event> ODS_RIGHT = facts("ods_right");
    private static final Topic<Change<Event>> ODS_CHANGES =
            Topic.ofChanges("ods_changes", Event.class).partitions(3);
    private static final Topic<Event> DWD_WIDE = facts("dwd_wide");
    private static final Topic<Event> DWD_FIRST = facts("dwd_first");
    private static final Topic<Event> DWD_JOINED = facts("dwd_joined");
    private static final Topic<Event> DWD_ORDERED = facts("dwd_ordered");
    private static final Topic<Event> DWD_SPREAD = facts("dwd_spread");
    private static final UpsertTopic<Event> DWS_FIXED = UpsertTopic.of("dws_fixed", Event.class);
    private static final UpsertTopic<Event> DWS_SESSIONS = UpsertTopic.of("dws_sessions", Event.class);
    private static final UpsertTopic<Event> DWS_SLIDING = UpsertTopic.of("dws_sliding", Event.class);
    private static final Topic<Event> DWS_ORDERED = facts("dws_ordered");
    private static final UpsertTopic<Event> ADS_ROLLED = UpsertTopic.of("ads_rolled", Event.class);
    private static final Topic<Event> ADS_ORDERED = facts("ads_ordered");

    private static final Measure<Object, Long> COUNT = Measure.count("count");
    private static final Measure<Event, String> FIRST = Measure.first("first", String.class, Event::text);
    private static final Measure<Event, String> LAST = Measure.last("last", String.class, Event::text);

    private static final Graph WHOLE = Graph.of(Chain.of(
            "whole",
            Layer.of("ods", SplitChainTest::ods),
            Layer.of("dwd", SplitChainTest::dwd),
            Layer.of("dws", SplitChainTest::dws),
            Layer.of("ads", SplitChainTest::ads)));

    private static final List<List<Set<String>>> SPLITS = List.of(
            List.of(Set.of("ods"), Set.of("dwd"), Set.of("dws"), Set.of("ads")),
            List.of(Set.of("ods"), Set.of("dwd"), Set.of("dws", "ads")),
            List.of(Set.of("ods", "dwd"), Set.of("dws"), Set.of("ads")));

    private static void ods(Inputs in) {
        spread(in.read(LEFT)).writeTo(ODS_LEFT);
        in.read(RIGHT).writeTo(ODS_RIGHT);
        spread(in.read(RIGHT))
                .map(row -> Change.insert(row, Instant.ofEpochMilli(row.ts())).withKey(row.text()))
                .writeTo(ODS_CHANGES);
    }

    private static void dwd(Inputs in) {
        Flow<Event> left = in.read(ODS_LEFT);
        left.keyBy(Event::key).distinct("first", ofMillis(9)).writeTo(DWD_FIRST);
        var join = left.keyBy(Event::key)
                .intervalJoin("join", in.read(ODS_RIGHT).keyBy(Event::key), ofMillis(-2), ofMillis(3));
        join.matched((one, other) -> one.saying(one.text() + "+" + other.text()))
                .union(join.unmatchedLeft())
                .union(join.unmatchedRight())
                .writeTo(DWD_JOINED);
        inOrder(left.union(in.read(ODS_RIGHT))).writeTo(DWD_ORDERED);
        spread(left).writeTo(DWD_SPREAD);
        Table<String, Event> table = Table.of(ODS_CHANGES, Event::key, ofMillis(12));
        left.lookup("wide", table, Event::key, (fact, row) -> fact.saying(fact.text() + row.map(Event::text)))
                .writeTo(DWD_WIDE);
    }

    private static void dws(Inputs in) {
        // The values of one input record meet again here, by ways of different lengths.
        Flow<Event> direct = in.read(DWD_SPREAD).union(in.read(ODS_LEFT)).union(in.read(ODS_RIGHT));
        Flow<Event> results = in.read(DWD_FIRST)
                .union(in.read(DWD_JOINED))
                .union(in.read(DWD_ORDERED))
                .union(in.read(DWD_WIDE));
        Windows fixed = Windows.tumbling(ofMillis(10)).allowedLateness(ofMillis(6));
        summarize(direct.union(results), "fixed", fixed.earlyEveryRecords(7), DWS_FIXED);
        summarize(direct, "sessions", Windows.sessions(ofMillis(5)).earlyEveryRecords(5), DWS_SESSIONS);
        summarize(direct, "sliding", Windows.sliding(ofMillis(30), ofMillis(10)), DWS_SLIDING);
        inOrder(direct).union(results).writeTo(DWS_ORDERED);
    }

    private static void ads(Inputs in) {
        Flow<Event> rows = in.finals(DWS_FIXED).union(in.finals(DWS_SESSIONS)).union(in.finals(DWS_SLIDING));
        Flow<Event> oneKey = rows.map(row -> new Event(row.ts(), "all", row.key() + row.text()))
                .ofType(Event.class);
        summarize(oneKey, "rolled", Windows.tumbling(ofMillis(50)), ADS_ROLLED);
        inOrder(oneKey.union(in.read(DWS_ORDERED))).writeTo(ADS_ORDERED);
    }

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", 3));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void liveAndWithCrashesTheOutputIsTheSameBeforeAndAfterTheClose(long seed) {
        List<Input> input = input(seed);
        Estate whole = estate(seed);
        Estate.Job one = whole.job("whole", WHOLE).start(Until.STOPPED);
        input.forEach(next -> whole.append(next.topic(), next.partition(), next.event()));
        whole.settle();

        Estate split = estate(seed);
        List<Estate.Job> jobs = jobs(split, seed);
        Random random = new Random(~seed);
        Collections.shuffle(jobs, random);
        jobs.forEach(job -> job.start(Until.STOPPED));
        split.settle();
        for (Input next : input) {
            split.append(next.topic(), next.partition(), next.event());
            if (random.nextInt(5) == 0) {
                split.run(random.nextInt(120));
                if (random.nextInt(3) == 0) {
                    jobs.get(random.nextInt(jobs.size())).start(Until.STOPPED);
                }
            }
        }
        split.settle();

        assertThat(jobs).extracting(Estate.Job::status).containsOnly("running");
        assertSameOutput(split, jobs, whole);
        assertThat(watermarks(split, jobs)).isEqualTo(watermarks(whole, List.of(one)));

        one.start(Until.END);
        whole.settle();
        for (int crashes = 0; crashes < 2 * jobs.size(); crashes++) {
            jobs.get(crashes % jobs.size()).start(Until.END);
            split.run(random.nextInt(60));
        }
        split.settle();

        assertThat(jobs).extracting(Estate.Job::status).allMatch(status -> status.startsWith("FINISHED"));
        assertSameOutput(split, jobs, whole);
        jobs.forEach(job -> assertNoRecordIsBehindAnEarlierCommit(split, job.name));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void onABacklogWithCompactedCommitsTheOutputIsTheSame(long seed) {
        List<Input> input = input(seed);
        Estate whole = estate(seed);
        Estate split = estate(seed);
        List<Estate.Job> jobs = jobs(split, seed);
        jobs.get(0).start(Until.STOPPED);
        for (Input next : input) {
            whole.append(next.topic(), next.partition(), next.event());
            split.append(next.topic(), next.partition(), next.event());
            split.run(10);
        }

        Estate.Job one = whole.job("whole", WHOLE);
        for (Until until : List.of(Until.CAUGHT_UP, Until.END)) {
            one.start(until);
            whole.settle();
            for (Estate.Job job : jobs) {
                job.start(until);
                split.settle();
                assertThat(job.status()).isEqualTo("FINISHED: Finished.");
                split.compactCommitsOf(job.name, 4);
            }

            assertSameOutput(split, jobs, whole);
        }
    }

    private static void assertSameOutput(Estate split, List<Estate.Job> jobs, Estate whole) {
        for (TopicSpec topic : WHOLE.outputs()) {
            assertThat(finalRecords(split, topic)).as(topic.name()).isNotEmpty().isEqualTo(finalRecords(whole, topic));
        }
        assertThat(jobs.stream()
                        .flatMap(job -> split.deadLettersOf(job.name).stream())
                        .sorted())
                .isNotEmpty()
                .isEqualTo(whole.deadLettersOf("whole").stream().sorted().toList());
    }

    /** What a commit's watermark promises: a later record at or below it carries a stamp at or above it. */
    private static void assertNoRecordIsBehindAnEarlierCommit(Estate estate, String chain) {
        List<CommitRecord> commits = estate.commitsOf(chain);
        for (TopicSpec topic : WHOLE.outputs()) {
            List<CommitRecord.Output> history = commits.stream()
                    .flatMap(commit -> commit.output(topic.name()).stream())
                    .toList();
            for (InputRecord record : estate.cluster.read(topic.name())) {
                EventHeader header = EventHeader.decode(record.header(EventHeader.NAME));
                long promised = history.stream()
                        .filter(output -> output.endOffsets().get(record.partition()) <= record.offset())
                        .mapToLong(CommitRecord.Output::watermark)
                        .reduce(Long.MIN_VALUE, Math::max);
                if (!header.provisional()) {
                    assertThat(Math.max(header.time() - 1, header.stamp()))
                            .as(record.describe())
                            .isGreaterThanOrEqualTo(promised);
                }
            }
        }
    }

    private static List<String> finalRecords(Estate estate, TopicSpec topic) {
        List<String> records = new ArrayList<>();
        for (InputRecord record : estate.cluster.read(topic.name())) {
            EventHeader header = EventHeader.decode(record.header(EventHeader.NAME));
            if (!header.provisional()) {
                records.add(new String(record.key(), UTF_8) + " " + new String(record.value(), UTF_8) + " " + header);
            }
        }
        Collections.sort(records);
        return records;
    }

    private static Map<String, Long> watermarks(Estate estate, List<Estate.Job> jobs) {
        Map<String, Long> watermarks = new TreeMap<>();
        for (Estate.Job job : jobs) {
            List<CommitRecord> commits = estate.commitsOf(job.name);
            commits.get(commits.size() - 1).outputs().stream()
                    .filter(output -> !output.topic().endsWith(".dead-letters"))
                    .forEach(output -> watermarks.put(output.topic(), output.watermark()));
        }
        return watermarks;
    }

    private static Estate estate(long seed) {
        Estate estate = new Estate(seed);
        estate.create("left", PARTITIONS);
        estate.create("right", PARTITIONS);
        return estate;
    }

    /** Upstream first. */
    private static List<Estate.Job> jobs(Estate estate, long seed) {
        Map<String, String> writers = new HashMap<>();
        List<Estate.Job> jobs = new ArrayList<>();
        for (Set<String> layers : SPLITS.get((int) (seed % SPLITS.size()))) {
            String name = "part-" + jobs.size();
            Graph part = WHOLE.only(layers).withWriters(topic -> writers.get(topic.name()));
            part.outputs().forEach(topic -> writers.put(topic.name(), name));
            jobs.add(estate.job(name, part));
        }
        return jobs;
    }

    /** Few keys, many equal times, some pauses, and about one record in eight late. */
    private static List<Input> input(long seed) {
        Random random = new Random(seed);
        List<Input> input = new ArrayList<>();
        long now = -50;
        for (int id = 0; id < 120; id++) {
            now += random.nextInt(12) == 0 ? random.nextInt(30) : random.nextInt(3);
            long behind = random.nextInt(6) == 0 ? random.nextInt(40) : random.nextInt(3);
            Event event = new Event(now - behind, "k" + random.nextInt(3), Integer.toString(random.nextInt(1000)));
            input.add(new Input(random.nextBoolean() ? "left" : "right", random.nextInt(PARTITIONS), event));
        }
        return input;
    }

    /** Keyed by text, so that the values of one input record, and those of one key, land in different partitions. */
    private static Topic<Event> facts(String name) {
        return Topic.of(name, Event.class).partitions(3).key(Event::text);
    }

    /** None to three values, in the reverse of their bytes' order. */
    private static Flow<Event> spread(Flow<Event> events) {
        return events.flatMap(event -> IntStream.range(0, event.text().hashCode() & 3)
                        .mapToObj(index -> event.saying(event.text() + "zyx".charAt(index)))
                        .toList())
                .ofType(Event.class);
    }

    private static void summarize(Flow<Event> events, String name, Windows windows, UpsertTopic<Event> topic) {
        Results<String> results = events.keyBy(Event::key).aggregate(name, windows, List.of(COUNT, FIRST, LAST));
        results.writeTo(topic, SplitChainTest::summary);
    }

    private static Event summary(Row<String> row) {
        return new Event(
                row.window().startMillis(), row.key(), row.get(COUNT) + ":" + row.get(FIRST) + ":" + row.get(LAST));
    }

    private static Flow<Event> inOrder(Flow<Event> events) {
        var processing = Processing.emitting(Event.class).inTimeOrder().state(Integer.class, ofSeconds(1));
        return events.keyBy(Event::key).process("in-order", processing, new Digest());
    }

    /** Every result depends on the order of all earlier records and timers of its key. */
    private static final class Digest implements Processor<String, Event, Integer, Event> {
        @Override
        public void onRecord(Event event, Context<String, Integer, Event> c) {
            int digest = 31 * c.state().orElse(0) + event.text().hashCode();
            c.setState(digest);
            c.emit(event.saying(Integer.toHexString(digest)));
            c.setTimer("pause", c.timeMillis() + 3);
        }

        @Override
        public void onTimer(String timer, Context<String, Integer, Event> c) {
            c.emit(new Event(c.timeMillis(), c.key(), "paused at " + c.state().orElse(0)));
            c.clearState();
        }
    }
}
