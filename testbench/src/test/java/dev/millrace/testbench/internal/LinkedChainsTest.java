package dev.millrace.testbench.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.Chain;
import dev.millrace.api.Change;
import dev.millrace.api.Context;
import dev.millrace.api.EncodeContext;
import dev.millrace.api.Flow;
import dev.millrace.api.Format;
import dev.millrace.api.Layer;
import dev.millrace.api.Measure;
import dev.millrace.api.Processing;
import dev.millrace.api.Processor;
import dev.millrace.api.RawRecord;
import dev.millrace.api.Source;
import dev.millrace.api.Topic;
import dev.millrace.api.UpsertTopic;
import dev.millrace.api.Windows;
import dev.millrace.api.internal.Graph;
import dev.millrace.formats.Json;
import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.EventHeader;
import dev.millrace.protocol.Until;
import dev.millrace.protocol.log.Header;
import dev.millrace.protocol.log.InputRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A chain that reads another's topic: how it waits, ends and refuses. */
class LinkedChainsTest {
    record Tick(long ts, String key) {}

    private static final Source<Tick> IN = Source.ofMillis("in", Json.of(Tick.class), Tick::ts, Duration.ZERO);
    private static final Topic<Tick> MIDDLE =
            Topic.of("middle", Tick.class).partitions(2).key(Tick::key).writtenBy("up");
    private static final UpsertTopic<String> COUNTS = UpsertTopic.of("counts", String.class);
    private static final Topic<String> OUT = Topic.of("out", String.class).partitions(1);
    private static final Measure<Object, Long> COUNT = Measure.count("count");

    private static final Layer PASS = Layer.of(
            "pass", in -> in.read(IN).filter(tick -> !tick.key().equals("drop")).writeTo(MIDDLE));
    private static final Layer COUNTING = Layer.of(
            "counting",
            in -> in.read(MIDDLE)
                    .all()
                    .aggregate("tens", Windows.tumbling(ofMillis(10)), List.of(COUNT))
                    .writeTo(COUNTS, row -> row.window().startMillis() + "=" + row.get(COUNT)));

    private final Estate estate = new Estate(1);
    private final Estate.Job up = estate.job(Chain.of("up", PASS));
    private final Estate.Job down = estate.job(Chain.of("down", COUNTING));

    @BeforeEach
    void createInput() {
        estate.create("in", 1);
    }

    @Test
    void aWatermarkThatMovesWithoutOutputClosesWindowsDownstreamThoughAPartitionIsEmpty() {
        startBoth();
        send(1, 2);
        assertThat(counts()).isEmpty();

        estate.append("in", 0, new Tick(10, "drop"));
        estate.settle();

        assertThat(estate.values("middle")).hasSize(2);
        assertThat(counts()).containsExactly("0=2");
    }

    @Test
    void aReaderThatStartsFirstWaitsAndCreatesNothing() {
        down.start(Until.END);
        estate.settle();

        assertThat(down.status()).isEqualTo("running");
        assertThat(down.retries).hasSizeGreaterThan(3).allMatch(cause -> cause.contains("Waiting for it to start"));
        assertThat(estate.cluster.describe(List.of("middle", "counts", "down.commits")))
                .isEmpty();

        send(1, 12);
        up.start(Until.END);
        estate.settle();

        assertThat(down.status()).startsWith("FINISHED");
        assertThat(counts()).containsExactly("0=1", "10=1");
    }

    @Test
    void caughtUpDoesNotWaitForAChainThatHasNeverRun() {
        down.start(Until.CAUGHT_UP);
        estate.settle();

        assertThat(down.status()).startsWith("REFUSED: Chain 'up', which is to write topic 'middle', has no commit");
    }

    @Test
    void untilEndFollowsTheWriterUntilItHasFinished() {
        up.start(Until.STOPPED);
        send(1, 12);
        down.start(Until.END);
        send(13);
        assertThat(down.status()).isEqualTo("running");
        assertThat(counts()).containsExactly("0=1");

        up.start(Until.END);
        estate.settle();

        assertThat(down.status()).isEqualTo("FINISHED: Finished.");
        assertThat(counts()).containsExactly("0=1", "10=2");
        down.start(Until.END);
        estate.settle();
        assertThat(down.status()).isEqualTo("FINISHED: This name has already finished.");
    }

    @Test
    void onlyUntilEndTakesUpTheWritersClosingWatermark() {
        startBoth();
        send(1, 12);
        up.start(Until.END);
        estate.settle();
        assertThat(up.status()).startsWith("FINISHED");
        assertThat(down.status()).isEqualTo("running");
        assertThat(counts()).containsExactly("0=1");

        down.start(Until.CAUGHT_UP);
        estate.settle();
        assertThat(down.status()).startsWith("FINISHED");
        assertThat(counts()).containsExactly("0=1");

        down.start(Until.END);
        estate.settle();
        assertThat(counts()).containsExactly("0=1", "10=1");
    }

    @Test
    void aPartitionOfAnotherChainsTopicIsNeverIdle() {
        down.idleTimeout = ofMillis(1);
        startBoth();
        send(1, 25);
        estate.append("in", 0, new Tick(26, "b"));
        send(30);

        assertThat(counts()).containsExactly("0=1", "20=2");
        assertThat(estate.deadLettersOf("down")).isEmpty();
    }

    @Test
    void partitionsThatTheWriterTakesUpAreReadBeforeItsWatermarkPasses() {
        startBoth();
        send(1);
        for (int added = 0; added < 4; added++) {
            estate.cluster.addPartition("middle");
        }
        for (int key = 0; key < 20; key++) {
            estate.append("in", 0, new Tick(2, "k" + key));
        }
        up.start(Until.STOPPED);
        send(10);

        assertThat(estate.cluster.read("middle")).anyMatch(record -> record.partition() > 1);
        assertThat(counts()).containsExactly("0=21");
    }

    @Test
    void aRestartResumesInTheCommitLogAndNeedsNoOlderCommit() {
        startBoth();
        send(1, 12);
        down.crash();
        send(23);
        // A reader that went back to the start would be refused by what it finds there.
        var commits = estate.cluster.log(CommitRecord.log("up")).records;
        InputRecord first = commits.firstEntry().getValue();
        commits.put(
                first.offset(), new InputRecord(first.source(), first.offset(), 0, 0, null, new byte[1], List.of()));

        down.start(Until.STOPPED);
        estate.settle();

        assertThat(down.status()).isEqualTo("running");
        assertThat(counts()).containsExactly("0=1", "10=1");
    }

    @Test
    void onABacklogStateIsBoundedByTheGapBetweenCommitsThatSurvive() {
        up.start(Until.STOPPED);
        for (int time = 0; time < 12_000; time++) {
            estate.append("in", 0, new Tick(time, "a"));
            if (time % 100 == 0) {
                estate.run(60);
            }
        }

        assertThat(mostRecordsHeldByAReader(4)).isBetween(1L, 4_000L);
    }

    @Test
    @Tag("long")
    void aSparsePartitionRunsAheadNeitherInTheWriterNorInTheReader() {
        estate.cluster.addPartition("in");
        for (int time = 0; time < 600_000; time++) {
            boolean sparse = time % 4 == 0;
            estate.append("in", sparse ? 1 : 0, new Tick(time, sparse ? "a" : "d"));
        }

        // Taken in turns, the sparse partition would end 100,000 records ahead.
        long mostHeld = mostRecordsHeldByAReader(1);

        long written = 0;
        long widestCommit = 0;
        for (CommitRecord commit : estate.commitsOf("up")) {
            CommitRecord.Output middle = commit.output("middle").orElseThrow();
            long before = written;
            written = middle.endOffsets().get(0) + middle.endOffsets().get(1);
            widestCommit = Math.max(widestCommit, written - before);
            // There is one record for each millisecond.
            assertThat(written - Math.max(0, middle.watermark())).isLessThan(20_000);
        }
        assertThat(mostHeld).isBetween(1L, widestCommit + 50_000);
        assertThat(estate.cluster.read("middle").stream()
                        .map(InputRecord::partition)
                        .distinct())
                .hasSize(2);
    }

    /** Lets the writer finish, compacts its commits, and reads the backlog into a step that waits for the watermark. */
    private long mostRecordsHeldByAReader(int keepOneCommitIn) {
        AtomicLong held = new AtomicLong();
        AtomicLong mostHeld = new AtomicLong();
        Layer ordered = Layer.of(
                "ordered",
                in -> in.read(MIDDLE)
                        .filter(tick -> mostHeld.accumulateAndGet(held.incrementAndGet(), Math::max) > 0)
                        .keyBy(Tick::key)
                        .process(
                                "order",
                                Processing.emitting(String.class).inTimeOrder(),
                                (tick, c) -> held.decrementAndGet())
                        .writeTo(OUT));
        up.start(Until.END);
        estate.settle();
        estate.compactCommitsOf("up", keepOneCommitIn);

        Estate.Job reader = estate.job(Chain.of("down", ordered)).start(Until.END);
        estate.settle();

        assertThat(reader.status()).startsWith("FINISHED");
        assertThat(held).hasValue(0);
        return mostHeld.get();
    }

    @Test
    void aRecordThatTheChainDidNotWriteIsADeadLetter() {
        startBoth();
        estate.append("middle", 0, new Tick(3, "bare"));
        estate.append("middle", 0, new Tick(3, "text"), new Header("millrace", "yes".getBytes(UTF_8)));
        estate.append("middle", 0, new Tick(3, "short"), new Header("millrace", new byte[] {1, 2}));
        send(1, 10);

        assertThat(counts()).containsExactly("0=1");
        assertThat(estate.deadLettersOf("down"))
                .containsExactly(
                        "decode counting/read: the record has no 'millrace' header, so chain 'up' did not write it",
                        "decode counting/read: the record's 'millrace' header is damaged: its format version is 121, and"
                                + " this build reads version 1",
                        "decode counting/read: the record's 'millrace' header is damaged: the bytes end too early");
    }

    @Test
    void theHeaderOfANewerBuildStopsTheChain() {
        startBoth();
        estate.append("middle", 1, new Tick(3, "new"), new Header("millrace", new byte[] {2, 0, 0}));
        estate.settle();

        assertThat(down.status())
                .startsWith("REFUSED: The header of the record at topic middle, partition 1, offset 0")
                .contains("version is 2");
    }

    @Test
    void aLateRecordsDeadLetterHasTheBytesAndThePlaceThatThisChainRead() {
        startBoth();
        estate.append("in", 0, new Tick(15, "drop"));
        send(3);

        InputRecord late = estate.cluster.read("middle").get(0);
        assertThat(estate.cluster.read("down.dead-letters")).singleElement().satisfies(letter -> {
            assertThat(Estate.text(letter, "reason")).isEqualTo("late");
            assertThat(Estate.text(letter, "topic")).isEqualTo("middle");
            assertThat(Estate.text(letter, "offset")).isEqualTo("0");
            assertThat(letter.value()).isEqualTo(late.value());
        });
    }

    @Test
    void aWriterThatIsGoneOrWasStartedAfreshIsRefused() {
        startBoth();
        send(1);
        up.crash();
        estate.settle();
        down.crash();
        estate.cluster.delete("up.commits");
        down.start(Until.STOPPED);
        estate.settle();
        assertThat(down.status()).startsWith("REFUSED").contains("has no commit in 'up.commits'");

        estate.job(Chain.of("up", PASS)).start(Until.STOPPED);
        estate.settle();
        down.start(Until.STOPPED);
        estate.settle();
        assertThat(down.status()).startsWith("REFUSED: Chain 'up' is not the one that this name has read from");
    }

    @Test
    void aCommitOfAnotherChainInTheLogIsRefusedAtOnce() {
        startBoth();
        estate.job("other", Graph.of(Chain.of("other", PASS))).start(Until.CAUGHT_UP);
        estate.settle();

        // As a consumer finds it that goes on at its old offset in a topic that was made again.
        MemoryLog log = estate.cluster.log(CommitRecord.log("up"));
        byte[] foreign = estate.commitsOf("other").get(0).encode();
        log.reveal(new InputRecord(log.partition, log.highWatermark++, 0, 0, null, foreign, List.of()));
        estate.settle();

        assertThat(down.status()).startsWith("REFUSED: Chain 'up' is not the one that this name has read from");
    }

    @Test
    void aTopicThatWasMadeAgainIsRefusedUntilItsWriterAndANewNameTakeItUp() {
        startBoth();
        send(1, 12);
        up.crash();
        down.crash();
        estate.cluster.delete("middle");
        estate.create("middle", 2);
        Estate.Job fresh = estate.job("fresh", down.graph).start(Until.STOPPED);
        estate.settle();
        assertThat(fresh.status()).startsWith("REFUSED: The input topic 'middle' was deleted and made again");

        up.start(Until.STOPPED);
        send(13, 20);
        down.start(Until.STOPPED);
        fresh.start(Until.STOPPED);
        estate.settle();

        assertThat(down.status()).startsWith("REFUSED: The input topic 'middle' was deleted and made again");
        assertThat(counts()).containsExactly("0=1", "10=1");
    }

    @Test
    void aChainThatDoesNotWriteTheTopicIsRefused() {
        startBoth();
        Estate.Job wrong = estate.job("wrong", down.graph.withWriters(topic -> "down"));
        wrong.start(Until.STOPPED);
        estate.settle();

        assertThat(wrong.status()).startsWith("REFUSED: Chain 'down' does not write topic 'middle'");
        assertThat(estate.cluster.describe(List.of("wrong.commits"))).isEmpty();
    }

    @Test
    void aNameCannotGoOnToReadATopicThatItWrote() {
        Layer both = Layer.of(
                "both", in -> in.read(IN).union(in.read(MIDDLE)).map(Tick::key).writeTo(OUT));
        Graph whole = Graph.of(Chain.of("whole", PASS, both));
        Estate.Job job = estate.job("whole", whole).start(Until.STOPPED);
        send(1);
        up.start(Until.STOPPED);
        estate.settle();

        job.graph = whole.only(Set.of("both"));
        job.start(Until.STOPPED);
        estate.settle();

        assertThat(job.status()).startsWith("REFUSED: This name has written topic 'middle' itself");
    }

    @Test
    void aSourceReadsFinalRowsAndFactsOfTwoChains() {
        Layer copy = Layer.of(
                "copy",
                in -> in.read(Source.finalsWrittenBy("down", COUNTS))
                        .union(in.read(Source.writtenBy("up", MIDDLE))
                                .map(tick -> "tick " + tick.ts())
                                .ofType(String.class))
                        .all()
                        .process("order", Processing.emitting(String.class).inTimeOrder(), (text, c) -> c.emit(text))
                        .writeTo(OUT));
        estate.job(Chain.of("third", copy)).start(Until.STOPPED);
        startBoth();
        send(1, 12, 25);

        assertThat(estate.values("out")).containsExactly("\"tick 1\"", "\"0=1\"", "\"tick 12\"", "\"10=1\"");
    }

    @Test
    void theRowsOfAFirstSnapshotKeepTheirTimeAndTheirOrder() {
        Topic<Change<Tick>> changes =
                Topic.ofChanges("changes", Tick.class).partitions(3).writtenBy("up");
        Source<Change<Tick>> table = Source.ofChanges("in", Tick.class, new Rows(), Duration.ZERO);
        Layer times = Layer.of("times", in -> {
            Flow<Change<Tick>> rows = in.read(changes);
            rows.all()
                    .process("order", Processing.emitting(String.class).inTimeOrder(), new Describe())
                    .writeTo(OUT);
        });
        estate.job(Chain.of("up", Layer.of("copy", in -> in.read(table).writeTo(changes))))
                .start(Until.STOPPED);
        estate.job(Chain.of("down", times)).start(Until.STOPPED);
        estate.append("in", 0, new Tick(500, "snapshot z y x"));
        estate.settle();
        assertThat(estate.values("out")).isEmpty();

        estate.append("in", 0, new Tick(400, "insert c b a"));
        estate.append("in", 0, new Tick(401, "insert d"));
        estate.settle();

        assertThat(estate.values("out"))
                .containsExactly("\"z@0\"", "\"y@0\"", "\"x@0\"", "\"c@400\"", "\"b@400\"", "\"a@400\"");
        assertThat(estate.cluster.read("changes"))
                .allMatch(
                        record -> EventHeader.decode(record.header("millrace")).stamp() == Long.MIN_VALUE);
    }

    private static final class Describe implements Processor<String, Change<Tick>, Void, String> {
        @Override
        public void onRecord(Change<Tick> change, Context<String, Void, String> c) {
            c.emit(change.after().orElseThrow().key() + "@" + c.timeMillis());
        }
    }

    /** A message of several rows: its key is the kind of change, then the rows' keys. */
    private static final class Rows implements Format<Change<Tick>> {
        private final Format<Tick> json = Json.of(Tick.class);

        @Override
        @SuppressWarnings("unchecked")
        public Class<Change<Tick>> type() {
            return (Class<Change<Tick>>) (Class<?>) Change.class;
        }

        @Override
        public void decode(RawRecord record, Consumer<? super Change<Tick>> out) {
            json.decode(record, message -> {
                List<String> words = List.of(message.key().split(" "));
                Instant time = Instant.ofEpochMilli(message.ts());
                for (String key : words.subList(1, words.size())) {
                    Tick row = new Tick(message.ts(), key);
                    out.accept((words.get(0).equals("insert") ? Change.insert(row, time) : Change.snapshot(row, time))
                            .withKey(key));
                }
            });
        }

        @Override
        public byte[] encode(Change<Tick> value, EncodeContext to) {
            throw new UnsupportedOperationException();
        }
    }

    private void startBoth() {
        up.start(Until.STOPPED);
        down.start(Until.STOPPED);
        estate.settle();
    }

    private void send(long... times) {
        LongStream.of(times).forEach(time -> estate.append("in", 0, new Tick(time, "a")));
        estate.settle();
    }

    private List<String> counts() {
        return estate.values("counts").stream()
                .map(json -> json.replace("\"", ""))
                .sorted()
                .toList();
    }
}
