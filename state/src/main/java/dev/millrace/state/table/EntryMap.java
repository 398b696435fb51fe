package dev.millrace.state.table;

import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The entries of one slice. It is a hash table of its own, and not a {@code HashMap}, so that it can use the hash that
 * the shuffle computed and keep an entry's marks in the entry: an update is one probe and no allocation.
 */
public abstract class EntryMap<K, E extends EntryMap.Node<K, E>> {
    private static final int FEWEST_CHAINS = 4;

    /** What a backend's entries extend. */
    public abstract static class Node<K, E> {
        public final K key;
        public final int hash;

        @Nullable
        E next;

        protected Node(K key, int hash) {
            this.key = key;
            this.hash = hash;
        }

        /** What a lookup goes on to read. */
        protected abstract @Nullable Object value();
    }

    public final long id;

    private @Nullable E[] chains = newChains(FEWEST_CHAINS);
    private int size;
    private int drainIndex;

    protected EntryMap(long id) {
        this.id = id;
    }

    public final int size() {
        return size;
    }

    public final boolean isEmpty() {
        return size == 0;
    }

    public final @Nullable E find(K key, int hash) {
        E entry = chains[hash & (chains.length - 1)];
        while (entry != null && (entry.hash != hash || !entry.key.equals(key))) {
            entry = entry.next;
        }
        return entry;
    }

    /**
     * Reads what lookups of these hashes will. A lookup waits for each read in turn, but here the processor overlaps
     * those of many keys.
     *
     * @return a number of no meaning, which must be kept so that the compiler keeps the reads
     */
    final int prefetch(int[] hashes, int count) {
        @Nullable E[] heads = newChains(count);
        for (int i = 0; i < count; i++) {
            heads[i] = chains[hashes[i] & (chains.length - 1)];
        }
        int read = 0;
        for (E head : heads) {
            read += head == null ? 0 : head.hash;
        }
        for (int i = 0; i < count; i++) {
            E head = heads[i];
            heads[i] = head == null || head.hash == hashes[i] ? head : head.next;
        }
        for (E entry : heads) {
            read += entry == null ? 0 : entry.hash;
        }
        for (E entry : heads) {
            if (entry != null) {
                read += (entry.key instanceof Long ? 1 : 0) + (entry.value() instanceof Long ? 1 : 0);
            }
        }
        return read;
    }

    /** The key must be absent. */
    public final void add(E entry) {
        if (++size > chains.length - (chains.length >> 2)) {
            resize(chains.length * 2);
        }
        link(entry);
    }

    public final void unlink(E entry) {
        int index = entry.hash & (chains.length - 1);
        E before = requireNonNull(chains[index]);
        if (before == entry) {
            chains[index] = entry.next;
        } else {
            while (before.next != entry) {
                before = requireNonNull(before.next);
            }
            before.next = entry.next;
        }
        entry.next = null;
        // A table that was once large would keep its memory, and make any() search far for each of a few entries.
        if (--size < chains.length >> 5) {
            resize(chains.length >> 3);
        }
    }

    /** Some entry. It searches on from the last one found, so emptying a slice passes over it once. */
    public final E any() {
        while (true) {
            E entry = chains[drainIndex];
            if (entry != null) {
                return entry;
            }
            drainIndex = (drainIndex + 1) & (chains.length - 1);
        }
    }

    /** The action must not add or unlink. */
    public final void forEach(Consumer<E> action) {
        forEach(chains, action);
    }

    public final void clear() {
        chains = newChains(FEWEST_CHAINS);
        size = 0;
        drainIndex = 0;
    }

    private void resize(int length) {
        @Nullable E[] old = chains;
        chains = newChains(length);
        drainIndex = 0;
        forEach(old, this::link);
    }

    private void link(E entry) {
        int index = entry.hash & (chains.length - 1);
        entry.next = chains[index];
        chains[index] = entry;
    }

    private void forEach(@Nullable E[] heads, Consumer<E> action) {
        for (E entry : heads) {
            while (entry != null) {
                E next = entry.next;
                action.accept(entry);
                entry = next;
            }
        }
    }

    @SuppressWarnings("unchecked") // The array never leaves this class.
    private @Nullable E[] newChains(int length) {
        return (E[]) new Node<?, ?>[length];
    }
}
