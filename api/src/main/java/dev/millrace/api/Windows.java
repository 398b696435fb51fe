package dev.millrace.api;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.ChangeType;
import dev.millrace.api.internal.Checks;
import dev.millrace.api.internal.Routing;
import dev.millrace.api.internal.WindowSpec;
import dev.millrace.api.internal.WindowSpec.Assignment;
import dev.millrace.api.internal.shape.Shapes;
import java.time.Duration;
import java.time.ZoneId;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How records are grouped. Immutable. A window that received no record never fires.
 *
 * <p>A tumbling, sliding or assigned window fires when the watermark reaches its last millisecond. It takes a record
 * unless that millisecond, plus the allowed lateness, is at or behind the record's stamp. A record that no window takes
 * is late.
 *
 * <p>A session fires when the watermark reaches its end. A record is late for sessions when its time, plus the allowed
 * lateness, is at or behind its stamp.
 *
 * <p>No record is late for a count, global or processing-time window.
 */
public final class Windows {
    private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();
    private static final long MOST_WINDOWS_PER_RECORD = 100_000;

    // Set only on a fresh copy.
    private Assignment assignment;
    private boolean processingTime;
    private long latenessMillis;
    private long earlyMillis;
    private long earlyRecords;
    private WindowSpec.@Nullable UserTrigger trigger;
    private WindowSpec.@Nullable Eviction eviction;
    private boolean purging;

    private Windows(Assignment assignment) {
        this.assignment = assignment;
    }

    /** Adjoining windows, aligned to the epoch: a window of a day starts at midnight UTC. */
    public static Windows tumbling(Duration size) {
        return new Windows(new WindowSpec.Tumbling(Checks.positiveMillis("window size", size), 0, null));
    }

    /**
     * Adjoining windows, aligned to a zone's clocks. A window in which the clocks change is shorter or longer.
     *
     * @param size whole days, which are counted from 1 January 1970, or a size that divides a day
     */
    public static Windows tumbling(Duration size, ZoneId zone) {
        long sizeMillis = Checks.positiveMillis("window size", size);
        if (DAY_MILLIS % sizeMillis != 0 && sizeMillis % DAY_MILLIS != 0) {
            throw new IllegalArgumentException(
                    "Windows of %s cannot follow the clocks of %s. Use whole days, or a size that divides a day."
                            .formatted(size, zone));
        }
        return new Windows(new WindowSpec.Tumbling(sizeMillis, 0, requireNonNull(zone)));
    }

    /** The calendar days of a zone, which may last 23 or 25 hours. */
    public static Windows daily(ZoneId zone) {
        return tumbling(Duration.ofDays(1), zone);
    }

    /** Overlapping windows, one starting at each multiple of {@code slide}. A record may be in at most 100,000. */
    public static Windows sliding(Duration size, Duration slide) {
        long sizeMillis = Checks.positiveMillis("window size", size);
        long slideMillis = Checks.positiveMillis("slide", slide);
        if (slideMillis > sizeMillis) {
            throw new IllegalArgumentException(
                    "Slide %s exceeds window size %s, so some records would be in no window. Use at most %s."
                            .formatted(slide, size, size));
        }
        if (sizeMillis > slideMillis * MOST_WINDOWS_PER_RECORD) {
            throw new IllegalArgumentException(
                    "Windows of %s every %s would put each record in more than %d windows. Use a longer slide."
                            .formatted(size, slide, MOST_WINDOWS_PER_RECORD));
        }
        return slideMillis == sizeMillis
                ? tumbling(size)
                : new Windows(new WindowSpec.Sliding(sizeMillis, slideMillis, 0));
    }

    /** From a key's first record to its last plus the gap. Records exactly one gap apart share a session. */
    public static Windows sessions(Duration gap) {
        return new Windows(new WindowSpec.Sessions(Checks.positiveMillis("gap", gap)));
    }

    /**
     * Sessions in which each record says how long to wait for the next.
     *
     * @param gap may throw {@link Reject}; a result below 1 ms halts the chain
     */
    public static <T> Windows sessions(Class<T> type, Function<? super T, Duration> gap) {
        Function<Object, Duration> erased = Erased.function(gap);
        return new Windows(new WindowSpec.VariableSessions(
                requireNonNull(type),
                value -> Checks.positiveMillis("gap", requireNonNull(erased.apply(value), "The gap is null."))));
    }

    /**
     * Fires on every {@code size} records of a key, in arrival order, so <b>the result depends on timing</b>. Time never
     * fires a remainder, but the end of a bounded run does. A window's bounds are the times of its records.
     */
    public static Windows count(int size) {
        return count(size, size);
    }

    /** As the other {@code count}, but fires on every {@code slide} records, over the last {@code size}. */
    public static Windows count(int size, int slide) {
        if (Checks.positive("window size", size) < Checks.positive("slide", slide)) {
            throw new IllegalArgumentException(
                    "Slide %d exceeds window size %d, so some records would be in no window. Use at most %d."
                            .formatted(slide, size, size));
        }
        Windows windows = new Windows(new WindowSpec.Counted(size, slide));
        windows.earlyRecords = slide;
        windows.purging = size == slide;
        windows.eviction = size == slide ? null : Evictor.keepLast(size).spec();
        return windows;
    }

    /**
     * One window for each key, from {@link Long#MIN_VALUE} to {@link Long#MAX_VALUE}. Only the end of a bounded run
     * closes it, so it usually has early rows or a trigger.
     */
    public static Windows global() {
        return new Windows(new WindowSpec.Global());
    }

    /**
     * Windows of your own.
     *
     * @param name stands for the assigner in checkpoints: a chain refuses to resume once it has changed
     */
    @SuppressWarnings("unchecked") // The type is checked against the step's inputs.
    public static <T> Windows assignedBy(String name, Class<T> type, WindowAssigner<? super T> assigner) {
        return new Windows(new WindowSpec.Custom(
                Checks.name("window assigner", name), requireNonNull(type), (WindowAssigner<Object>)
                        requireNonNull(assigner)));
    }

    /**
     * Moves the boundaries of tumbling or sliding windows; with a zone, by that much on its clocks.
     *
     * @param offset positive or negative, and shorter than the size or slide
     */
    public Windows offset(Duration offset) {
        long millis = Checks.millis("offset's length", offset.abs()) * (offset.isNegative() ? -1 : 1);
        Windows copy = copy("an offset");
        long stepMillis;
        if (assignment instanceof WindowSpec.Tumbling tumbling) {
            stepMillis = tumbling.sizeMillis();
            copy.assignment = new WindowSpec.Tumbling(stepMillis, millis, tumbling.zone());
        } else if (assignment instanceof WindowSpec.Sliding sliding) {
            stepMillis = sliding.slideMillis();
            copy.assignment = new WindowSpec.Sliding(sliding.sizeMillis(), stepMillis, millis);
        } else {
            throw new IllegalArgumentException("Only tumbling and sliding windows can have an offset. Leave it out.");
        }
        if (Math.abs(millis) >= stepMillis) {
            throw new IllegalArgumentException("The offset is %s, but windows start every %s. Use a shorter offset."
                    .formatted(offset, Duration.ofMillis(stepMillis)));
        }
        return copy;
    }

    /**
     * Places records by the time of day at which they arrive, and closes windows by it, so <b>the result depends on
     * timing</b>. The end of a bounded run closes every window.
     */
    public Windows byClock() {
        Windows copy = copy("processing time");
        if (assignment instanceof WindowSpec.Global) {
            throw new IllegalArgumentException(
                    "No time closes a global window. Use earlyEvery to fire it by the time of day.");
        }
        copy.processingTime = true;
        return copy.requireSoundLateness();
    }

    /**
     * Keeps a window open for this long after it has fired. Each further record fires it again, and a final row follows
     * when the time is up. Which rows precede the final one <b>depends on timing</b>. The steps that follow wait this
     * much longer for the watermark, so that final rows are on time for them.
     */
    public Windows allowedLateness(Duration lateness) {
        Windows copy = copy("allowed lateness");
        copy.latenessMillis = Checks.millis("allowed lateness", lateness);
        return copy.requireSoundLateness();
    }

    /** Also fires each window that has new records, at every multiple of this time of day. That <b>depends on timing</b>. */
    public Windows earlyEvery(Duration interval) {
        Windows copy = copy("early rows");
        copy.earlyMillis = Checks.positiveMillis("interval", interval);
        return copy;
    }

    /** Also fires a window once this many records have come since it last fired. That <b>depends on timing</b>. */
    public Windows earlyEveryRecords(int records) {
        Windows copy = copy("early rows");
        copy.earlyRecords = Checks.positive("number of records", records);
        return copy;
    }

    /** Also fires a window when the trigger, which keeps no state, says so. */
    public <T> Windows trigger(Class<T> type, Trigger<? super T, Void> trigger) {
        return withTrigger(type, null, trigger);
    }

    /** Also fires a window when the trigger says so. */
    public <T, S> Windows trigger(Class<T> type, Class<S> stateType, Trigger<? super T, S> trigger) {
        Shapes.requireValue(stateType);
        return withTrigger(type, stateType, trigger);
    }

    /** With an evictor, a window keeps its records even for measures, and computes them at each firing. */
    public Windows evictor(Evictor evictor) {
        Windows copy = copy("an evictor");
        if (eviction != null) {
            throw new IllegalArgumentException("These windows already have an evictor. Give them only one.");
        }
        copy.eviction = evictor.spec();
        return copy;
    }

    /** Empties a window whenever it fires. Each record is then in one firing only, and every firing is final. */
    public Windows purging() {
        Windows copy = copy("purging");
        copy.purging = true;
        return copy;
    }

    /** @param inputs those of the step that will use these windows */
    WindowSpec spec(Routing.ByKey... inputs) {
        WindowSpec spec = new WindowSpec(
                assignment, processingTime, latenessMillis, earlyMillis, earlyRecords, trigger, eviction, purging);
        if (purging && !spec.firesEarly()) {
            throw new IllegalArgumentException("These windows fire only once, so purging them changes nothing. Leave it"
                    + " out, or add early rows, a trigger or allowed lateness.");
        }
        if (eviction != null && eviction.afterFunction() && (purging || !spec.firesEarly())) {
            throw new IllegalArgumentException("These windows keep nothing after a firing, so evicting then changes"
                    + " nothing. Leave out afterFiring().");
        }
        if (assignment instanceof WindowSpec.VariableSessions sessions) {
            requireTakes("gap function", sessions.recordType(), inputs);
        } else if (assignment instanceof WindowSpec.Custom custom) {
            requireTakes("assigner", custom.recordType(), inputs);
        }
        if (trigger != null) {
            requireTakes("trigger", trigger.recordType(), inputs);
        }
        return spec;
    }

    private static void requireTakes(String what, Class<?> type, Routing.ByKey[] inputs) {
        for (Routing.ByKey input : inputs) {
            if (!type.isAssignableFrom(ChangeType.erase(input.elementType()))) {
                throw new IllegalArgumentException(
                        "The windows' %s takes %s, but the flow holds %s. Give it a type that covers every input."
                                .formatted(
                                        what,
                                        type.getName(),
                                        input.elementType().getTypeName()));
            }
        }
    }

    @SuppressWarnings("unchecked") // The type is checked against the step's inputs.
    private Windows withTrigger(Class<?> type, @Nullable Class<?> stateType, Trigger<?, ?> given) {
        Windows copy = copy("a trigger");
        if (trigger != null) {
            throw new IllegalArgumentException("These windows already have a trigger. Give them only one.");
        }
        copy.trigger = new WindowSpec.UserTrigger(
                requireNonNull(type), stateType, (Trigger<Object, Object>) requireNonNull(given));
        return copy;
    }

    private Windows requireSoundLateness() {
        if (latenessMillis > 0 && (processingTime || assignment instanceof WindowSpec.Global)) {
            throw new IllegalArgumentException(
                    "No record is late for a global or processing-time window. Leave out the allowed lateness.");
        }
        return this;
    }

    private Windows copy(String change) {
        if (assignment instanceof WindowSpec.Counted) {
            throw new IllegalArgumentException(("Count windows fire by their count alone, so they cannot have %s. Build"
                            + " on Windows.global() with earlyEveryRecords instead.")
                    .formatted(change));
        }
        Windows copy = new Windows(assignment);
        copy.processingTime = processingTime;
        copy.latenessMillis = latenessMillis;
        copy.earlyMillis = earlyMillis;
        copy.earlyRecords = earlyRecords;
        copy.trigger = trigger;
        copy.eviction = eviction;
        copy.purging = purging;
        return copy;
    }
}
