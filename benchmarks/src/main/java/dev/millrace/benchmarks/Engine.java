package dev.millrace.benchmarks;

import java.util.Locale;

/** The contenders. */
enum Engine {
    MILLRACE,
    MILLRACE_DATABIND,
    MILLRACE_ON_FLINK,
    FLINK_PANES,
    FLINK,
    STREAMS,
    LOOP;

    boolean runs(Workload workload, Backend backend) {
        return switch (this) {
            case MILLRACE, MILLRACE_DATABIND, MILLRACE_ON_FLINK, FLINK -> true;
            // Its in-memory stores make these two several times slower than RocksDB, which is its default.
            case STREAMS -> backend == Backend.ROCKSDB || (workload != Workload.SESSION && workload != Workload.JOIN);
            case FLINK_PANES -> workload == Workload.SLIDE;
            case LOOP -> backend == Backend.HEAP && (workload == Workload.CLEAN || workload == Workload.TUMBLE);
        };
    }

    /** The loop is a limit and not a peer, since it promises nothing after a crash. */
    boolean isPeer() {
        return this == FLINK || this == FLINK_PANES || this == STREAMS;
    }

    /** On its own engine. */
    boolean isMillrace() {
        return this == MILLRACE || this == MILLRACE_DATABIND;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
