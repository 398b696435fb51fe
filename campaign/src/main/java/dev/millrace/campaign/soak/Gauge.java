package dev.millrace.campaign.soak;

import java.util.Locale;

/** What is sampled, and how far it may rise within a span before that counts as a leak. */
enum Gauge {
    HEAP_MIB("heap after GC, MiB", 2, 0),
    NATIVE_MIB("resident less heap, MiB", 16, 0),
    THREADS("threads", 2, 0),
    DESCRIPTORS("descriptors", 3, 0.1),
    CHECKPOINTS_MIB("checkpoints at their peak, MiB", 1, 0.35),
    OLD_CHECKPOINT_FILES("checkpoint files past retention", 10, 0),
    WORK_MIB("working and temporary files, MiB", 1, 0.15);

    final String label;
    private final double amount;
    private final double share;

    Gauge(String label, double amount, double share) {
        this.label = label;
        this.amount = amount;
        this.share = share;
    }

    /** The share is for what rises and falls with bases and compactions. */
    double allowance(double first) {
        return Math.max(amount, share * first);
    }

    /** A retained checkpoint keeps the log since its base, so the store swings for minutes at a time. */
    boolean isJudgedByPeaks() {
        return this == CHECKPOINTS_MIB;
    }

    String column() {
        return name().toLowerCase(Locale.ROOT);
    }
}
