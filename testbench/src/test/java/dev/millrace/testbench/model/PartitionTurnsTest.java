package dev.millrace.testbench.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.Chain;
import dev.millrace.api.Layer;
import dev.millrace.api.Topic;
import dev.millrace.protocol.Until;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartitionTurnsTest {
    private static final int RECORDS_EACH = 400;

    /** A few such records fill the shuffle's queue, so that every step of the source is cut short. */
    private static final String LARGE_KEY = "k".repeat(20_000);

    record Seen(long id) {}

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void partitionsTakeTurnsWhileAFullQueueInterruptsEveryStep(int partitions) {
        List<Long> partitionsRead = new ArrayList<>();
        Chain chain = Chain.of(
                "test",
                Layer.of(
                        "layer",
                        in -> in.read(Event.source("events", 0))
                                .filter(event -> partitionsRead.add(event.amount()))
                                .keyBy(Event::id)
                                .distinct("once", Duration.ofDays(1))
                                .map(event -> new Seen(event.id()))
                                .writeTo(Topic.of("seen", Seen.class))));

        try (Trial trial = new Trial(chain, new Log(partitions, 0, "events"), 0)) {
            for (int id = 0; id < RECORDS_EACH * partitions; id++) {
                trial.append("events", id % partitions, new Event(id, 0, LARGE_KEY, id % partitions));
            }
            trial.simulation.start(chain, 1, Until.END);
            trial.settle();

            assertThat(trial.read("seen", Seen.class)).hasSize(RECORDS_EACH * partitions);
        }
        assertThat(partitionsRead.stream()
                        .limit(RECORDS_EACH)
                        .collect(Collectors.groupingBy(partition -> partition, Collectors.counting())))
                .hasSize(partitions)
                .allSatisfy((partition, records) -> assertThat(records).isGreaterThan(RECORDS_EACH / partitions / 2));
    }
}
