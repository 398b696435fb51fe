package dev.millrace.operators.process;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.StateSpec;
import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.operators.operator.SubKey;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.codec.KeyCodec;
import dev.millrace.state.keyed.StateTable;
import dev.millrace.state.keyed.TableSpec;
import dev.millrace.state.keyed.TableStore;
import java.lang.invoke.MethodType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A map for each key, with one table entry for each of its entries. Tables cannot be scanned, so the entries are linked, in
 * the order in which they were last written. That is also the order in which they expire, and no sweep can disturb it.
 */
final class MapStore extends KeyedStore<MapStore.Ends> {
    static final class Ends extends KeyedStore.Head {
        int size;

        @Nullable
        Object first;

        @Nullable
        Object last;
    }

    static final class Link {
        Object frozen;
        long deadline;

        @Nullable
        Object previous;

        @Nullable
        Object next;

        Link(Object frozen, long deadline, @Nullable Object previous, @Nullable Object next) {
            this.frozen = frozen;
            this.deadline = deadline;
            this.previous = previous;
            this.next = next;
        }
    }

    private record Tables(
            TableSpec<Object, Ends> ends, TableSpec<SubKey, Link> links, TableSpec<Object, Boolean> sweeps) {}

    private final StateTable<SubKey, Link> links;
    private final Class<?> partType;
    private final KeyCodec<Object> parts;
    private final Freezer freezer;

    private MapStore(StateSpec spec, TableStore state, Tables tables, KeyCodec<Object> parts, Freezer freezer) {
        super(spec, state, tables.ends, tables.sweeps);
        links = state.table(tables.links);
        partType = MethodType.methodType(spec.keyType()).wrap().returnType();
        this.parts = parts;
        this.freezer = freezer;
    }

    static Family family(StateSpec spec, Codec<Object> keys) {
        Freezer freezer = new Freezer(spec.type());
        KeyCodec<Object> parts = StepCodecs.key(spec.keyType());
        Codec<Ends> endsCodec = Wrapping.plain(
                (ends, out) -> {
                    ends.writeTimes(out).writeUnsigned(ends.size);
                    writePart(parts, ends.first, out);
                    writePart(parts, ends.last, out);
                },
                in -> {
                    Ends ends = new Ends();
                    ends.readTimes(in);
                    ends.size = in.readBelow(Integer.MAX_VALUE);
                    ends.first = readPart(parts, in);
                    ends.last = readPart(parts, in);
                    return ends;
                });
        Codec<Link> linkCodec = new Wrapping<>(
                freezer,
                (link, out) -> {
                    freezer.write(link.frozen, out);
                    writePart(parts, link.previous, out.writeSigned(link.deadline));
                    writePart(parts, link.next, out);
                },
                (in, read) -> new Link(read.apply(in), in.readSigned(), readPart(parts, in), readPart(parts, in)));
        Tables tables = new Tables(
                new TableSpec<>(tableName(spec), keys, endsCodec),
                new TableSpec<>(tableName(spec) + "/entries", SubKey.codec(keys, parts), linkCodec),
                sweepTable(spec, keys));
        return new Family(
                spec,
                List.of(tables.ends, tables.links, tables.sweeps),
                state -> new MapStore(spec, state, tables, parts, freezer),
                view -> view.forKey(
                        tables.links,
                        (slice, key, link) -> item(spec, "map entry", view)
                                .value("key", key.part())
                                .value("value", freezer.thaw(link.frozen))
                                .time("expires", link.deadline)));
    }

    @Override
    int expire(Object key, int hash, Ends ends, long nowMillis, int limit) {
        int count = 0;
        for (; count < limit && ends.first != null && ends.firstDeadline < nowMillis; count++) {
            delete(key, hash, ends, ends.first);
        }
        return count;
    }

    @Override
    boolean isEmpty(Ends ends) {
        return ends.size == 0;
    }

    @Override
    public View open(Call call) {
        return new MapView(call, this, freezer);
    }

    /** Null also for an object that cannot be one of the map's keys. */
    @Nullable
    Link find(Call call, @Nullable Object part) {
        return part != null && partType.isInstance(part)
                ? links.get(0, new SubKey(call.key, part), hash(call.hash, part))
                : null;
    }

    /** Makes the entry the map's last. Takes and returns the head of the call's key. */
    Ends put(Call call, @Nullable Ends before, Object part, Object frozen) {
        SubKey subKey = new SubKey(call.key, part);
        int subHash = hash(call.hash, part);
        Link link = before == null ? null : links.edit(0, subKey, subHash);
        Ends ends = before == null ? create(call, new Ends()) : edit(call);
        if (link == null) {
            link = new Link(frozen, 0, null, null);
            links.put(0, subKey, subHash, link);
            ends.size = Math.addExact(ends.size, 1);
            append(call, ends, part, link);
        } else if (link.next != null) {
            unlink(call.key, call.hash, ends, link);
            append(call, ends, part, link);
        }
        link.frozen = frozen;
        link.deadline = nextDeadline(call, ends);
        if (link.previous == null) {
            ends.firstDeadline = link.deadline;
        }
        return ends;
    }

    /** Removes an entry that exists. Returns the head of the call's key, or null if that was its last entry. */
    @Nullable
    Ends delete(Call call, Object part) {
        Ends ends = edit(call);
        delete(call.key, call.hash, ends, part);
        if (ends.size > 0) {
            return ends;
        }
        remove(call, ends);
        return null;
    }

    private void delete(Object key, int hash, Ends ends, Object part) {
        SubKey subKey = new SubKey(key, part);
        int subHash = hash(hash, part);
        unlink(key, hash, ends, requireNonNull(links.get(0, subKey, subHash)));
        links.remove(0, subKey, subHash);
        ends.size--;
    }

    private void append(Call call, Ends ends, Object part, Link link) {
        link.previous = ends.last;
        link.next = null;
        if (ends.last == null) {
            ends.first = part;
        } else {
            editLink(call.key, call.hash, ends.last).next = part;
        }
        ends.last = part;
    }

    private void unlink(Object key, int hash, Ends ends, Link link) {
        if (link.previous == null) {
            ends.first = link.next;
        } else {
            editLink(key, hash, link.previous).next = link.next;
        }
        if (link.next == null) {
            ends.last = link.previous;
        } else {
            Link next = editLink(key, hash, link.next);
            next.previous = link.previous;
            if (link.previous == null) {
                ends.firstDeadline = next.deadline;
            }
        }
    }

    private Link editLink(Object key, int hash, Object part) {
        return requireNonNull(links.edit(0, new SubKey(key, part), hash(hash, part)));
    }

    private int hash(int keyHash, Object part) {
        return SubKey.hash(keyHash, parts.hash(part));
    }

    private static void writePart(Codec<Object> parts, @Nullable Object part, ByteWriter out) {
        out.writeBoolean(part != null);
        if (part != null) {
            parts.write(part, out);
        }
    }

    private static @Nullable Object readPart(Codec<Object> parts, ByteReader in) {
        return in.readBoolean() ? parts.read(in) : null;
    }
}
