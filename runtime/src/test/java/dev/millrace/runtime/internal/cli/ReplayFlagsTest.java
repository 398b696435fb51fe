package dev.millrace.runtime.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.Chain;
import dev.millrace.api.Layer;
import dev.millrace.api.Pipeline;
import dev.millrace.api.Source;
import dev.millrace.api.Topic;
import dev.millrace.formats.Json;
import dev.millrace.options.Invocation;
import dev.millrace.options.OffsetList;
import dev.millrace.protocol.From;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Until;
import dev.millrace.protocol.log.Partition;
import dev.millrace.runtime.internal.Observer;
import dev.millrace.runtime.internal.replay.Request;
import dev.millrace.runtime.internal.replay.Start;
import dev.millrace.runtime.internal.replay.Stop;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReplayFlagsTest {
    record Tick(long at) {}

    private static final String TOPIC = "shop.events-2";
    private static final Partition ZERO = new Partition(TOPIC, 0);
    private static final Map<Partition, Long> OFFSETS = Map.of(ZERO, 120L, new Partition(TOPIC, 1), 95L);
    private static final long MARCH = 1_772_323_200_000L;

    private static final Pipeline COPY = Pipeline.of(
            "copy",
            "Copies.",
            params -> Chain.of(
                    "copier",
                    Layer.of(
                            "copy",
                            in -> in.read(Source.ofMillis(TOPIC, Json.of(Tick.class), Tick::at, Duration.ZERO))
                                    .writeTo(Topic.of("out", Tick.class)))));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "shop.events-2:0=120,shop.events-2:1=95",
                " shop.events-2:1 = 95 , shop.events-2 : 0=120, ",
                "shop.events-2:0=120;1=95",
                "0=120,\u00a01=95,0=120",
                "shop.events-2:0:120\r\nshop.events-2:1:95\r\n",
                "shop.events-2-0@120 shop.events-2-1@95",
                "shop.events-2/0=0120\tshop.events-2/1=95"
            })
    void offsetsMayBeTypedOrPastedFromKafkasTools(String text) {
        Start start = request("--from-offsets", text).start().orElseThrow();

        assertThat(start).isEqualTo(new Start.Offsets(OFFSETS));
        assertThat(start.words()).isEqualTo("--from-offsets shop.events-2:0=120,shop.events-2:1=95");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a:0=1,200                | has '200' where
            a:0=-1                   | has 'a:0=-1' where
            a:0=1.5                  | has 'a:0=1.5' where
            a:0=99999999999999999999 | plain digits
            a=120                    | has 'a=120' where
            a:0=                     | has 'a:0=' where
            0=120                    | has '0=120' where
            a:0=1,a:0=2              | both 1 and 2 for topic a, partition 0
            ' , '                    | is empty
            """)
    void anOffsetListThatCouldMeanSomethingElseIsRefused(String text, String message) {
        assertThatThrownBy(() -> OffsetList.parse("--from-offsets", text, List.of("a", "b")))
                .isInstanceOf(Refusal.class)
                .hasMessageStartingWith("--from-offsets")
                .hasMessageContaining(message);
    }

    @Test
    void repeatedOffsetFlagsAddUp() {
        assertThat(request("--until-offsets", "0=120", "--until-offsets", "1=95", "--rate", "50"))
                .isEqualTo(new Request(Optional.empty(), new Stop.Offsets(OFFSETS), List.of(), 50));
    }

    @ParameterizedTest
    @ValueSource(strings = {"2026-03-01T00:00:00Z", "2026-03-01 08:00+08:00", "1772323200000"})
    void aTimeHasAnOffsetOrIsInEpochMilliseconds(String time) {
        assertThat(request("--from-event-time", time, "--until-timestamp", time))
                .isEqualTo(new Request(new Start.EventTime(MARCH), new Stop.Timestamp(MARCH)));
        assertThat(request("--from-timestamp", time, "--until-event-time", time))
                .isEqualTo(new Request(new Start.Position(new From.Timestamp(MARCH)), new Stop.EventTime(MARCH)));
    }

    @Test
    void whereTheLiveChainStartsIsNotWhereAReplayDoes() {
        Map<String, String> live = Map.of("MILLRACE_FROM", "latest", "MILLRACE_UNTIL", "end");

        assertThat(request(live, "--from-start", "--until-offsets", "0=1"))
                .isEqualTo(new Request(new Start.OwnStart(), new Stop.Offsets(Map.of(ZERO, 1L))));
        assertThat(request(live).start()).isEmpty();
        assertThat(request("--from", "earliest"))
                .isEqualTo(new Request(new Start.Position(new From.Earliest()), new Stop.AsRun(Until.STOPPED)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --from-start --from-savepoint s          | can start in only one place
            --from latest --from-offsets 0=1         | can start in only one place
            --until end --until-offsets 0=1          | can stop in only one place
            --from-event-time 2026-03-01T00:00:00    | a time with its offset
            --from-event-time 1772323200             | epoch milliseconds
            --from-timestamp 1969-12-31T00:00:00Z    | 1970 or later
            --rate 0                                 | a whole number from 1
            --layers copy                            | needs --name: that of the live chain
            """)
    void flagsThatContradictOrAreUnfitAreRefused(String flags, String message) {
        assertThatThrownBy(() -> request(flags.split(" ")))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(message);
    }

    @Test
    void progressGivesTheTimeLeftUntilAFollowingReplayHasCaughtUp() {
        var err = new ByteArrayOutputStream();
        var stream = new PrintStream(err, true, UTF_8);
        var nanos = new AtomicLong();
        Report report = new Report("a.b", false, stream, stream, nanos::get);
        report.countDown(new Countdown(Map.of(ZERO, 1000L), Map.of(ZERO, 5000L)));

        for (long read : new long[] {0, 10, 2000, 3900, 4100, 4200}) {
            nanos.addAndGet(Duration.ofSeconds(30).toNanos());
            report.reached(Map.of(ZERO, 1000 + read), Map.of());
            report.committed(new Observer.Progress(1, read, Map.of(), Map.of(), OptionalLong.empty()));
        }

        assertThat(err.toString(UTF_8).lines())
                .containsExactly(
                        "a.b: 0 read, 0 records/s, 0%, about 4,000 to go",
                        "a.b: 10 read, 0 records/s, 0%, about 3,990 to go, 6 h 39 min left",
                        "a.b: 2,000 read, 22 records/s, 50%, about 2,000 to go, 1 min 30 s left",
                        "a.b: 3,900 read, 33 records/s, 97%, about 100 to go, 4 s left",
                        "a.b: has caught up with the input that it found, and follows the rest");
    }

    private static Request request(String... flags) {
        return request(Map.of(), flags);
    }

    private static Request request(Map<String, String> variables, String... flags) {
        List<String> args = new ArrayList<>(List.of("replay", "--bootstrap-servers", "b:1", "--checkpoint-dir", "d"));
        args.addAll(List.of(flags));
        var invocation = new Invocation(
                Commands.parse(List.of(COPY), false, args.toArray(String[]::new)), variables, warning -> {});
        ReplayFlags.requireLiveName(invocation);
        return ReplayFlags.request(invocation, Job.of(invocation));
    }
}
