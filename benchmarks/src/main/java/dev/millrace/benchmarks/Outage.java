package dev.millrace.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/**
 * Kills {@code clean} between a checkpoint and its commit, and restarts it after the transaction has timed out. An engine
 * that loses rows goes through it again with a timeout longer than the outage.
 */
final class Outage implements Measurement {
    private static final Duration SHORT_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration LONG_TIMEOUT = Duration.ofMinutes(15);
    /** A broker looks for expired transactions every 10 s. */
    private static final Duration OUTAGE = SHORT_TIMEOUT.plusSeconds(15);
    /** The trap is armed this far into the steady input, so that it holds the commit of a whole interval. */
    private static final int LEAD_SECONDS = 4;

    private static final int INPUT_SECONDS = 12;

    private final Options options;
    private final Rig rig;
    private final Dataset dataset;
    private final Table table = new Table(
            "engine",
            "transaction timeout",
            "killed in",
            "transaction at the restart",
            "expected rows",
            "lost",
            "repeated or wrong");

    Outage(Options options, Rig rig) {
        this.options = options;
        this.rig = rig;
        this.dataset = options.events(Options.PRIMING_RECORDS + INPUT_SECONDS * options.sendRate, false);
    }

    @Override
    public void run() throws IOException, InterruptedException {
        for (Engine engine : options.liveEngines()) {
            table.check(
                    engine, () -> isExact(engine, SHORT_TIMEOUT) || (engine.isPeer() && isExact(engine, LONG_TIMEOUT)));
        }
    }

    @Override
    public String caption() {
        return String.format(
                Locale.ROOT,
                "`clean` at %,d records a second, killed as it begins a commit and restarted %d s later.",
                options.sendRate,
                OUTAGE.toSeconds());
    }

    @Override
    public Results results() {
        return table;
    }

    private boolean isExact(Engine engine, Duration timeout) throws IOException, InterruptedException {
        rig.clear(List.of());
        var launch = new Launch(engine, Workload.CLEAN, Backend.HEAP, "outage" + timeout.toSeconds(), dataset)
                .live(options.intervalOr(Options.BATCH_INTERVAL));
        launch.transactionTimeout = timeout;
        rig.topics().create(launch.output());
        String caller = killAndWait(launch);

        boolean open = rig.topics().hasOpenTransaction(launch.output());
        if (open != timeout.equals(LONG_TIMEOUT)) {
            throw new EngineFailure(
                    "after the outage, the transaction was %s".formatted(open ? "still open" : "no longer open"));
        }
        try (EngineProcess process = rig.start(launch)) {
            rig.awaitCommitted(process, launch);
        }
        Losses losses = rig.losses(launch, Workload.CLEAN, dataset);
        table.add(
                engine,
                timeout.toSeconds() + " s",
                "`" + caller + "`",
                open ? "open" : "aborted",
                losses.expectedRows(),
                losses.missingRows(),
                losses.extraRows());
        return losses.isExact();
    }

    /** Returns, at the end of the outage and of the input, the method that shows where the kill came. */
    private String killAndWait(Launch launch) throws IOException, InterruptedException {
        Feed feed = rig.topics().feed(dataset);
        var schedule = new Schedule(Options.PRIMING_RECORDS, options.sendRate);
        feed.load(0, schedule.first());
        try (var trap = new CommitTrap();
                EngineProcess process = rig.start(launch, trap.jvmOption())) {
            trap.attach();
            rig.awaitCommitted(process, launch);
            try (var sender = new Background("feed", () -> feed.send(schedule))) {
                process.await(
                        "the steady input",
                        () -> sender.isDone() || schedule.next() >= schedule.first() + LEAD_SECONDS * options.sendRate);
                trap.arm();
                process.await("a commit", trap::hasSprung);
                process.kill();
                Files.write(rig.file(launch.name + ".stack"), trap.stack());
                if (!rig.topics().hasOpenTransaction(launch.output())) {
                    throw new EngineFailure("the kill left no transaction open on the output");
                }
                Thread.sleep(OUTAGE.toMillis());
                sender.await();
            }
            return callerIn(trap.stack(), launch.engine);
        }
    }

    /** Flink's frame is the proof that its checkpoint was complete. The others decide by the commit itself. */
    private static String callerIn(List<String> stack, Engine engine) throws EngineFailure {
        String mark = switch (engine) {
            case FLINK -> ".notifyCheckpointComplete";
            case STREAMS -> ".commitOffsetsOrTransaction";
            default -> ".Coordinator.";
        };
        return stack.stream()
                .filter(method -> method.contains(mark))
                .map(method -> method.replaceFirst("^([a-z0-9]+\\.)+", ""))
                .findFirst()
                .orElseThrow(
                        () -> new EngineFailure("the commit did not come from %s, but from %s".formatted(mark, stack)));
    }
}
