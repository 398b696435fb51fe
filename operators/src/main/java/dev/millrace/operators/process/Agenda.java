package dev.millrace.operators.process;

import static java.util.Objects.requireNonNull;

import dev.millrace.operators.operator.ListCodec;
import dev.millrace.operators.operator.StateView;
import dev.millrace.operators.operator.SubKey;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.keyed.StateTable;
import dev.millrace.state.keyed.TableSpec;
import dev.millrace.state.keyed.TableStore;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/**
 * Items that wait for a time, and are then given out in a fixed order for each key. The items of one key and time are
 * paged, so that a great many of them neither make each checkpoint larger nor hold up a barrier.
 */
final class Agenda<E> {
    private static final int PAGE_ITEMS = 128;

    /** The items of one key and time: full pages, and then the rest. */
    static final class Moment<E> {
        int firstPage;
        int endPage;
        boolean sorted;
        List<E> rest = new ArrayList<>(2);
    }

    record Tables<E>(TableSpec<Object, Moment<E>> moments, TableSpec<SubKey, List<E>> pages) {
        @SuppressWarnings("unchecked") // The inner codec is that of the lists.
        static <E> Tables<E> of(String name, Codec<Object> keys, Codec<E> items) {
            ListCodec<E> lists = new ListCodec<>(items);
            Codec<Moment<E>> moments = new Wrapping<>(
                    (Codec<Object>) (Codec<?>) lists,
                    (moment, out) -> {
                        out.writeUnsigned(moment.firstPage).writeUnsigned(moment.endPage);
                        lists.write(moment.rest, out.writeBoolean(moment.sorted));
                    },
                    (in, readList) -> {
                        Moment<E> moment = new Moment<>();
                        moment.firstPage = in.readBelow(Integer.MAX_VALUE);
                        moment.endPage = in.readBelow(Integer.MAX_VALUE);
                        moment.sorted = in.readBoolean();
                        moment.rest = (List<E>) readList.apply(in);
                        return moment;
                    });
            return new Tables<>(
                    new TableSpec<>(name, keys, moments), new TableSpec<>(name + "/pages", Pages.keys(keys), lists));
        }

        /** The stored items of the key that is being described. */
        void forEach(StateView view, Consumer<E> action) {
            view.forKey(pages, (time, page, items) -> items.forEach(action));
            view.forKey(moments, (time, key, moment) -> moment.rest.forEach(action));
        }

        List<TableSpec<?, ?>> all() {
            return List.of(moments, pages);
        }
    }

    interface Visitor<E> {
        /** It may add items to this agenda only at later times. */
        void visit(long time, Object key, int hash, E item);
    }

    private final Slices<Moment<E>> moments;
    private final StateTable<SubKey, List<E>> pages;
    private final Comparator<? super E> order;

    /** @param order items that it does not tell apart stay in the order in which they were added */
    Agenda(TableStore state, Tables<E> tables, Comparator<? super E> order) {
        moments = new Slices<>(state.table(tables.moments()));
        pages = state.table(tables.pages());
        this.order = order;
    }

    /** As {@link Slices#first()}. */
    long first() {
        return moments.first();
    }

    void add(long time, Object key, int hash, E item) {
        Moment<E> moment = moments.table.edit(time, key, hash);
        if (moment == null) {
            moment = new Moment<>();
            moments.put(time, key, hash, moment);
        }
        moment.sorted = false;
        append(time, key, hash, moment, item);
    }

    /** Removes the item unless it has been paged, so the visitor must be ready to meet it still. */
    void withdraw(long time, Object key, int hash, E item) {
        Moment<E> moment = moments.table.edit(time, key, hash);
        if (moment != null && moment.rest.remove(item) && moment.rest.isEmpty() && moment.firstPage == moment.endPage) {
            moments.table.remove(time, key, hash);
        }
    }

    /** Gives out about {@code budget} items of the time {@link #first()}. Returns the work done, which is at least 1. */
    int fire(int budget, Visitor<E> visitor) {
        long time = moments.first();
        int done = 1;
        for (Slices.Entry<Moment<E>> entry : moments.take()) {
            Object key = entry.key();
            int hash = entry.hash();
            Moment<E> moment = entry.value();
            if (done > budget) {
                moments.put(time, key, hash, moment);
                continue;
            }
            sort(time, key, hash, moment);
            List<E> items = moment.rest;
            if (moment.firstPage < moment.endPage) {
                items = takePage(time, key, hash, moment.firstPage++);
                moments.put(time, key, hash, moment);
            }
            for (E item : items) {
                visitor.visit(time, key, hash, item);
            }
            done += items.size();
        }
        return done;
    }

    private void sort(long time, Object key, int hash, Moment<E> moment) {
        if (moment.sorted) {
            return;
        }
        if (moment.firstPage == moment.endPage) {
            moment.rest.sort(order);
        } else {
            List<E> all = new ArrayList<>();
            while (moment.firstPage < moment.endPage) {
                all.addAll(takePage(time, key, hash, moment.firstPage++));
            }
            all.addAll(moment.rest);
            all.sort(order);
            moment.rest = new ArrayList<>();
            all.forEach(item -> append(time, key, hash, moment, item));
        }
        moment.sorted = true;
    }

    private void append(long time, Object key, int hash, Moment<E> moment, E item) {
        if (moment.rest.size() == PAGE_ITEMS) {
            long page = moment.endPage++;
            pages.put(time, new SubKey(key, page), Pages.hash(hash, page), moment.rest);
            moment.rest = new ArrayList<>();
        }
        moment.rest.add(item);
    }

    private List<E> takePage(long time, Object key, int hash, long page) {
        SubKey subKey = new SubKey(key, page);
        List<E> items = requireNonNull(pages.get(time, subKey, Pages.hash(hash, page)));
        pages.remove(time, subKey, Pages.hash(hash, page));
        return items;
    }
}
