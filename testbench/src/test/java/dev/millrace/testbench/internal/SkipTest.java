package dev.millrace.testbench.internal;

import static dev.millrace.state.backends.StateSettings.Backend.HEAP;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.AsyncLookup;
import dev.millrace.api.Chain;
import dev.millrace.api.Flow;
import dev.millrace.api.Layer;
import dev.millrace.api.Resource;
import dev.millrace.api.Topic;
import dev.millrace.protocol.Skips;
import dev.millrace.protocol.Until;
import dev.millrace.protocol.log.Partition;
import dev.millrace.testbench.internal.Deposits.Deposit;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SkipTest {
    private final Depot depot = new Depot(4, Path.of("unused"));
    private final Deposits deposits = new Deposits(depot);

    @Test
    void theHaltNamesTheFlagWhichLeavesOneDeadLetterWithTheRecord() {
        Depot.Name live = depot.name("live", failingAt(13, flow -> flow), HEAP);
        deposits.send(20);
        assertThat(live.run()).contains("a planted bug").endsWith("add --skip in:1=6");

        live.read = live.read.skipping(skips("in", 1, 6, 6));
        for (int crashes = 0; crashes < 20; crashes++) {
            live.start();
            depot.run(depot.random.nextInt(30));
        }

        assertThat(live.run()).isEqualTo("running");
        assertCopiedAllBut(13);
        assertThat(letters()).singleElement().asString().startsWith("skipped 1@6 named by --skip {\"id\":13,");
    }

    @Test
    void aSecondHaltSaysToKeepTheEarlierFlag() {
        Depot.Name live = depot.name("live", failingAt(13, flow -> flow), HEAP);
        deposits.send(20);
        live.read = live.read.skipping(skips("in", 1, 2, 2));

        assertThat(live.run()).endsWith("add --skip in:1=6 and keep --skip in:1=2");
    }

    @Test
    void aRangeKeepsTheStateAndLeavesALetterForEachRecord() {
        Depot.Name live = depot.name("live", Deposits.chain("live"), HEAP);
        live.start();
        deposits.sendInParts(2);
        live.crash();
        List<String> sums = deposits.sumsFrom(0);
        deposits.send(6);

        Skips both = new Skips(List.of(
                new Skips.Range(new Partition("in", 0), 10, 12), new Skips.Range(new Partition("in", 1), 10, 12)));
        live.read = Depot.reading(Until.CAUGHT_UP).skipping(both);
        assertThat(live.run()).startsWith("FINISHED");

        assertThat(deposits.finish(live, "live")).isEqualTo(sums);
        assertThat(letters()).hasSize(6);
    }

    @Test
    void aRecordThatWasCommittedIntoStateBeforeItFailedIsSkippedWhereItFails() {
        Depot.Name live = depot.name(
                "live", failingAt(9, flow -> flow.keyBy(Deposit::id).distinct("first", Duration.ofHours(1))), HEAP);
        live.start();
        deposits.sendInParts(1);
        assertThat(live.status()).as("while the record waits for the watermark").isEqualTo("running");
        assertThat(live.save("s").offsets()).containsEntry(new Partition("in", 1), 5L);
        deposits.sendInParts(1);
        assertThat(live.status()).endsWith("add --skip in:1=4");

        live.read = Depot.reading(Until.END).skipping(skips("in", 1, 4, 4));

        assertThat(live.run()).startsWith("FINISHED");
        assertCopiedAllBut(9);
        assertThat(letters())
                .singleElement()
                .asString()
                .startsWith("skipped 1@4 java.lang.IllegalStateException: a planted bug {\"id\":9,");
    }

    @Test
    void aFactWhoseOutsideLookupFailedAfterItWasCommittedCanBeSkipped() {
        CompletableFuture<Optional<String>> broken = new CompletableFuture<>();
        AsyncLookup<Long, String> lookup = AsyncLookup.of(
                Resource.of(() -> "client", client -> {}),
                (client, id) -> id == 9 ? broken : CompletableFuture.completedFuture(Optional.empty()));
        Depot.Name live = depot.name(
                "live",
                failingAt(
                        -1,
                        flow -> flow.lookupAsync(
                                "row",
                                lookup.retries(0, Duration.ofMillis(1)),
                                Deposit::id,
                                (deposit, row) -> deposit)),
                HEAP);
        live.start();
        deposits.sendInParts(1);
        assertThat(live.save("s").offsets()).containsEntry(new Partition("in", 1), 5L);
        broken.completeExceptionally(new IllegalStateException("a bad row"));
        depot.settle();
        assertThat(live.status()).endsWith("add --skip in:1=4");

        live.read = live.read.skipping(skips("in", 1, 4, 4));

        assertThat(live.run()).isEqualTo("running");
        assertCopiedAllBut(9);
        assertThat(letters())
                .singleElement()
                .asString()
                .startsWith("skipped 1@4")
                .contains("a bad row");
    }

    @Test
    void aRecordThatACompactedTopicWillNeverTakeCanBeSkipped() {
        depot.cluster.create("out", 1, Map.of("cleanup.policy", "compact"));
        Topic<Long> out = Topic.of("out", Long.class).key(Long.class, id -> id == 3 ? null : id);
        Chain chain = Chain.of(
                "bank",
                Layer.of(
                        "books",
                        in -> in.read(Deposits.source()).map(Deposit::id).writeTo(out)));
        Depot.Name live = depot.name("live", chain, HEAP);
        deposits.send(10);
        assertThat(live.run()).contains("is compacted").endsWith("add --skip in:1=1");

        live.read = live.read.skipping(skips("in", 1, 1, 1));

        assertThat(live.run()).isEqualTo("running");
        assertCopiedAllBut(3);
    }

    @ParameterizedTest
    @CsvSource({
        "other, 0, 0, which this chain does not read",
        "in, 2, 0, which this chain does not read",
        "in, 0, 5, 'do not exist yet: the next one in topic in, partition 0 will be 5'"
    })
    void aPlaceThatIsNotInTheInputIsRefusedBeforeAnythingIsWritten(
            String topic, int partition, long last, String problem) {
        Depot.Name live = depot.name("live", Deposits.chain("live"), HEAP);
        deposits.send(10);
        live.read = live.read.skipping(skips(topic, partition, 0, last));

        assertThat(live.run()).startsWith("REFUSED").contains(problem);
        assertThat(depot.cluster.describe(List.of("live.commits"))).isEmpty();
    }

    @Test
    void rangesThatTouchCoverABatchTogether() {
        Partition in = new Partition("in", 0);
        Skips skips =
                new Skips(List.of(new Skips.Range(in, 5, 9), new Skips.Range(in, 0, 4), new Skips.Range(in, 11, 20)));

        assertThat(skips.covers(new Skips.Range(in, 2, 9))).isTrue();
        assertThat(skips.covers(new Skips.Range(in, 2, 11))).isFalse();
        assertThat(skips.covers(new Partition("in", 1), 2)).isFalse();
    }

    private static Chain failingAt(long id, UnaryOperator<Flow<Deposit>> before) {
        return Chain.of(
                "bank",
                Layer.of(
                        "books",
                        in -> before.apply(in.read(Deposits.source()))
                                .map(deposit -> {
                                    if (deposit.id() == id) {
                                        throw new IllegalStateException("a planted bug");
                                    }
                                    return deposit.id();
                                })
                                .writeTo(Topic.of("out", Long.class))));
    }

    private static Skips skips(String topic, int partition, long first, long last) {
        return new Skips(List.of(new Skips.Range(new Partition(topic, partition), first, last)));
    }

    private void assertCopiedAllBut(int id) {
        List<String> expected = new ArrayList<>(deposits.idsFrom(0));
        expected.remove(id);
        assertThat(depot.values("out")).containsExactlyInAnyOrderElementsOf(expected);
    }

    private List<String> letters() {
        return depot.cluster.read("live.dead-letters").stream()
                .map(letter -> "%s %s@%s %s %s"
                        .formatted(
                                Estate.text(letter, "reason"),
                                Estate.text(letter, "partition"),
                                Estate.text(letter, "offset"),
                                Estate.text(letter, "error"),
                                new String(letter.value(), UTF_8)))
                .toList();
    }
}
