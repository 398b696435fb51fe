package dev.millrace.operators.process;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.Value;
import dev.millrace.api.internal.StateSpec;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.keyed.TableSpec;
import dev.millrace.state.keyed.TableStore;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One value for each key, kept in its head. */
final class ValueStore extends KeyedStore<ValueStore.Cell> {
    static final class Cell extends KeyedStore.Head {
        @Nullable
        Object frozen;
    }

    private static final Object PLACE = "value";

    private final Freezer freezer;

    private ValueStore(
            StateSpec spec,
            TableStore state,
            TableSpec<Object, Cell> cells,
            TableSpec<Object, Boolean> sweeps,
            Freezer freezer) {
        super(spec, state, cells, sweeps);
        this.freezer = freezer;
    }

    static Family family(StateSpec spec, Codec<Object> keys) {
        Freezer freezer = new Freezer(spec.type());
        Codec<Cell> codec = new Wrapping<>(
                freezer,
                (cell, out) -> freezer.write(requireNonNull(cell.frozen), cell.writeTimes(out)),
                (in, read) -> {
                    Cell cell = new Cell();
                    cell.readTimes(in);
                    cell.frozen = read.apply(in);
                    return cell;
                });
        TableSpec<Object, Cell> cells = new TableSpec<>(tableName(spec), keys, codec);
        TableSpec<Object, Boolean> sweeps = sweepTable(spec, keys);
        return new Family(
                spec,
                List.of(cells, sweeps),
                state -> new ValueStore(spec, state, cells, sweeps, freezer),
                view -> view.forKey(
                        cells,
                        (slice, key, cell) -> item(spec, "value", view)
                                .value("value", freezer.thaw(requireNonNull(cell.frozen)))
                                .time("expires", cell.lastDeadline)));
    }

    @Override
    int expire(Object key, int hash, Cell cell, long nowMillis, int limit) {
        cell.frozen = null;
        return 1;
    }

    @Override
    boolean isEmpty(Cell cell) {
        return cell.frozen == null;
    }

    @Override
    public View open(Call call) {
        return new ValueView(call);
    }

    private final class ValueView implements Value<Object>, View {
        private final Call call;
        private final Loans loans = new Loans(freezer);
        private @Nullable Cell cell;

        ValueView(Call call) {
            this.call = call;
            cell = live(call);
        }

        @Override
        public Optional<Object> get() {
            call.requireOpen();
            return cell == null ? Optional.empty() : Optional.of(loans.lend(PLACE, requireNonNull(cell.frozen)));
        }

        @Override
        public void set(Object value) {
            call.change();
            write(loans.keep(PLACE, value));
        }

        @Override
        public void clear() {
            call.requireOpen();
            if (cell != null) {
                call.change();
                loans.forget(PLACE);
                remove(call, cell);
                cell = null;
            }
        }

        @Override
        public void settle() {
            loans.changes().values().forEach(this::write);
        }

        @Override
        public boolean isChangedInPlace() {
            return !loans.changes().isEmpty();
        }

        private void write(Object frozen) {
            cell = cell == null ? create(call, new Cell()) : edit(call);
            cell.frozen = frozen;
            cell.firstDeadline = nextDeadline(call, cell);
        }
    }
}
