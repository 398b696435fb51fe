package dev.millrace.operators.process;

import java.util.AbstractList;
import java.util.BitSet;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.Predicate;

/** A list in state, as one call sees it. */
final class ListView extends AbstractList<Object> implements Store.View, RandomAccess {
    /** Frozen values at consecutive positions. */
    interface Slots {
        long first();

        int size();

        Object read(long position);

        /** The position keeps its deadline. */
        void write(long position, Object frozen);

        /** Copies a value together with its deadline. */
        void copy(long from, long to);

        void append(Object frozen);

        void dropFirst();

        void dropLast();
    }

    private final Call call;
    private final Slots slots;
    private final Loans loans;

    ListView(Call call, Slots slots, Freezer freezer) {
        this.call = call;
        this.slots = slots;
        loans = new Loans(freezer);
    }

    @Override
    public int size() {
        call.requireOpen();
        return slots.size();
    }

    @Override
    public Object get(int index) {
        long position = position(index);
        return loans.lend(position, slots.read(position));
    }

    @Override
    public Object set(int index, Object value) {
        Object old = get(index);
        call.change();
        long position = position(index);
        slots.write(position, loans.keep(position, value));
        return old;
    }

    @Override
    public void add(int index, Object value) {
        Objects.checkIndex(index, size() + 1);
        call.change();
        long end = slots.first() + slots.size();
        long position = slots.first() + index;
        // Frozen first, so that a value that cannot be stored leaves the list whole.
        Object frozen = loans.keep(-1L, value);
        modCount++;
        slots.append(frozen);
        if (position < end) {
            for (long to = end; to > position; to--) {
                move(to - 1, to);
            }
            slots.write(position, frozen);
        }
        loans.move(-1L, position);
    }

    @Override
    public Object remove(int index) {
        Object old = get(index);
        removeRange(index, index + 1);
        return old;
    }

    /** Closes the gap from whichever side is shorter. */
    @Override
    protected void removeRange(int from, int to) {
        int size = size();
        int count = to - from;
        if (count == 0) {
            return;
        }
        call.change();
        modCount++;
        long first = slots.first();
        if (from <= size - to) {
            for (long position = first + from - 1; position >= first; position--) {
                move(position, position + count);
            }
            for (int dropped = 0; dropped < count; dropped++) {
                loans.forget(slots.first());
                slots.dropFirst();
            }
        } else {
            for (long position = first + to; position < first + size; position++) {
                move(position, position - count);
            }
            for (int dropped = 0; dropped < count; dropped++) {
                loans.forget(slots.first() + slots.size() - 1);
                slots.dropLast();
            }
        }
    }

    /** In one pass, where the inherited method would shift the list for each element that it removes. */
    @Override
    public boolean removeIf(Predicate<? super Object> filter) {
        int size = size();
        BitSet doomed = new BitSet();
        for (int index = 0; index < size; index++) {
            doomed.set(index, filter.test(get(index)));
        }
        if (doomed.isEmpty()) {
            return false;
        }
        call.change();
        int prefix = doomed.nextClearBit(0);
        int kept = prefix;
        for (int index = prefix; index < size; index++) {
            if (!doomed.get(index) && kept++ != index) {
                move(position(index), position(kept - 1));
            }
        }
        removeRange(kept, size);
        removeRange(0, prefix);
        return true;
    }

    @Override
    public void settle() {
        loans.changes().forEach((position, frozen) -> slots.write((Long) position, frozen));
    }

    @Override
    public boolean isChangedInPlace() {
        return !loans.changes().isEmpty();
    }

    private void move(long from, long to) {
        slots.copy(from, to);
        loans.move(from, to);
    }

    private long position(int index) {
        return slots.first() + Objects.checkIndex(index, size());
    }
}
