package dev.millrace.benchmarks;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * Runs {@code tumble} on a backlog whose first partition holds most of the records, so that the others run ahead in
 * event time. No record is late in its own partition. If Kafka Streams loses some, it runs again with a longer grace period.
 */
final class Skew implements Measurement {
    private static final int WEIGHT_OF_FIRST = 17;

    private final Options options;
    private final Rig rig;
    private final Dataset dataset;
    private final Table table = new Table(
            "engine",
            "allowed disorder",
            "records not counted",
            "expected rows",
            "missing or wrong",
            "wrong or repeated");

    Skew(Options options, Rig rig) {
        this.options = options;
        this.rig = rig;
        this.dataset = options.events(options.recordsOr(400_000), true);
    }

    @Override
    public void run() throws IOException, InterruptedException {
        int[] deal = IntStream.range(1 - WEIGHT_OF_FIRST, options.partitions)
                .map(turn -> Math.max(turn, 0))
                .toArray();
        rig.topics().feed(dataset, deal).load(0, dataset.generator().records());
        Duration disorder = Duration.ofMillis(Input.DISORDER_MILLIS);
        for (Engine engine : options.liveEngines()) {
            table.check(
                    engine,
                    () -> isExact(engine, disorder)
                            || (engine == Engine.STREAMS
                                    && isExact(engine, dataset.generator().span())));
        }
    }

    @Override
    public String caption() {
        return String.format(
                Locale.ROOT,
                "`tumble` on a backlog of %,d records, with %d times as many in one partition as in each of the other %d.",
                dataset.generator().records(),
                WEIGHT_OF_FIRST,
                options.partitions - 1);
    }

    @Override
    public Results results() {
        return table;
    }

    private boolean isExact(Engine engine, Duration grace) throws IOException, InterruptedException {
        rig.clear(List.of(Dataset.EVENTS));
        var launch = new Launch(engine, Workload.TUMBLE, Backend.HEAP, "skew" + grace.toSeconds(), dataset);
        launch.interval = options.intervalOr(Options.BATCH_INTERVAL);
        launch.grace = grace;
        rig.topics().create(launch.output());
        rig.runToEnd(launch);
        Losses losses = rig.losses(launch, Workload.TUMBLE, dataset);
        table.add(
                engine,
                grace.toSeconds() + " s",
                losses.uncountedRecords(),
                losses.expectedRows(),
                losses.missingRows(),
                losses.extraRows());
        return losses.isExact();
    }
}
