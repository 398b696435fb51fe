package dev.millrace.operators.lookup;

import dev.millrace.operators.operator.OperatorContext;
import dev.millrace.operators.operator.StateView;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.codec.KeyGroups;
import dev.millrace.state.keyed.StateTable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The facts that an asynchronous lookup has not yet asked about, in order. It takes any number, so that a barrier never
 * waits behind them. Owned by one task.
 *
 * <p>The first few are in memory and in every snapshot. The rest are pages in a table, one slice each. A fact belongs to
 * the first key group of the task that received it, so at any parallelism one task inherits all of another's, in order.
 */
final class Backlog {
    private static final int PAGE_FACTS = 256;

    /**
     * A fact in its task's line.
     *
     * @param watermark the task's, no later than when the fact arrived; it never goes back along the line
     * @param restored whether it arrived before the attempt began
     */
    record Item(Fact fact, int group, long watermark, boolean restored) {}

    private final StateTable<Integer, List<Fact>> pages;
    private final Codec<Fact> codec;
    private final int ownGroup;
    private final Deque<Item> front = new ArrayDeque<>();

    /** One for each page that this attempt wrote and has not read. */
    private final Deque<Long> pageWatermarks = new ArrayDeque<>();

    private final long firstOwnPage;
    private long firstPage;
    private long nextPage;

    Backlog(AsyncPlan plan, OperatorContext context) {
        pages = context.state().table(plan.pages);
        codec = plan.facts;
        ownGroup = KeyGroups.firstGroup(context.task(), context.parallelism());
        for (byte[] stored : context.restored()) {
            ByteReader in = new ByteReader(stored);
            nextPage = Math.max(nextPage, in.readUnsigned());
            for (Item item : readItems(in, codec)) {
                if (KeyGroups.taskOf(hashIn(item.group), context.parallelism()) == context.task()) {
                    front.add(item);
                }
            }
        }
        firstOwnPage = nextPage;
        firstPage = pages.firstSlice(0);
    }

    /** The facts in every task's snapshot, and then those in pages. */
    static void forEachStored(AsyncPlan plan, StateView view, Consumer<Fact> action) {
        for (byte[] stored : view.snapshots()) {
            ByteReader in = new ByteReader(stored);
            long unusedNextPage = in.readUnsigned();
            readItems(in, plan.facts).forEach(item -> action.accept(item.fact));
        }
        view.forAll(plan.pages, (page, group, facts) -> facts.forEach(action));
    }

    private static List<Item> readItems(ByteReader in, Codec<Fact> codec) {
        Function<ByteReader, Fact> read = codec.readerFor(in.readString());
        return in.readList(() -> restored(in.readBelow(KeyGroups.COUNT), read.apply(in)));
    }

    void add(Fact fact, long watermark) {
        if (!isLong() && front.size() < PAGE_FACTS) {
            front.add(new Item(fact, ownGroup, watermark, false));
            return;
        }
        List<Fact> page = pageWatermarks.isEmpty() ? null : pages.edit(nextPage - 1, ownGroup, hashIn(ownGroup));
        if (page == null || page.size() == PAGE_FACTS) {
            page = new ArrayList<>();
            pages.put(nextPage, ownGroup, hashIn(ownGroup), page);
            pageWatermarks.add(watermark);
            firstPage = Math.min(firstPage, nextPage++);
        }
        page.add(fact);
    }

    /** It may move a page out of the table, so it must not come between {@link #snapshot} and the table's own. */
    @Nullable
    Item peek() {
        if (front.isEmpty() && isLong()) {
            boolean old = firstPage < firstOwnPage;
            long watermark = old ? EventTime.BEGINNING : pageWatermarks.remove();
            pages.drain(
                    firstPage,
                    1,
                    (group, hash, facts) -> facts.forEach(fact -> front.add(new Item(fact, group, watermark, old))));
            firstPage = pages.firstSlice(firstPage);
        }
        return front.peek();
    }

    /** Takes what {@link #peek} returned. */
    Item remove() {
        return front.remove();
    }

    boolean isEmpty() {
        return front.isEmpty() && !isLong();
    }

    /** Whether it has spilled into pages. */
    boolean isLong() {
        return firstPage != StateTable.NO_SLICE;
    }

    /** @param taken those that have been removed but not passed on; a restore puts them first in line */
    byte[] snapshot(Stream<Item> taken) {
        ByteWriter out = new ByteWriter().writeUnsigned(nextPage).writeString(codec.schema());
        return out.writeList(
                        Stream.concat(taken, front.stream()).toList(),
                        item -> codec.write(item.fact, out.writeUnsigned(item.group)))
                .toByteArray();
    }

    /** A snapshot with another schema for the same facts. */
    static byte[] withSchema(byte[] snapshot, String schema) {
        ByteReader in = new ByteReader(snapshot);
        ByteWriter out = new ByteWriter().writeUnsigned(in.readUnsigned()).writeString(schema);
        in.readString();
        return out.writeRaw(snapshot, snapshot.length - in.remaining(), in.remaining())
                .toByteArray();
    }

    private static Item restored(int group, Fact fact) {
        return new Item(fact, group, EventTime.BEGINNING, true);
    }

    /** A hash that lies in the group. */
    private static int hashIn(int group) {
        return group << (Integer.SIZE - Integer.numberOfTrailingZeros(KeyGroups.COUNT));
    }
}
