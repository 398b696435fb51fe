package dev.millrace.testbench.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.millrace.api.AsyncLookup;
import dev.millrace.api.Chain;
import dev.millrace.api.Flow;
import dev.millrace.api.Layer;
import dev.millrace.api.Measure;
import dev.millrace.api.Reject;
import dev.millrace.api.Resource;
import dev.millrace.api.Topic;
import dev.millrace.api.Unavailable;
import dev.millrace.api.UpsertTopic;
import dev.millrace.api.Windows;
import dev.millrace.protocol.Until;
import dev.millrace.runtime.internal.Outcome;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AsyncLookupTest {
    private static final Measure<Object, Long> COUNT = Measure.count("count");
    private static final long WINDOW_MILLIS = 20;

    record Wide(long id, String row) {}

    record Tally(long start, long count) {}

    private record Request(String key, CompletableFuture<Optional<String>> reply) {
        void answer() {
            reply.complete(rowOf(key));
        }
    }

    private final List<Request> requests = new ArrayList<>();
    private int openClients;
    private long factsRead;

    private final AsyncLookup<String, String> lookup =
            AsyncLookup.of(Resource.of(() -> ++openClients, client -> openClients--), (client, key) -> {
                requests.add(new Request(key, new CompletableFuture<>()));
                return requests.get(requests.size() - 1).reply;
            });

    /** The backlog is long enough to spill into pages. */
    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {0, 1, 2, 3, 4, 5})
    void everyFactGoesOutOnceAndOnTimeWhateverFailsAndHoweverOftenTheChainIsRescaled(long seed) {
        Random random = new Random(seed * 7919);
        Log log = Log.random(seed * 7919, 1000, "facts");
        boolean ordered = seed % 2 == 0;
        AsyncLookup<String, String> patient = lookup.capacity(20).retries(1000, Duration.ofMillis(1));
        AsyncLookup<String, String> cached = seed < 4 ? patient : patient.cache(2, Duration.ofMillis(5));

        try (Trial trial = new Trial(chain(ordered ? cached : cached.unordered(), log.disorderMillis), log, seed)) {
            log.entries.forEach(entry -> trial.append("facts", entry.partition(), entry.event()));
            trial.restart(Until.END);
            for (int crashes = 0; trial.simulation.outcome().isEmpty(); ) {
                trial.simulation.run(random.nextInt(30));
                requests.removeIf(request -> request.reply.isDone());
                assertThat(requests.size()).isLessThanOrEqualTo(20 * openClients);
                for (Request request : requests) {
                    switch (random.nextInt(8)) {
                        case 0 -> request.reply.completeExceptionally(new IOException("down"));
                        case 1, 2, 3 -> request.answer();
                        default -> {}
                    }
                }
                if (crashes < 10 && random.nextInt(12) == 0) {
                    crashes++;
                    trial.restart(Until.END);
                }
            }

            assertThat(trial.simulation.outcome().orElseThrow().kind()).isEqualTo(Outcome.Kind.FINISHED);
            assertThat(openClients).isZero();
            List<Wide> out = trial.read("out", Wide.class);
            assertThat(out).hasSameSizeAs(log.entries);
            for (int partition = 0; partition < log.partitions; partition++) {
                int index = partition;
                Stream<Wide> ofPartition = out.stream()
                        .filter(wide -> log.entries.get((int) wide.id).partition() == index);
                assertThat((ordered ? ofPartition : ofPartition.sorted((a, b) -> Long.compare(a.id, b.id))).toList())
                        .isEqualTo(log.entries.stream()
                                .filter(entry -> entry.partition() == index)
                                .map(entry ->
                                        widen(entry.event(), rowOf(entry.event().key())))
                                .toList());
            }
            requireWindowsAsWithoutALookup(trial, log);
        }
    }

    private static void requireWindowsAsWithoutALookup(Trial trial, Log log) {
        List<String> late = new ArrayList<>();
        Map<Long, Long> tallies = new TreeMap<>();
        for (Log.Entry entry : log.entries) {
            long start = Math.floorDiv(entry.event().ts(), WINDOW_MILLIS) * WINDOW_MILLIS;
            if (start + WINDOW_MILLIS - 1 <= entry.stamp()) {
                late.add(entry.deadLetter("late"));
            } else {
                tallies.merge(start, 1L, Long::sum);
            }
        }
        assertThat(trial.deadLetters()).containsExactlyInAnyOrderElementsOf(late);
        assertThat(trial.read("tallies", Tally.class))
                .containsExactlyInAnyOrderElementsOf(tallies.entrySet().stream()
                        .map(tally -> new Tally(tally.getKey(), tally.getValue()))
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anAnswerWakesTheTaskAndOnlyAnUnorderedFactOvertakes(boolean ordered) {
        try (Trial trial = start(ordered ? lookup : lookup.unordered(), "a", "b", "c")) {
            requests.get(1).answer();
            trial.settle();
            assertThat(ids(trial)).isEqualTo(ordered ? List.of() : List.of(1L));

            requests.get(0).answer();
            trial.settle();
            assertThat(ids(trial)).isEqualTo(ordered ? List.of(0L, 1L) : List.of(1L, 0L));
        }
    }

    @Test
    void pendingFactsComeFromTheCheckpointAndNotFromTheTopic() {
        try (Trial trial = start(lookup.capacity(2), "a", "b", "c")) {
            assertThat(requests).extracting(Request::key).containsExactly("a", "b");

            trial.simulation.start(chain(lookup, 0), 3, Until.STOPPED);
            assertThat(requests).allMatch(request -> request.reply.isCancelled());
            requests.clear();
            trial.settle();
            requests.forEach(Request::answer);
            trial.settle();

            assertThat(ids(trial)).containsExactly(0L, 1L, 2L);
            assertThat(factsRead).isEqualTo(3);
        }
    }

    @Test
    void afterARescaleAPartitionsNewFactsDoNotOvertakeItsRestoredOnes() {
        try (Trial trial = new Trial(chain(lookup, 0), new Log(2, 0, "facts"), 0)) {
            trial.append("facts", 1, new Event(0, 0, "old", 0));
            trial.simulation.start(chain(lookup, 0), 1, Until.STOPPED);
            trial.settle();
            trial.simulation.start(chain(lookup, 0), 2, Until.STOPPED);
            trial.append("facts", 1, new Event(1, 1, "new", 0));
            for (String key : List.of("new", "old", "new")) {
                trial.settle();
                requests.stream().filter(request -> request.key.equals(key)).forEach(Request::answer);
            }
            trial.settle();

            assertThat(ids(trial)).containsExactly(0L, 1L);
        }
    }

    @Test
    void aSilentClientStopsTheSourceButNotTheCommits() {
        String[] keys = LongStream.range(0, 20_000).mapToObj(Long::toString).toArray(String[]::new);
        try (Trial trial =
                start(lookup.capacity(5).timeout(Duration.ofSeconds(1)).retries(100, Duration.ofMillis(1)), keys)) {
            long commits = trial.simulation.commits();
            for (int second = 0; second < 30; second++) {
                pass(trial, 1000);
            }

            assertThat(trial.simulation.commits() - commits).isGreaterThanOrEqualTo(30);
            assertThat(factsRead).isLessThan(6000);
            assertThat(requests).filteredOn(request -> !request.reply.isDone()).hasSizeLessThanOrEqualTo(5);
        }
    }

    @Test
    void aTryTimesOutAndIsRetriedAfterADoublingWaitUntilTheChainHalts() {
        try (Trial trial = start(lookup.timeout(Duration.ofMinutes(1)).retries(2, Duration.ofSeconds(10)), "a")) {
            pass(trial, 58_000);
            assertThat(requests.get(0).reply).isNotDone();
            pass(trial, 2000);
            assertThat(requests.get(0).reply).isCancelled();
            pass(trial, 9000);
            assertThat(requests).hasSize(1);
            pass(trial, 1000);
            requests.get(1).reply.completeExceptionally(new IOException("refused"));
            trial.settle();
            pass(trial, 19_000);
            assertThat(requests).hasSize(2);
            pass(trial, 1000);
            requests.get(2).reply.completeExceptionally(new IOException("still refused"));
            trial.simulation.settle();

            Outcome outcome = trial.simulation.outcome().orElseThrow();
            assertThat(outcome.kind().exitStatus()).isNotZero();
            assertThat(outcome.message()).contains("layer/row", "offset 0", "3 times", "still refused");
            assertThat(openClients).isZero();

            trial.restart(Until.STOPPED);
            trial.settle();
            requests.get(3).answer();
            trial.settle();
            assertThat(ids(trial)).containsExactly(0L);
        }
    }

    @Test
    void aRejectedOrFailedFactIsOneDeadLetterEvenIfACrashComesBeforeItsTurn() {
        try (Trial trial = start(lookup.retries(0, Duration.ofMillis(1)).rejectOnFailure(), "a", "b", "c", null)) {
            requests.get(1).reply.completeExceptionally(new Reject("bad"));
            trial.settle();
            trial.restart(Until.STOPPED);
            requests.clear();
            trial.settle();
            requests.get(2).reply.completeExceptionally(new IOException("down"));
            requests.get(1).reply.completeExceptionally(new Reject("bad"));
            requests.get(0).answer();
            trial.settle();

            assertThat(trial.read("out", Wide.class)).containsExactly(new Wide(0, "row a"), new Wide(3, null));
            assertThat(trial.deadLetters()).containsExactly("rejected facts/0@1", "rejected facts/0@2");
        }
    }

    @Test
    void anOutageIsWaitedOutBeyondTheRetriesAndTheRestartPolicy() {
        try (Trial trial = start(lookup.retries(0, Duration.ofMillis(1)).rejectOnFailure(), "a")) {
            for (int attempt = 0; attempt < 6; attempt++) {
                requests.get(attempt).reply.completeExceptionally(new Unavailable("the database is down"));
                trial.settle();
            }
            requests.get(6).answer();
            trial.settle();

            assertThat(ids(trial)).containsExactly(0L);
            assertThat(trial.deadLetters()).isEmpty();
            assertThat(openClients).isEqualTo(1);
        }
    }

    @Test
    void theCacheSharesRequestsKeepsMissesAndForgetsByAgeAndByUse() {
        try (Trial trial = start(lookup.cache(2, Duration.ofMinutes(1)), "a", "k0", "a")) {
            requests.forEach(Request::answer);
            for (String key : List.of("k0", "a", "b", "a", "k0", "later", "k0")) {
                if (key.equals("later")) {
                    pass(trial, 60_000);
                } else {
                    trial.append("facts", 0, new Event(9, 9, key, 0));
                    trial.settle();
                    requests.forEach(Request::answer);
                    trial.settle();
                }
            }

            assertThat(requests).extracting(Request::key).containsExactly("a", "k0", "b", "k0", "k0");
            assertThat(trial.read("out", Wide.class))
                    .extracting(Wide::row)
                    .containsExactly("row a", null, "row a", null, "row a", "row b", "row a", null, null);
        }
    }

    @Test
    void settingsOutOfRangeAreRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> lookup.capacity(0));
        assertThatIllegalArgumentException().isThrownBy(() -> lookup.capacity(100_001));
        assertThatIllegalArgumentException().isThrownBy(() -> lookup.timeout(Duration.ZERO));
        assertThatIllegalArgumentException().isThrownBy(() -> lookup.retries(-1, Duration.ofSeconds(1)));
        assertThatIllegalArgumentException().isThrownBy(() -> lookup.cache(0, Duration.ofSeconds(1)));
    }

    /** One task has taken in a fact for each key, with its index as its id and time. */
    private Trial start(AsyncLookup<String, String> chosen, String... keys) {
        Trial trial = new Trial(chain(chosen, 0), new Log(1, 0, "facts"), 0);
        for (int id = 0; id < keys.length; id++) {
            trial.append("facts", 0, new Event(id, id, keys[id], 0));
        }
        trial.simulation.start(chain(chosen, 0), 1, Until.STOPPED);
        trial.settle();
        return trial;
    }

    private Chain chain(AsyncLookup<String, String> chosen, long disorderMillis) {
        return Chain.of("test", Layer.of("layer", in -> {
            Flow<Wide> wide = in.read(Event.source("facts", disorderMillis))
                    .filter(event -> ++factsRead > 0)
                    .lookupAsync("row", chosen, Event::key, AsyncLookupTest::widen);
            wide.writeTo(Topic.of("out", Wide.class).partitions(1));
            wide.all()
                    .aggregate("tally", Windows.tumbling(Duration.ofMillis(WINDOW_MILLIS)), List.of(COUNT))
                    .writeTo(
                            UpsertTopic.of("tallies", Tally.class),
                            row -> new Tally(row.window().startMillis(), row.get(COUNT)));
        }));
    }

    private static void pass(Trial trial, long millis) {
        trial.simulation.advanceClock(Duration.ofMillis(millis));
        trial.settle();
    }

    private static List<Long> ids(Trial trial) {
        return trial.read("out", Wide.class).stream().map(Wide::id).toList();
    }

    private static Wide widen(Event fact, Optional<String> row) {
        return new Wide(fact.id(), row.orElse(null));
    }

    private static Optional<String> rowOf(String key) {
        return key.equals("k0") ? Optional.empty() : Optional.of("row " + key);
    }
}
