package dev.millrace.operators.process;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.StateSpec;
import dev.millrace.operators.operator.SubKey;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.keyed.StateTable;
import dev.millrace.state.keyed.TableSpec;
import dev.millrace.state.keyed.TableStore;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A list for each key. Its elements have consecutive positions, which say on which page they are. */
final class ListStore extends KeyedStore<ListStore.Extent> {
    static final class Extent extends KeyedStore.Head {
        long first;
        int size;
    }

    private record Slot(Object frozen, long deadline) {}

    /** The slots from {@code start} on, all with the same page number. */
    private static final class Page {
        long start;
        final List<Slot> slots;

        Page(long start, List<Slot> slots) {
            this.start = start;
            this.slots = slots;
        }
    }

    private static final int PAGE_BITS = 5;

    private final StateTable<SubKey, Page> pages;
    private final Freezer freezer;

    private ListStore(
            StateSpec spec,
            TableStore state,
            TableSpec<Object, Extent> extents,
            TableSpec<SubKey, Page> pages,
            TableSpec<Object, Boolean> sweeps,
            Freezer freezer) {
        super(spec, state, extents, sweeps);
        this.pages = state.table(pages);
        this.freezer = freezer;
    }

    static Family family(StateSpec spec, Codec<Object> keys) {
        Freezer freezer = new Freezer(spec.type());
        Codec<Extent> extentCodec = Wrapping.plain(
                (extent, out) ->
                        extent.writeTimes(out).writeUnsigned(extent.first).writeUnsigned(extent.size),
                in -> {
                    Extent extent = new Extent();
                    extent.readTimes(in);
                    extent.first = in.readUnsigned();
                    extent.size = in.readBelow(Integer.MAX_VALUE);
                    return extent;
                });
        Codec<Page> pageCodec = new Wrapping<>(
                freezer,
                (page, out) -> out.writeUnsigned(page.start).writeList(page.slots, slot -> {
                    freezer.write(slot.frozen, out);
                    out.writeSigned(slot.deadline);
                }),
                (in, read) ->
                        new Page(in.readUnsigned(), in.readList(() -> new Slot(read.apply(in), in.readSigned()))));
        TableSpec<Object, Extent> extents = new TableSpec<>(tableName(spec), keys, extentCodec);
        TableSpec<SubKey, Page> pages = new TableSpec<>(tableName(spec) + "/pages", Pages.keys(keys), pageCodec);
        TableSpec<Object, Boolean> sweeps = sweepTable(spec, keys);
        return new Family(
                spec,
                List.of(extents, pages, sweeps),
                state -> new ListStore(spec, state, extents, pages, sweeps, freezer),
                view -> view.forKey(
                        pages,
                        (slice, key, page) -> page.slots.forEach(slot -> item(spec, "list element", view)
                                .value("value", freezer.thaw(slot.frozen))
                                .time("expires", slot.deadline))));
    }

    @Override
    int expire(Object key, int hash, Extent extent, long nowMillis, int limit) {
        int count = 0;
        for (; count < limit && extent.size > 0 && extent.firstDeadline < nowMillis; count++) {
            removeFirst(key, hash, extent);
        }
        return count;
    }

    @Override
    boolean isEmpty(Extent extent) {
        return extent.size == 0;
    }

    @Override
    public View open(Call call) {
        return new ListView(call, new KeySlots(call), freezer);
    }

    private void removeFirst(Object key, int hash, Extent extent) {
        Page page = editPage(key, hash, extent.first);
        page.slots.remove(0);
        page.start++;
        removeIfEmpty(key, hash, extent.first, page);
        extent.first++;
        if (--extent.size > 0) {
            extent.firstDeadline = slot(key, hash, extent.first).deadline;
        }
    }

    private Slot slot(Object key, int hash, long position) {
        long number = position >> PAGE_BITS;
        Page page = requireNonNull(pages.get(0, new SubKey(key, number), Pages.hash(hash, number)));
        return page.slots.get((int) (position - page.start));
    }

    /** Creates the page if this position would be its first. */
    private Page editPage(Object key, int hash, long position) {
        long number = position >> PAGE_BITS;
        SubKey subKey = new SubKey(key, number);
        Page page = pages.edit(0, subKey, Pages.hash(hash, number));
        if (page == null) {
            page = new Page(position, new ArrayList<>(2));
            pages.put(0, subKey, Pages.hash(hash, number), page);
        }
        return page;
    }

    private void removeIfEmpty(Object key, int hash, long position, Page page) {
        if (page.slots.isEmpty()) {
            long number = position >> PAGE_BITS;
            pages.remove(0, new SubKey(key, number), Pages.hash(hash, number));
        }
    }

    private final class KeySlots implements ListView.Slots {
        private final Call call;
        private @Nullable Extent extent;

        KeySlots(Call call) {
            this.call = call;
            extent = live(call);
        }

        @Override
        public long first() {
            return extent == null ? 0 : extent.first;
        }

        @Override
        public int size() {
            return extent == null ? 0 : extent.size;
        }

        @Override
        public Object read(long position) {
            return slot(call.key, call.hash, position).frozen;
        }

        @Override
        public void write(long position, Object frozen) {
            replace(position, new Slot(frozen, slot(call.key, call.hash, position).deadline));
        }

        @Override
        public void copy(long from, long to) {
            replace(to, slot(call.key, call.hash, from));
        }

        @Override
        public void append(Object frozen) {
            extent = extent == null ? create(call, new Extent()) : edit(call);
            editPage(call.key, call.hash, extent.first + extent.size)
                    .slots
                    .add(new Slot(frozen, nextDeadline(call, extent)));
            extent.size = Math.addExact(extent.size, 1);
        }

        @Override
        public void dropFirst() {
            extent = edit(call);
            removeFirst(call.key, call.hash, extent);
            dropIfEmpty(extent);
        }

        @Override
        public void dropLast() {
            extent = edit(call);
            long position = extent.first + --extent.size;
            Page page = editPage(call.key, call.hash, position);
            page.slots.remove(page.slots.size() - 1);
            removeIfEmpty(call.key, call.hash, position, page);
            dropIfEmpty(extent);
        }

        private void replace(long position, Slot slot) {
            Page page = editPage(call.key, call.hash, position);
            page.slots.set((int) (position - page.start), slot);
        }

        private void dropIfEmpty(Extent edited) {
            if (edited.size == 0) {
                remove(call, edited);
                extent = null;
            }
        }
    }
}
