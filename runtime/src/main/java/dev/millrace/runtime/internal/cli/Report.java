package dev.millrace.runtime.internal.cli;

import dev.millrace.protocol.log.Partition;
import dev.millrace.runtime.internal.Observer;
import dev.millrace.runtime.internal.Outcome;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Tells the operator how a run is going. Only the summary goes to standard output. Any thread may call it. */
final class Report implements Observer {
    private static final long PROGRESS_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final String name;
    private final boolean bounded;
    private final PrintStream out;
    private final PrintStream err;
    private final LongSupplier nanos;
    private final long startNanos;
    private final LongSummaryStatistics checkpointMillis = new LongSummaryStatistics();
    private long shownNanos;
    private @Nullable Countdown countdown;

    private Map<String, Long> withheld = Map.of();
    private Progress latest = new Progress(0, 0, Map.of(), Map.of(), OptionalLong.empty());

    Report(String name, boolean bounded, PrintStream out, PrintStream err, LongSupplier nanos) {
        this.name = name;
        this.bounded = bounded;
        this.out = out;
        this.err = err;
        this.nanos = nanos;
        this.startNanos = nanos.getAsLong();
        this.shownNanos = startNanos;
    }

    /** Keeps a message to one line, whatever text it quotes. */
    static String oneLine(String message) {
        return message.replaceAll("\\R\\s*", " ").replaceAll("\\p{Cntrl}", "?");
    }

    /** Has the progress lines give the time left, even if the run then goes on without end. */
    synchronized void countDown(Countdown to) {
        countdown = to;
    }

    @Override
    public synchronized void reached(Map<Partition, Long> offsets, Map<String, Long> rows) {
        withheld = rows;
        if (countdown != null) {
            countdown.reached(offsets);
        }
    }

    @Override
    public void resumed(long checkpoint) {
        say(checkpoint == 0 ? "running from the start" : "resumed from checkpoint " + checkpoint);
    }

    @Override
    public void foundRows(List<String> topics) {
        say(("warning: this name is new, but its output topics already hold rows, which it may write again: %s."
                        + " If you meant to resume a chain, stop this one and check --name.")
                .formatted(String.join(", ", topics)));
    }

    @Override
    public void retrying(String cause, Duration delay) {
        say(String.format(Locale.ROOT, "retrying in %.1f s: %s", delay.toMillis() / 1e3, cause));
    }

    @Override
    public synchronized void committed(Progress progress) {
        latest = progress;
        long now = nanos.getAsLong();
        if (countdown != null) {
            showCountdown(countdown, now);
        } else if (bounded && now - shownNanos >= PROGRESS_NANOS) {
            shownNanos = now;
            long left = progress.offsetsLeft().orElse(0);
            say(String.format(
                    Locale.ROOT, "%,d read, about %,d to go, %,.0f records/s", progress.read(), left, rate(now)));
        }
    }

    @Override
    public synchronized void checkpointed(Duration took) {
        checkpointMillis.accept(took.toMillis());
    }

    synchronized void ended(Outcome outcome) {
        say(outcome.message());
        if (outcome.trace() != null) {
            outcome.trace().printStackTrace(err);
        }
        if (bounded && outcome.kind().exitStatus() == 0) {
            summarize();
        }
    }

    private void showCountdown(Countdown to, long now) {
        if (!bounded && to.isDone()) {
            say("has caught up with the input that it found, and follows the rest");
            countdown = null;
        } else if (now - shownNanos >= PROGRESS_NANOS) {
            shownNanos = now;
            say(String.format(
                    Locale.ROOT,
                    "%,d read, %,.0f records/s, %s",
                    latest.read(),
                    rate(now),
                    to.describe(now - startNanos)));
        }
    }

    private void summarize() {
        long now = nanos.getAsLong();
        line("read", latest.read(), "");
        new TreeMap<>(latest.written()).forEach((topic, count) -> line("written", count, "  " + topic));
        new TreeMap<>(withheld).forEach((step, count) -> line("withheld", count, "  " + step));
        Map<String, Long> letters = new TreeMap<>(latest.deadLetters());
        letters.values().removeIf(count -> count == 0);
        letters.forEach((reason, count) -> line("dead letters", count, "  " + reason));
        if (letters.isEmpty()) {
            line("dead letters", 0, "");
        }
        if (checkpointMillis.getCount() > 0) {
            line(
                    "checkpoints",
                    checkpointMillis.getCount(),
                    String.format(
                            Locale.ROOT,
                            "  mean %,.0f ms, longest %,d ms",
                            checkpointMillis.getAverage(),
                            checkpointMillis.getMax()));
        }
        out.printf(Locale.ROOT, "%-12s %,13.1f  s%n", "time", (now - startNanos) / 1e9);
        line("rate", Math.round(rate(now)), "  records/s");
    }

    private double rate(long now) {
        return latest.read() * 1e9 / Math.max(1, now - startNanos);
    }

    private void line(String label, long count, String detail) {
        out.printf(Locale.ROOT, "%-12s %,13d%s%n", label, count, detail);
    }

    private void say(String message) {
        err.println(name + ": " + oneLine(message));
    }
}
