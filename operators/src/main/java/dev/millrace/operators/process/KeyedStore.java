package dev.millrace.operators.process;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.StateSpec;
import dev.millrace.operators.operator.StateView;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.codec.Codecs;
import dev.millrace.state.keyed.StateTable;
import dev.millrace.state.keyed.TableSpec;
import dev.millrace.state.keyed.TableStore;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keyed state that expires. Each key has a head, and is filed in a coarse slice shortly after its oldest item's deadline,
 * where the sweep finds it. Writing again leaves it filed there, so a busy key is swept once in a time to live.
 *
 * <p>A call removes what has expired for it before it looks. The sweep removes only what has expired for every call to
 * come, so when it runs makes no difference to them.
 *
 * @param <H> the type of the heads
 */
abstract class KeyedStore<H extends KeyedStore.Head> implements Store {
    private static final int SWEEPS_IN_TTL = 8;
    private static final Codec<Boolean> MARK = Codecs.forValue(Boolean.class);

    /** Deadlines are the last moments at which items can be seen. They never fall from one item to the next. */
    abstract static class Head {
        long sweepMillis;
        long firstDeadline;
        long lastDeadline;

        final ByteWriter writeTimes(ByteWriter out) {
            return out.writeSigned(firstDeadline)
                    .writeSigned(lastDeadline - firstDeadline)
                    .writeSigned(sweepMillis - firstDeadline);
        }

        final void readTimes(ByteReader in) {
            firstDeadline = in.readSigned();
            lastDeadline = firstDeadline + in.readSigned();
            sweepMillis = firstDeadline + in.readSigned();
        }
    }

    /**
     * A declared state, ready to be opened in each task.
     *
     * @param show describes what a checkpoint holds of it for one key
     */
    record Family(
            StateSpec spec,
            List<TableSpec<?, ?>> tables,
            Function<TableStore, KeyedStore<?>> open,
            Consumer<StateView> show) {}

    final StateTable<Object, H> heads;
    private final Slices<Boolean> sweeps;
    private final long ttlMillis;
    private final long sweepEveryMillis;
    private final boolean byClock;

    KeyedStore(StateSpec spec, TableStore state, TableSpec<Object, H> heads, TableSpec<Object, Boolean> sweeps) {
        this.heads = state.table(heads);
        this.sweeps = new Slices<>(state.table(sweeps));
        ttlMillis = spec.ttlMillis();
        sweepEveryMillis = Math.max(1, ttlMillis / SWEEPS_IN_TTL);
        byClock = spec.byClock();
    }

    /** It holds the kind and the clock, so that a change of either is refused. A state's own name has no slash. */
    static String tableName(StateSpec spec) {
        String kind = spec.kind().name().toLowerCase(Locale.ROOT) + (spec.byClock() ? " by wall clock" : "");
        return kind + "/" + spec.name();
    }

    /** Begins an item of a state that is being described. */
    static StateView.Item item(StateSpec spec, String kind, StateView view) {
        return spec.name().isEmpty() ? view.add("state") : view.add(kind).value("state", spec.name());
    }

    static TableSpec<Object, Boolean> sweepTable(StateSpec spec, Codec<Object> keys) {
        return new TableSpec<>(tableName(spec) + "/expiry", keys, MARK);
    }

    /**
     * Removes up to {@code limit} items whose deadlines are before {@code nowMillis}, of which the head has at least one.
     * The head is marked as changed. Returns how many.
     */
    abstract int expire(Object key, int hash, H head, long nowMillis, int limit);

    abstract boolean isEmpty(H head);

    final boolean byClock() {
        return byClock;
    }

    final long firstSweepMillis() {
        return sweeps.first();
    }

    /** Removes about {@code budget} items with deadlines up to {@code millis}. Returns the work done, at least 1. */
    final int sweep(long millis, int budget) {
        int done = 1;
        for (Slices.Entry<Boolean> entry : sweeps.take()) {
            H head = requireNonNull(heads.edit(0, entry.key(), entry.hash()));
            if (head.firstDeadline <= millis) {
                done += expire(entry.key(), entry.hash(), head, millis + 1, Math.max(1, budget - done));
            }
            if (isEmpty(head)) {
                heads.remove(0, entry.key(), entry.hash());
            } else {
                file(entry.key(), entry.hash(), head);
                done++;
            }
        }
        return done;
    }

    /** The head of the call's key, without what has expired; null if nothing is left. It must not be changed. */
    final @Nullable H live(Call call) {
        H head = heads.get(0, call.key, call.hash);
        if (head != null && head.firstDeadline < now(call)) {
            head = edit(call);
            expire(call.key, call.hash, head, now(call), Integer.MAX_VALUE);
            if (isEmpty(head)) {
                remove(call, head);
                return null;
            }
        }
        return head;
    }

    final H edit(Call call) {
        return requireNonNull(heads.edit(0, call.key, call.hash));
    }

    /** Stores a new head, whose first item is about to be written. */
    final H create(Call call, H head) {
        head.firstDeadline = now(call) + ttlMillis;
        head.lastDeadline = head.firstDeadline;
        heads.put(0, call.key, call.hash, head);
        file(call.key, call.hash, head);
        return head;
    }

    /** The deadline of an item that the call writes as the head's last. */
    final long nextDeadline(Call call, H head) {
        head.lastDeadline = Math.max(head.lastDeadline, now(call) + ttlMillis);
        return head.lastDeadline;
    }

    final void remove(Call call, H head) {
        heads.remove(0, call.key, call.hash);
        sweeps.table.remove(head.sweepMillis, call.key, call.hash);
    }

    private long now(Call call) {
        return byClock ? call.clockMillis() : call.expiryMillis();
    }

    private void file(Object key, int hash, H head) {
        head.sweepMillis = head.firstDeadline + Math.floorMod(-head.firstDeadline, sweepEveryMillis);
        sweeps.put(head.sweepMillis, key, hash, true);
    }
}
