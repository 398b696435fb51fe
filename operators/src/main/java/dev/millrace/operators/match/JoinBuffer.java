package dev.millrace.operators.match;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.Step;
import dev.millrace.operators.match.Bucket.Held;
import dev.millrace.operators.match.Bucket.Page;
import dev.millrace.operators.operator.StateView;
import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.operators.operator.SubKey;
import dev.millrace.operators.operator.Timed;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.keyed.TableSpec;
import dev.millrace.state.keyed.TableStore;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The stored records of one side of a join, by key and time. Owned by one task.
 *
 * <p>A key has one {@link Bucket} in each slice, its root. Once a bucket is full, further records go to up to 16 child
 * buckets that divide its span of time, and {@link Page#children} has a bit for each. A full bucket of one millisecond
 * counts further buckets of that millisecond instead. So however hot a key is, no stored value is large, no record
 * ever moves, and a search reads only buckets that overlap its range.
 */
final class JoinBuffer {
    private static final int FAN_OUT_BITS = 4;

    /** The span of {@code 1 << bits} ms that starts {@code offset} into its slice, and which of its buckets is meant. */
    record Part(long offset, int bits, int number) {
        int childBits() {
            return Math.max(0, bits - FAN_OUT_BITS);
        }

        Part child(int index) {
            return new Part(offset + ((long) index << childBits()), childBits(), 0);
        }

        Part overflow(int count) {
            return new Part(offset, 0, count);
        }

        /** It is stored, so it cannot be {@code hashCode()}, whose algorithm may change. */
        int hash() {
            long mixed = ((offset * 67 + bits) * 1_000_003 + number) * 0x9E3779B97F4A7C15L;
            return (int) (mixed >>> 32);
        }
    }

    /** The tables of one side, and the width of their slices. */
    record Spec(TableSpec<Object, Bucket> roots, TableSpec<SubKey, Bucket> branches, long sliceMillis) {
        static Spec of(String name, Step.Input input, long sliceMillis) {
            Codec<Object> keys = StepCodecs.keys(input);
            Codec<Bucket> buckets = new BucketCodec(StepCodecs.elements(input));
            return new Spec(
                    new TableSpec<>(name, keys, buckets),
                    new TableSpec<>(name + "-branches", SubKey.codec(keys, StepCodecs.key(Part.class)), buckets),
                    sliceMillis);
        }

        /** @param tracked whether the side's records know if they have been matched */
        void show(String kind, boolean tracked, StateView view) {
            Consumer<Bucket> show = bucket -> {
                for (int index = 0; index < bucket.size(); index++) {
                    Bucket.Held held = bucket.get(index);
                    StateView.Item item = view.add(kind, new Timed(held.value, held.time, held.origin));
                    if (tracked) {
                        item.value("matched", !held.awaitsMatch);
                    }
                }
            };
            view.forKey(roots, (slice, key, bucket) -> show.accept(bucket));
            view.forKey(branches, (slice, key, bucket) -> show.accept(bucket));
        }
    }

    private final TimeSlices<Object, Bucket> roots;
    private final TimeSlices<SubKey, Bucket> branches;
    private final Part root;

    JoinBuffer(TableStore state, Spec spec) {
        roots = new TimeSlices<>(state.table(spec.roots()), spec.sliceMillis());
        branches = new TimeSlices<>(state.table(spec.branches()), spec.sliceMillis());
        root = new Part(0, Long.SIZE - Long.numberOfLeadingZeros(spec.sliceMillis()), 0);
    }

    void add(Object key, int hash, Held record) {
        long slice = roots.sliceOf(record.time);
        Part part = root;
        Bucket bucket = roots.get(slice, key, hash);
        while (bucket instanceof Page full && full.size() == Page.CAPACITY) {
            Part parent = part;
            int children = full.children;
            if (parent.bits() > 0) {
                int index = (int) ((record.time - roots.startOf(slice) - parent.offset()) >> parent.childBits());
                part = parent.child(index);
                bucket = (children & (1 << index)) == 0 ? null : get(slice, key, hash, part);
                children |= 1 << index;
            } else {
                bucket = children == 0 ? full : get(slice, key, hash, parent.overflow(children));
                if (requireNonNull(bucket).size() == Page.CAPACITY) {
                    bucket = null;
                    children++;
                }
                part = parent.overflow(children);
            }
            if (children != full.children) {
                ((Page) edit(slice, key, hash, parent)).children = children;
            }
        }
        if (bucket == null) {
            put(slice, key, hash, part, record);
        } else if (bucket instanceof Held only) {
            Page page = new Page(2);
            page.add(only);
            page.add(record);
            put(slice, key, hash, part, page);
        } else {
            ((Page) edit(slice, key, hash, part)).add(record);
        }
    }

    /** Appends the key's records with times from {@code from} to {@code to}, and notes that they have a match. */
    void match(Object key, int hash, long from, long to, List<Held> found) {
        for (long slice = roots.sliceOf(from); roots.startOf(slice) <= to; slice++) {
            Bucket bucket = roots.get(slice, key, hash);
            if (bucket != null) {
                search(new Search(slice, key, hash, from, to, false), root, bucket, found);
            }
        }
    }

    /** Appends the key's records of that time that await a match. */
    void findUnmatched(Object key, int hash, long time, List<Held> found) {
        long slice = roots.sliceOf(time);
        Bucket bucket = requireNonNull(roots.get(slice, key, hash));
        search(new Search(slice, key, hash, time, time, true), root, bucket, found);
    }

    boolean expire(long watermark, long keepMillis) {
        return roots.expire(watermark, keepMillis) && branches.expire(watermark, keepMillis);
    }

    private record Search(long slice, Object key, int hash, long from, long to, boolean forUnmatched) {}

    private void search(Search search, Part part, Bucket bucket, List<Held> found) {
        for (int i = bucket.firstFrom(search.from()); i < bucket.size() && bucket.get(i).time <= search.to(); i++) {
            Held record = bucket.get(i);
            if (record.awaitsMatch || !search.forUnmatched()) {
                found.add(record);
            }
            if (record.awaitsMatch && !search.forUnmatched()) {
                edit(search.slice(), search.key(), search.hash(), part).get(i).awaitsMatch = false;
            }
        }
        if (bucket instanceof Page page && page.children != 0) {
            searchChildren(search, part, page.children, found);
        }
    }

    private void searchChildren(Search search, Part parent, int children, List<Held> found) {
        int count = parent.bits() == 0 ? children : 1 << FAN_OUT_BITS;
        for (int index = 0; index < count; index++) {
            if (parent.bits() > 0 && (children & (1 << index)) == 0) {
                continue;
            }
            Part child = parent.bits() == 0 ? parent.overflow(index + 1) : parent.child(index);
            long start = roots.startOf(search.slice()) + child.offset();
            if (start <= search.to() && start + (1L << child.bits()) > search.from()) {
                Bucket bucket = requireNonNull(get(search.slice(), search.key(), search.hash(), child));
                search(search, child, bucket, found);
            }
        }
    }

    private @Nullable Bucket get(long slice, Object key, int hash, Part branch) {
        return branches.get(slice, new SubKey(key, branch), SubKey.hash(hash, branch.hash()));
    }

    private Bucket edit(long slice, Object key, int hash, Part part) {
        return part.equals(root)
                ? roots.edit(slice, key, hash)
                : branches.edit(slice, new SubKey(key, part), SubKey.hash(hash, part.hash()));
    }

    private void put(long slice, Object key, int hash, Part part, Bucket bucket) {
        if (part.equals(root)) {
            roots.put(slice, key, hash, bucket);
        } else {
            branches.put(slice, new SubKey(key, part), SubKey.hash(hash, part.hash()), bucket);
        }
    }
}
