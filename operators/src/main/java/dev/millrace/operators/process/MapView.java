package dev.millrace.operators.process;

import static java.util.Objects.requireNonNull;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A map in state, as one call sees it. */
final class MapView extends AbstractMap<Object, Object> implements Store.View {
    private final Call call;
    private final MapStore store;
    private final Loans loans;
    private MapStore.@Nullable Ends ends;

    // The writes so far, of which those from sameSince on were all to lastWritten.
    private long writes;
    private long sameSince;
    private @Nullable Object lastWritten;

    MapView(Call call, MapStore store, Freezer freezer) {
        this.call = call;
        this.store = store;
        loans = new Loans(freezer);
        ends = store.live(call);
    }

    @Override
    public int size() {
        call.requireOpen();
        return ends == null ? 0 : ends.size;
    }

    @Override
    public boolean containsKey(@Nullable Object part) {
        return size() > 0 && store.find(call, part) != null;
    }

    @Override
    public @Nullable Object get(@Nullable Object part) {
        MapStore.Link link = size() == 0 ? null : store.find(call, part);
        return link == null ? null : loans.lend(requireNonNull(part), link.frozen);
    }

    @Override
    public @Nullable Object put(Object part, Object value) {
        Object old = get(requireNonNull(part, "State cannot hold a null key."));
        call.change();
        ends = store.put(call, ends, part, loans.keep(part, value));
        count(part);
        return old;
    }

    @Override
    public @Nullable Object remove(@Nullable Object part) {
        Object old = get(part);
        if (old != null) {
            delete(requireNonNull(part));
        }
        return old;
    }

    @Override
    public void clear() {
        call.requireOpen();
        while (ends != null) {
            delete(requireNonNull(ends.first));
        }
    }

    @Override
    public Set<Map.Entry<Object, Object>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return MapView.this.size();
            }

            @Override
            public Iterator<Map.Entry<Object, Object>> iterator() {
                return new Walk();
            }
        };
    }

    @Override
    public void settle() {
        loans.changes().forEach((part, frozen) -> ends = store.put(call, ends, part, frozen));
    }

    @Override
    public boolean isChangedInPlace() {
        return !loans.changes().isEmpty();
    }

    private void delete(Object part) {
        call.change();
        loans.forget(part);
        ends = store.delete(call, part);
        count(part);
    }

    private void count(Object part) {
        if (!part.equals(lastWritten)) {
            lastWritten = part;
            sameSince = writes;
        }
        writes++;
    }

    /** Counts its steps, because an entry that is written on the way moves to the end and must not be met again. */
    private final class Walk implements Iterator<Map.Entry<Object, Object>> {
        private int left = size();
        private @Nullable Object next = ends == null ? null : ends.first;
        private @Nullable Object current;
        private long seenWrites = writes;

        @Override
        public boolean hasNext() {
            return left > 0;
        }

        @Override
        public Map.Entry<Object, Object> next() {
            call.requireOpen();
            if (left == 0) {
                throw new NoSuchElementException();
            }
            if (writes != seenWrites && (sameSince > seenWrites || !Objects.equals(lastWritten, current))) {
                throw new ConcurrentModificationException(
                        "While iterating over map state, only the current entry may be written or removed.");
            }
            seenWrites = writes;
            left--;
            Object part = requireNonNull(next);
            MapStore.Link link = requireNonNull(store.find(call, part));
            current = part;
            next = link.next;
            return new LiveEntry(part, loans.lend(part, link.frozen));
        }

        @Override
        public void remove() {
            if (current == null || MapView.this.remove(current) == null) {
                throw new IllegalStateException("The iterator has no current entry");
            }
        }
    }

    @SuppressWarnings("serial") // It lives no longer than its call.
    private final class LiveEntry extends AbstractMap.SimpleEntry<Object, Object> {
        LiveEntry(Object part, Object value) {
            super(part, value);
        }

        @Override
        public Object setValue(Object value) {
            put(getKey(), value);
            return super.setValue(value);
        }
    }
}
