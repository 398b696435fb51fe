package dev.millrace.operators.operator;

import dev.millrace.api.Reject;
import dev.millrace.api.Window;
import dev.millrace.protocol.Receiver;
import dev.millrace.protocol.StepContext;
import dev.millrace.protocol.agent.Clock;
import dev.millrace.state.keyed.TableStore;
import java.util.List;

/** What an operator's task gives it. */
public interface OperatorContext {
    TableStore state();

    /** Where the records of one of the step's ports go. It never throws {@link Reject}. */
    Receiver output(int port);

    /**
     * False for a window that lacks records because the name began part way through its input. {@link #output} withholds
     * such rows by itself; this is for results that do not say which window they came from.
     */
    default boolean admits(Window window) {
        return true;
    }

    StepContext step();

    Clock clock();

    /** Has the task ask {@link Operator#hasWork()} soon. Unlike the rest, any thread may call this. */
    void wake();

    /** From 0 to {@link #parallelism()} - 1. */
    int task();

    int parallelism();

    /**
     * The watermark at which the task resumes. Other tasks may have been further at the checkpoint, if Flink took it
     * unaligned, so what their snapshots say about time holds only up to this.
     */
    long restoredWatermark();

    /** What {@link Operator#snapshot()} returned in each of the step's tasks at the restored checkpoint, in task order. */
    List<byte[]> restored();
}
