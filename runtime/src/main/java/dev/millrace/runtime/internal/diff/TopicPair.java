package dev.millrace.runtime.internal.diff;

import dev.millrace.runtime.internal.Environment;
import java.util.LongSummaryStatistics;

/** A live topic and its shadow, each up to one commit. */
public final class TopicPair {
    record Side(Scan scan, Frontier frontier) {}

    private final Side live;
    private final Side replayed;
    private final Outset outset;
    private final boolean stateful;
    private final boolean waiting;
    private final boolean nested;
    private final Environment environment;
    private final Matching matching;

    /** @param nested whether one side has read all the input that the other has */
    TopicPair(
            Side live,
            Side replayed,
            Outset outset,
            Ancestry ancestry,
            boolean nested,
            Environment environment,
            Matching matching) {
        this.live = live;
        this.replayed = replayed;
        this.outset = outset;
        stateful = ancestry.stateful();
        waiting = ancestry.waiting();
        this.nested = nested;
        this.environment = environment;
        this.matching = matching;
    }

    public Frontier live() {
        return live.frontier;
    }

    public Frontier replayed() {
        return replayed.frontier;
    }

    public boolean isLiveTruncated() {
        return live.scan.truncated();
    }

    public boolean isShadowTruncated() {
        return replayed.scan.truncated();
    }

    /** Whether both sides have come to the row. Until then, its absence from one means nothing. */
    boolean isSettled(Written row) {
        return live().hasPassed(row) && replayed().hasPassed(row);
    }

    /**
     * Whether two rows that have no equals show a change, although a watermark has not passed them. One record can give
     * several rows, as in a join, so each side may merely have found another partner first. That cannot be if one side
     * has read all that the other has.
     */
    boolean contradict(Written one, Written other) {
        return nested && one.origin() != null && Written.BY_ORIGIN.compare(one, other) == 0 && covers(one);
    }

    /**
     * Whether the replay may yet write a row that it lacks, although it has read what the live chain has. Equal
     * watermarks do not rule that out: a step may be new in the replay, or wait for a table.
     */
    public boolean mayFollow(Written live) {
        return !replayed().hasPassed(live) && (waiting || replayed().watermark() < live().watermark());
    }

    /** Whether a live row of an append-only topic stems from input that the replay has read too, or will. */
    boolean covers(Written row) {
        return outset.admits(row, stateful);
    }

    /**
     * The same for an upsert topic. A row of a window that had closed before the replay's start can follow that start
     * only as the correction of an earlier promotion.
     */
    public boolean coversKey(Written row) {
        return covers(row) && row.time() > outset.watermark();
    }

    /** For an upsert topic. */
    public void eachKey(Matching.Keys keys) {
        matching.latest(
                sink -> live.scan.rows(environment, sink),
                sink -> replayed.scan.rows(environment, sink),
                outset::precedes,
                keys);
    }

    /** For an append-only topic, when both sides have read the same input. */
    public void eachRow(Matching.Pairs pairs) {
        matching.all(
                sink -> live.scan.rows(environment, sink),
                sink -> replayed.scan.rows(environment, sink),
                stateful ? Matching.STATEFUL : Matching.STATELESS,
                row -> true,
                pairs);
    }

    /** The same when they may not have. It leaves out the live rows that cannot concern the replay. */
    void eachRowInRange(Matching.Pairs pairs) {
        LongSummaryStatistics times = new LongSummaryStatistics();
        matching.all(
                sink -> live.scan.rows(environment, row -> {
                    boolean mayHaveEqual = stateful && row.time() >= times.getMin() && row.time() <= times.getMax();
                    if (mayHaveEqual
                            || (covers(row)
                                    && (replayed().hasPassed(row) || replayed().hasRead(row)))) {
                        sink.accept(row);
                    }
                }),
                sink -> replayed.scan.rows(environment, row -> {
                    times.accept(row.time());
                    sink.accept(row);
                }),
                stateful ? Matching.STATEFUL : Matching.STATELESS,
                row -> isSettled(row) || (nested && row.origin() != null),
                pairs);
    }
}
