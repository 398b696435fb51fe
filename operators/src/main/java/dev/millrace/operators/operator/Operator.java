package dev.millrace.operators.operator;

import dev.millrace.api.Reject;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.Origin;
import org.jspecify.annotations.Nullable;

/**
 * One task's instance of a stateful step. Every method is called on that task's thread and must return after a bounded
 * amount of work. Between any two calls the task may take a checkpoint, so whatever must survive a crash is in the
 * operator's tables by then. An operator never waits: a record that is not yet due is state.
 */
public interface Operator {
    /** About how many entries one call of {@link #advance} should handle. */
    int STEP_ENTRIES = 1024;

    Object NO_KEY = "no key";

    /** What an operator wants from the sources upstream of it. Whatever is already on its way still arrives. */
    enum Demand {
        ALL,
        /** It has too much in hand, and gets through that without further input. */
        NOTHING,
        /** Only the inputs that do not time the step, until {@link #onLoaded}. */
        LOAD
    }

    /**
     * Takes one record. A {@link Reject} from here makes it a dead letter, so it must come before any change.
     *
     * @param input the index of the step's input
     * @param key {@link #NO_KEY} for an input that is not routed by key
     * @param hash of the key
     * @param stamp never below a watermark that has been passed to {@link #advance}
     */
    void onRecord(int input, Object key, int hash, Object value, long time, long stamp, @Nullable Origin origin);

    /**
     * Does some of the work that is due at this watermark, in order of time. Records may arrive before all of it is done.
     *
     * @return the time up to which all is done, which is passed on as the watermark; less than {@code watermark} if and
     *     only if more is due
     */
    long advance(long watermark);

    /** Tells how far one input has come, which may be past the step's watermark. It starts afresh at a restore. */
    default void onWatermark(int input, long watermark) {}

    /** Whether {@link #advance} has something to do whatever the watermark. Asked at every step. */
    default boolean hasWork() {
        return false;
    }

    /** The highest watermark that may be passed on, for an operator that holds records for something other than time. */
    default long watermarkLimit() {
        return EventTime.END;
    }

    /** Whether it holds records that it will emit without further input. A bounded run does not end until it has. */
    default boolean isWaiting() {
        return false;
    }

    /** Asked at every step, and heeded if the plan {@linkplain OperatorPlan#pacesSources() says so}. */
    default Demand demand() {
        return Demand.ALL;
    }

    /** Answers {@link Demand#LOAD}: those inputs have delivered all that their sources held when the attempt began. */
    default void onLoaded() {}

    /** The time of day, in epoch milliseconds, from which {@link #onClock} has something to do. Asked at every step. */
    default long nextClockMillis() {
        return Long.MAX_VALUE;
    }

    /**
     * Does some of the work that is due by the time of day.
     *
     * @param watermark the stamp for whatever is emitted must not be below this
     */
    default void onClock(long nowMillis, long watermark) {}

    /** State that is not keyed. Every checkpoint holds all of it, so it should be small. */
    default byte[] snapshot() {
        return new byte[0];
    }

    /** Called when the attempt ends, however it ends. It must not emit. */
    default void close() {}
}
