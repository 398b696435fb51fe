package dev.millrace.testbench.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.api.Broadcast;
import dev.millrace.api.Chain;
import dev.millrace.api.Processing;
import dev.millrace.api.Topic;
import dev.millrace.protocol.Until;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In time order, a record meets the rules as of its own time. */
class BroadcastModelTest {
    private static final Broadcast<String, Event> RULES =
            Broadcast.of("rules", String.class, Event.class, Event::key).removedWhen(rule -> rule.amount() < 0);

    static Stream<Arguments> runs() {
        return Regime.withSeeds(3);
    }

    @ParameterizedTest(name = "seed {0}, {1}")
    @MethodSource("runs")
    void recordsMeetTheRulesOfTheirTime(long seed, Regime regime) {
        Log random = Log.random(seed, regime == Regime.RESTORE_AT_EVERY_POSITION ? 30 : 200, "records", "rules");
        Log log = new Log(random.partitions, random.disorderMillis, "records", "rules");
        random.entries.stream()
                .filter(entry -> entry.event().ts() > entry.stamp())
                .forEach(entry -> log.add(entry.topic(), entry.partition(), entry.event()));
        List<String> model = entries(log, "records")
                .map(record -> line(record, rulesAt(record.ts(), log)))
                .toList();

        try (Trial trial = Trial.run(chain(log), log, seed, regime)) {
            assertThat(trial.read("out", String.class)).containsExactlyInAnyOrderElementsOf(model);
        }
    }

    /** So many records wait under one key that checkpoints find its task behind the others. */
    @ParameterizedTest
    @ValueSource(longs = {0, 1, 2})
    void aTaskThatIsBehindAtACheckpointKeepsTheRulesThatOthersHaveReplaced(long seed) {
        assumeTrue(Trial.OTHER_ENGINE.isEmpty());
        Log log = new Log(1, 0, "records", "rules");
        for (int time = 0; time < 8000; time++) {
            log.add("records", 0, new Event(time, time, "k" + seed, 0));
            if (time % 100 == 0) {
                log.add("rules", 0, new Event(time, time, "rule", 0));
            }
        }
        try (Trial trial = new Trial(chain(log), log, seed, Storage.HEAP)) {
            Stream.of("records", "rules").forEach(topic -> {
                entries(log, topic).forEach(event -> trial.append(topic, 0, event));
                for (int crashes = 0; crashes < 12; crashes++) {
                    trial.simulation.start(chain(log), 3, Until.STOPPED);
                    long commits = trial.simulation.commits();
                    for (int round = 0; round < 500 && trial.simulation.commits() == commits; round++) {
                        trial.simulation.run(1);
                    }
                }
            });
            trial.finish();

            assertThat(trial.read("out", String.class))
                    .isEqualTo(entries(log, "records")
                            .map(record -> record.id() + " [" + record.id() / 100 * 100 + "]")
                            .toList());
        }
    }

    private static Chain chain(Log log) {
        return MatchModel.chain(in -> in.read(log.source("records"))
                .keyBy(Event::key)
                .process(
                        "step",
                        Processing.emitting(String.class)
                                .with(RULES, in.read(log.source("rules")))
                                .inTimeOrder(),
                        (record, c) -> c.emit(line(record, c.get(RULES).values().stream())))
                .writeTo(Topic.of("out", String.class)));
    }

    private static Stream<Event> rulesAt(long time, Log log) {
        Map<String, Event> latest = new HashMap<>();
        entries(log, "rules").filter(rule -> rule.ts() <= time).forEach(rule -> latest.put(rule.key(), rule));
        return latest.values().stream().filter(rule -> rule.amount() >= 0);
    }

    private static Stream<Event> entries(Log log, String topic) {
        return log.entries.stream()
                .filter(entry -> entry.topic().equals(topic))
                .sorted(Log.Entry.BY_TIME)
                .map(Log.Entry::event);
    }

    private static String line(Event record, Stream<Event> rules) {
        return record.id() + " " + rules.map(Event::id).sorted().toList();
    }
}
