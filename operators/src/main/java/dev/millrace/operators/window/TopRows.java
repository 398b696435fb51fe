package dev.millrace.operators.window;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.Row;
import dev.millrace.api.Window;
import dev.millrace.api.internal.Bounds;
import dev.millrace.api.internal.Step;
import dev.millrace.api.internal.Top;
import dev.millrace.operators.measure.Figures;
import dev.millrace.operators.measure.MeasuredRow;
import dev.millrace.operators.measure.Measures;
import dev.millrace.operators.measure.StoredMeasure;
import dev.millrace.operators.operator.ListCodec;
import dev.millrace.operators.operator.Operator;
import dev.millrace.operators.operator.OperatorContext;
import dev.millrace.operators.operator.OperatorPlan;
import dev.millrace.operators.operator.StateView;
import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.operators.operator.SubKey;
import dev.millrace.protocol.Booking;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.Receiver;
import dev.millrace.protocol.StepContext;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.codec.Codecs;
import dev.millrace.state.codec.KeyCodec;
import dev.millrace.state.keyed.StateTable;
import dev.millrace.state.keyed.TableSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Ranks the rows of each window, which all come to one task. Of final rows it keeps only the best. A row that is not
 * final can fall and let another in, so for those it also keeps every key's latest, in buckets by the key's hash.
 */
final class TopRows implements OperatorPlan {
    /** One key's row, with the value by which it ranks. */
    private record Standing(
            Object key, Figures results, @Nullable Object score) {}

    private static final int BUCKETS = 256;

    private final Top top;
    private final Measures measures;
    private final KeyCodec<Object> keys;
    private final Comparator<Standing> order;
    private final TableSpec<Object, List<Standing>> finalTable;
    private final TableSpec<Object, List<Standing>> leaderTable;
    private final TableSpec<SubKey, Map<Object, Standing>> bucketTable;

    /** The windows whose leaders have changed, and whether they have to be found again. */
    private final TableSpec<Object, Boolean> changeTable;

    TopRows(Top top) {
        this.top = top;
        measures = new Measures(top.rows().measures());
        keys = StepCodecs.key(top.keyType());
        Comparator<Object> keyOrder = Comparable.class.isAssignableFrom(top.keyType())
                ? TopRows::compare
                : Comparator.comparing(keys::toBytes, Arrays::compareUnsigned);
        order = Comparator.comparing(Standing::score, Comparator.nullsFirst(TopRows::compare))
                .reversed()
                .thenComparing(Standing::key, keyOrder);
        Codec<Object> windows = StepCodecs.key(Bounds.class);
        Codec<List<Standing>> standings = new ListCodec<>(standingCodec());
        finalTable = new TableSpec<>("finals", windows, standings);
        leaderTable = new TableSpec<>("leaders", windows, standings);
        bucketTable =
                new TableSpec<>("rows", SubKey.codec(windows, StepCodecs.key(Integer.class)), bucketCodec(standings));
        changeTable = new TableSpec<>("changes", windows, Codecs.forValue(Boolean.class));
    }

    @Override
    public String signature() {
        return signature(UnaryOperator.identity());
    }

    /** Only the best rows are kept, so what they rank by cannot change. The other measures can. */
    @Override
    public String signature(UnaryOperator<String> formerName) {
        StoredMeasure by = measures.describeResult(top.by());
        return "the top %d by '%s' (%s, a %s), keyed by %s"
                .formatted(top.limit(), formerName.apply(by.name()), by.kind(), by.schema(), keys.schema());
    }

    @Override
    public List<TableSpec<?, ?>> tables() {
        return List.of(finalTable, leaderTable, bucketTable, changeTable);
    }

    @Override
    public void showKey(Object key, StateView view) {
        Bounds bounds = (Bounds) key;
        Span window = new Span(bounds.startMillis(), bounds.endMillis(), false);
        BiConsumer<String, Standing> show = (kind, standing) -> view.add(kind)
                .value("key", standing.key)
                .measures(measures.row(standing.key, window, standing.results));
        view.forKey(finalTable, (end, same, best) -> best.forEach(one -> show.accept("final row", one)));
        view.forKey(leaderTable, (end, same, best) -> best.forEach(one -> show.accept("leader", one)));
        view.forKey(bucketTable, (end, bucket, rows) -> rows.values().forEach(one -> show.accept("latest row", one)));
    }

    @Override
    public Codec<Object> inputCodec(Step step, int input) {
        Codec<Figures> figures = measures.resultsCodec();
        return StepCodecs.inFlight(
                MeasuredRow.class,
                keys.schema() + " with " + figures.schema(),
                (row, out) -> {
                    keys.write(row.key(), out);
                    Window window = row.window();
                    out.writeSigned(window.startMillis())
                            .writeSigned(window.endMillis())
                            .writeBoolean(window.isFinal());
                    figures.write(row.results(), out);
                },
                in -> measures.row(
                        keys.read(in), new Span(in.readSigned(), in.readSigned(), in.readBoolean()), figures.read(in)));
    }

    @Override
    public Operator create(OperatorContext context) {
        return new Instance(context);
    }

    @SuppressWarnings("unchecked") // The API demands a comparable measure, and keys are checked.
    private static int compare(Object one, Object other) {
        return ((Comparable<Object>) one).compareTo(other);
    }

    private Standing standing(MeasuredRow row) {
        return new Standing(row.key(), row.results(), row.get(top.by()));
    }

    private Codec<Standing> standingCodec() {
        Span anyWindow = new Span(0, 1, false);
        return new Enclosing<>(measures.resultsCodec()) {
            @Override
            public void write(Standing standing, ByteWriter out) {
                keys.write(standing.key, out);
                inner.write(standing.results, out);
            }

            @Override
            Standing read(ByteReader in, Function<ByteReader, Figures> readInner) {
                return standing(measures.row(keys.read(in), anyWindow, readInner.apply(in)));
            }
        };
    }

    private static Codec<Map<Object, Standing>> bucketCodec(Codec<List<Standing>> standings) {
        return new Enclosing<>(standings) {
            @Override
            public void write(Map<Object, Standing> bucket, ByteWriter out) {
                inner.write(List.copyOf(bucket.values()), out);
            }

            @Override
            Map<Object, Standing> read(ByteReader in, Function<ByteReader, List<Standing>> readInner) {
                Map<Object, Standing> bucket = new LinkedHashMap<>();
                readInner.apply(in).forEach(standing -> bucket.put(standing.key, standing));
                return bucket;
            }
        };
    }

    /** Returns whether the row is among the best. */
    private boolean offer(List<Standing> best, Standing row) {
        if (best.size() == top.limit()) {
            if (order.compare(row, best.get(best.size() - 1)) > 0) {
                return false;
            }
            best.remove(best.size() - 1);
        }
        best.add(~Collections.binarySearch(best, row, order), row);
        return true;
    }

    private final class Instance implements Operator {
        private final Agenda<Object, List<Standing>> finals;
        private final StateTable<Object, List<Standing>> leaders;
        private final StateTable<SubKey, Map<Object, Standing>> buckets;
        private final Agenda<Object, Boolean> changes;
        private final Receiver out;
        private final StepContext step;

        Instance(OperatorContext context) {
            finals = new Agenda<>(context.state().table(finalTable));
            leaders = context.state().table(leaderTable);
            buckets = context.state().table(bucketTable);
            changes = new Agenda<>(context.state().table(changeTable));
            out = context.output(0);
            step = context.step();
        }

        @Override
        public void onRecord(
                int input, Object window, int hash, Object value, long time, long stamp, @Nullable Origin origin) {
            MeasuredRow row = (MeasuredRow) value;
            long end = row.window().endMillis();
            if (end - 1 <= stamp) {
                throw new IllegalStateException("A watermark overtook the rows of its window");
            }
            step.book(Booking.COMBINED, 1);
            if (!row.window().isFinal()) {
                update(end, window, hash, standing(row));
                return;
            }
            List<Standing> best = finals.edit(end, window, hash);
            if (best == null) {
                best = new ArrayList<>();
                finals.put(end, window, hash, best);
            }
            offer(best, standing(row));
        }

        private void update(long end, Object window, int hash, Standing row) {
            int number = keys.hash(row.key) & (BUCKETS - 1);
            SubKey place = new SubKey(window, number);
            Map<Object, Standing> bucket = buckets.edit(end, place, SubKey.hash(hash, number));
            if (bucket == null) {
                bucket = new LinkedHashMap<>();
                buckets.put(end, place, SubKey.hash(hash, number), bucket);
            }
            Standing old = bucket.put(row.key, row);
            if (Boolean.TRUE.equals(changes.edit(end, window, hash))) {
                return;
            }
            List<Standing> best = leaders.edit(end, window, hash);
            if (best == null) {
                best = new ArrayList<>();
                leaders.put(end, window, hash, best);
            }
            int rank = old == null ? -1 : Collections.binarySearch(best, old, order);
            // Below the last leader, another key may be ahead of it.
            boolean fellOut =
                    rank >= 0 && best.size() == top.limit() && order.compare(row, best.get(best.size() - 1)) > 0;
            if (rank >= 0) {
                best.remove(rank);
            }
            if (offer(best, row)) {
                changes.put(end, window, hash, fellOut);
            }
        }

        @Override
        public long advance(long watermark) {
            // There are no more of these than the last batch had rows.
            for (long end; (end = changes.firstUpTo(Agenda.NEVER)) != Agenda.NEVER; ) {
                changes.drain(end, STEP_ENTRIES, (window, hash, stale) -> emitLeaders((Bounds) window, hash, stale));
            }
            int budget = Math.max(1, STEP_ENTRIES / top.limit());
            while (true) {
                long end = finals.firstEndDueAt(watermark);
                if (end == Agenda.NEVER) {
                    return watermark;
                }
                if (budget == 0) {
                    return end - 2;
                }
                budget -= finals.drain(end, budget, (window, hash, best) -> emit((Bounds) window, true, best));
                leaders.drop(end);
                buckets.drop(end);
            }
        }

        private void emitLeaders(Bounds window, int hash, boolean stale) {
            List<Standing> best = requireNonNull(leaders.edit(window.endMillis(), window, hash));
            if (stale) {
                best.clear();
                for (int number = 0; number < BUCKETS; number++) {
                    Map<Object, Standing> bucket =
                            buckets.get(window.endMillis(), new SubKey(window, number), SubKey.hash(hash, number));
                    if (bucket != null) {
                        bucket.values().forEach(row -> offer(best, row));
                    }
                }
            }
            emit(window, false, best);
        }

        private void emit(Bounds bounds, boolean isFinal, List<Standing> best) {
            Span window = new Span(bounds.startMillis(), bounds.endMillis(), isFinal);
            List<Row<Object>> rows = best.stream()
                    .<Row<Object>>map(row -> measures.row(row.key, window, row.results))
                    .toList();
            out.accept(new Top.Ranked(window, rows), bounds.endMillis() - 1, bounds.endMillis() - 2, null);
        }
    }
}
