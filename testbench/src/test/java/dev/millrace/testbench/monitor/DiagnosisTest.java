package dev.millrace.testbench.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.AsyncLookup;
import dev.millrace.api.Chain;
import dev.millrace.api.Layer;
import dev.millrace.api.Resource;
import dev.millrace.api.Unavailable;
import dev.millrace.formats.Json;
import dev.millrace.protocol.Retryable;
import dev.millrace.protocol.Until;
import dev.millrace.protocol.client.Clients;
import dev.millrace.runtime.internal.monitor.Status;
import dev.millrace.runtime.internal.monitor.Status.Condition;
import dev.millrace.testbench.monitor.Watched.Item;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DiagnosisTest {
    private final Watched chain = new Watched(1, 3);
    private long id;

    @AfterEach
    void close() {
        chain.close();
    }

    @Test
    void aChainIsReadyOnceItHasRestoredItsState() {
        chain.start(1);
        assertThat(chain.status().verdict().condition()).isEqualTo(Condition.STARTING);
        assertThat(chain.monitor().isReady()).isFalse();

        flow(15, 0, 1, 2);

        assertThat(chain.status().verdict().condition()).isEqualTo(Condition.HEALTHY);
        assertThat(chain.monitor().isReady()).isTrue();
    }

    @Test
    void aSilentPartitionIsNamedWithTheTimeItHoldsAndSinceWhen() {
        chain.start(2);
        flow(5, 0, 1, 2);
        flow(12, 0, 2);

        assertThat(chain.status().verdict().sentence())
                .isEqualTo("Partition 1 of topic in has held back event time since 2030-01-01 00:00:05 UTC, because it"
                        + " is silent.");
        assertThat(chain.status().verdict().advice()).startsWith("Its watermark stands at 2030-01-01 00:00:03 UTC.");

        flow(1, 0, 1, 2);
        assertThat(chain.status().verdict().condition()).isEqualTo(Condition.HEALTHY);
    }

    @Test
    void anEmptyPartitionIsToldFromASilentTopic() {
        chain.start(2);
        flow(12, 0, 1);
        assertThat(chain.status().verdict().sentence())
                .startsWith("Partition 2 of topic in has held back event time since 2030-01-01 00:00:00 UTC")
                .endsWith("because it is empty.");

        flow(1, 0, 1, 2);
        flow(12);
        assertThat(chain.status().verdict().condition()).isEqualTo(Condition.NO_INPUT);
        assertThat(chain.status().verdict().sentence()).endsWith("because the whole topic is silent.");
    }

    @Test
    void aStuckClockIsToldFromSilence() {
        chain.start(1);
        for (int second = 0; second < 12; second++) {
            chain.send(1, id++, 0, 1);
            flow(1, 0, 2);
        }

        assertThat(chain.status().verdict().sentence())
                .startsWith("Partition 1 of topic in")
                .endsWith("because no later event time has been read from it.");
    }

    @Test
    void inputThatIsAllFilteredIsNoSilence() {
        chain.start(1);
        for (int second = 0; second < 12; second++) {
            for (int partition = 0; partition < 3; partition++) {
                chain.send(partition, id++, second, -1);
            }
            chain.second();
        }

        assertThat(chain.status().verdict().condition()).isEqualTo(Condition.READING);
    }

    @Test
    void backpressureStartsAtTheStageThatTakesTheTime() {
        chain.inDwd = item -> chain.simulation.advanceClock(Duration.ofMillis(20));
        chain.start(1).simulation.settle();
        chain.monitor().sample();
        flood(300);
        chain.simulation.settle();
        flood(300);
        chain.monitor().askKafka();

        Status status = chain.status();
        assertThat(status.verdict().sentence()).startsWith("Backpressure starts at step dwd/once");
        assertThat(status.partitions()).allMatch(partition -> partition.lag() == 100);
    }

    @Test
    void backpressureStartsAtALookupThatGetsNoAnswers() {
        AsyncLookup<Long, String> never = AsyncLookup.of(
                Resource.of(Object::new, client -> {}), (client, key) -> new CompletableFuture<Optional<String>>());
        Layer asking = Layer.of(
                "dwd",
                in -> in.read(Watched.IN)
                        .lookupAsync("ask", never.capacity(1), Item::id, (item, row) -> item)
                        .writeTo(Watched.DWD));
        chain.simulation.start(Chain.of("test", asking), 1, Until.STOPPED);
        flood(900);
        chain.second();

        assertThat(chain.status().verdict().sentence())
                .isEqualTo("Backpressure starts at step dwd/ask, which is waiting for the system that it asks.");
    }

    @Test
    void aChainThatKeepsFailingIsNotReadyUntilItCommitsSomeInput() {
        chain.inDwd = item -> {
            throw new Unavailable("No answer for " + item);
        };
        chain.start(1);
        flood(30);
        while (chain.status().commits().restarts().get("outage") < 3) {
            chain.simulation.run(1);
        }
        assertThat(chain.monitor().isReady()).isFalse();
        assertThat(chain.status().verdict().condition()).isEqualTo(Condition.RETRYING);
        assertThat(chain.status().problems())
                .extracting(Status.Problem::text)
                .containsExactly("Step 'dwd/map' is waiting. Unavailable (its text is in the log)");

        chain.inDwd = item -> {};
        chain.second();
        assertThat(chain.monitor().isReady()).isTrue();
    }

    @Test
    void noRecordOrTextOfAnExceptionReachesTheStatus() {
        chain.start(1);
        chain.simulation.append("in", 0, Json.write(new Item(1, 1, "hunter2", -2)));
        chain.simulation.append("in", 0, "{\"ts\":\"hunter2\"}".getBytes(UTF_8));
        chain.second();
        IOException store = new IOException("key hunter2");
        chain.monitor().retrying(Retryable.failure("Could not write: " + store, store));
        chain.monitor().retrying(Retryable.outage("HUNTER2, reworded", new Unavailable("hunter2")));
        chain.monitor().retrying((Retryable)
                Clients.translate("commit", new IllegalStateException("hunter2", new TimeoutException("at hunter2"))));

        Status status = chain.status();
        assertThat(new String(Json.write(status), UTF_8)).doesNotContainIgnoringCase("hunter2");
        assertThat(status.deadLetters())
                .extracting(Status.DeadLetters::place)
                .containsExactly("topic in, partition 0, offset 0", "topic in, partition 0, offset 1");
        assertThat(status.problems())
                .extracting(Status.Problem::text)
                .containsExactly(
                        "Could not commit: TimeoutException (its text is in the log)",
                        "Unavailable (its text is in the log)",
                        "Could not write: IOException (its text is in the log)");
    }

    @Test
    void aBrokerThatDoesNotAnswerMakesTheChainUnready() {
        chain.start(1);
        flow(1, 0, 1, 2);
        chain.simulation.cluster().delete("in");
        chain.monitor().askKafka();
        assertThat(chain.monitor().isReady()).isTrue();

        chain.simulation.advanceClock(Duration.ofSeconds(10));

        assertThat(chain.monitor().isReady()).isFalse();
        assertThat(chain.status().verdict().sentence())
                .isEqualTo("Kafka has not answered since 2030-01-01 00:00:01 UTC.");
    }

    @Test
    void inputThatNothingCommitsIsAStall() {
        chain.start(1);
        flow(1, 0, 1, 2);
        flood(3);
        chain.monitor().askKafka();
        chain.simulation.advanceClock(Duration.ofMinutes(1));

        assertThat(chain.status().verdict().condition()).isEqualTo(Condition.STALLED);
    }

    @Test
    void aStepThatHangsIsNotTakenForSilentInput() {
        List<Status.Verdict> verdicts = new ArrayList<>();
        chain.start(1);
        flow(1, 0, 1, 2);
        chain.inDwd = item -> {
            for (int second = 0; second < 40; second++) {
                chain.simulation.advanceClock(Duration.ofSeconds(1));
                chain.monitor().askKafka();
                chain.monitor().sample();
                verdicts.add(chain.status().verdict());
            }
            chain.inDwd = later -> {};
        };
        flow(1, 0, 1, 2);

        assertThat(verdicts.get(15).sentence()).startsWith("Backpressure starts at step dwd/once");
        assertThat(verdicts.get(39).condition()).isEqualTo(Condition.STALLED);
        assertThat(verdicts.get(39).advice()).contains("step dwd/once");
    }

    /** Each second, a record of the time of day goes to each of these partitions. */
    private void flow(int seconds, int... partitions) {
        for (int second = 0; second < seconds; second++) {
            for (int partition : partitions) {
                chain.send(partition, id++, chain.simulation.clockMillis(), 1);
            }
            chain.second();
        }
    }

    private void flood(int records) {
        for (int i = 0; i < records; i++, id++) {
            chain.send(i % 3, id, id, 1);
        }
    }
}
