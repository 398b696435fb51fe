package dev.millrace.operators.match;

import dev.millrace.api.internal.Step;
import dev.millrace.operators.operator.StateView;
import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.state.codec.Codecs;
import dev.millrace.state.keyed.StateTable;
import dev.millrace.state.keyed.TableSpec;

/**
 * When each key was let through, to find a key again within a span of event time. Two sightings of a key are more than
 * that span apart, so a slice holds at most one. Owned by one task.
 */
final class Sightings {
    enum Status {
        /** No sighting is within the span. */
        FRESH,
        /** The key was seen at this very time, and its record has yet to go out. */
        PENDING,
        SEEN
    }

    /** Each value is twice the sighting's offset into its slice, plus one while it is pending. */
    private final TimeSlices<Object, Long> slices;

    private final long withinMillis;

    Sightings(StateTable<Object, Long> table, long withinMillis) {
        this.withinMillis = withinMillis;
        slices = new TimeSlices<>(table, withinMillis);
    }

    static TableSpec<Object, Long> table(Step step) {
        return new TableSpec<>("seen", StepCodecs.keys(step.inputs().get(0)), Codecs.forValue(Long.class));
    }

    static void show(TableSpec<Object, Long> table, long withinMillis, StateView view) {
        view.forKey(
                table, (slice, key, sighting) -> view.add("seen").time("time", slice * withinMillis + sighting / 2));
    }

    Status status(Object key, int hash, long time) {
        long slice = slices.sliceOf(time);
        long offset = time - slices.startOf(slice);
        Long same = slices.get(slice, key, hash);
        if (same != null) {
            return same == offset * 2 + 1 ? Status.PENDING : Status.SEEN;
        }
        Long before = slices.get(slice - 1, key, hash);
        if (before != null && before / 2 >= offset) {
            return Status.SEEN;
        }
        Long after = slices.get(slice + 1, key, hash);
        return after != null && after / 2 <= offset ? Status.SEEN : Status.FRESH;
    }

    void add(Object key, int hash, long time, boolean pending) {
        long slice = slices.sliceOf(time);
        slices.put(slice, key, hash, (time - slices.startOf(slice)) * 2 + (pending ? 1 : 0));
    }

    /** @param behindMillis no time that is this far behind the watermark, or further, will be asked about */
    void expire(long watermark, long behindMillis) {
        slices.expire(watermark, behindMillis + withinMillis);
    }
}
