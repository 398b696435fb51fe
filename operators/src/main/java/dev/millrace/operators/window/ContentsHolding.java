package dev.millrace.operators.window;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.Reject;
import dev.millrace.api.internal.Aggregate;
import dev.millrace.api.internal.Contents;
import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.Step;
import dev.millrace.api.internal.WindowSpec;
import dev.millrace.operators.measure.Accumulator;
import dev.millrace.operators.measure.Measures;
import dev.millrace.operators.operator.OperatorContext;
import dev.millrace.operators.operator.StateView;
import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.operators.operator.SubKey;
import dev.millrace.operators.operator.Timed;
import dev.millrace.protocol.Booking;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.StepContext;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.keyed.TableSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Keeps every record of a window, and at each firing evicts, and calls the user's function or computes measures. */
final class ContentsHolding implements Holding<Pages.Shelf> {
    /** The value of the dead letter for a firing that was rejected. */
    private record Rejected(Object key, long start, long end) {}

    private final WindowSpec windows;
    private final Operation.Windowing operation;
    private final @Nullable Measures measures;
    private final List<Codec<Object>> inputs;
    private final Codec<Held> records;
    private final TableSpec<SubKey, List<Held>> pageTable;
    private final Comparator<Held> order;

    /** @param operation {@link Contents} or {@link Aggregate} */
    ContentsHolding(Step step, WindowSpec windows, Operation.Windowing operation) {
        this.windows = windows;
        this.operation = operation;
        measures = operation instanceof Aggregate aggregate ? new Measures(aggregate.measures()) : null;
        inputs = step.inputs().stream().map(StepCodecs::elements).toList();
        records = Held.codec(inputs);
        pageTable = Pages.table(StepCodecs.keys(step.inputs().get(0)), records);
        // The rows of a window have no origin, and the pairs of a join can share one.
        order = Comparator.comparing(Held::timed, Timed.ORDER)
                .thenComparingInt(Held::input)
                .thenComparing(this::encode, Arrays::compare);
    }

    @Override
    public String signature() {
        return "keeping records";
    }

    @Override
    public Codec<Pages.Shelf> codec() {
        return Pages.codec(records);
    }

    @Override
    public List<TableSpec<?, ?>> tables() {
        return List.of(pageTable);
    }

    @Override
    public void show(Object key, Span window, Pages.Shelf shelf, StateView.Item item, StateView view) {
        Consumer<Held> show = held -> view.add(
                inputs.size() == 1 ? "record" : held.input() == 0 ? "left record" : "right record", held.timed());
        Pages.forEachName(
                key, shelf, page -> view.forEntry(pageTable, page, (slice, same, held) -> held.forEach(show)));
        shelf.tail().forEach(show);
    }

    @Override
    public Holder<Pages.Shelf> open(OperatorContext context) {
        return new Instance(context);
    }

    private byte[] encode(Held record) {
        return inputs.get(record.input()).toBytes(record.timed().value());
    }

    private static LongSummaryStatistics times(List<Held> contents) {
        return contents.stream().mapToLong(record -> record.timed().time()).summaryStatistics();
    }

    private final class Instance implements Holder<Pages.Shelf> {
        private final Pages pages;
        private final StepContext step;
        private final OperatorContext context;
        private final @Nullable Intake intake = measures == null ? null : new Intake(measures);
        private @Nullable Held taken;

        Instance(OperatorContext context) {
            pages = new Pages(context.state().table(pageTable));
            step = context.step();
            this.context = context;
        }

        @Override
        public void take(int input, Object value, long time, @Nullable Origin origin) {
            if (intake != null) {
                // So that a measure rejects the record now, and not every firing that holds it.
                intake.take(value, time, origin);
            }
            taken = new Held(input, Timed.of(value, time, origin));
        }

        @Override
        public Pages.Shelf create() {
            return new Pages.Shelf(new ArrayList<>(0), new ArrayList<>(2));
        }

        @Override
        public void add(Slot slot, Pages.Shelf shelf) {
            pages.add(slot, shelf, requireNonNull(taken));
        }

        @Override
        public void merge(Slot slot, Pages.Shelf earlier, Pages.Shelf later) {
            pages.addAll(slot, earlier, later);
        }

        @Override
        public void discard(Slot slot, Pages.Shelf shelf) {
            pages.clear(slot, shelf);
        }

        @Override
        public void fire(Slot slot, Pages.Shelf shelf, Span window, Consumer<Object> out) {
            List<Held> contents = pages.read(slot, shelf);
            WindowSpec.Eviction eviction = windows.eviction();
            if (eviction != null) {
                List<Held> kept = evict(contents, eviction);
                if (kept.size() < contents.size()) {
                    pages.clear(slot, shelf);
                    kept.forEach(record -> pages.add(slot, shelf, record));
                }
                contents = eviction.afterFunction() ? contents : kept;
            }
            if (windows.assignment() instanceof WindowSpec.Counted) {
                LongSummaryStatistics times = times(contents);
                window = new Span(times.getMin(), times.getMax() + 1, window.isFinal());
            }
            if (operation instanceof Contents && !context.admits(window)) {
                return;
            }
            List<Object> results;
            try {
                results = operation instanceof Contents function
                        ? apply(function, slot.key(), window, contents)
                        : List.of(measure(slot.key(), window, contents));
            } catch (Reject e) {
                step.book(Booking.MADE, 1);
                step.rejectOrHalt(e, new Rejected(slot.key(), window.startMillis(), window.endMillis()), null);
                return;
            }
            results.forEach(out);
        }

        private List<Held> evict(List<Held> contents, WindowSpec.Eviction eviction) {
            if (!eviction.byTime()) {
                return contents.subList((int) Math.max(0, contents.size() - eviction.amount()), contents.size());
            }
            long cutoff = times(contents).getMax() - eviction.amount();
            return contents.stream()
                    .filter(record -> record.timed().time() > cutoff)
                    .toList();
        }

        private List<Object> apply(Contents function, Object key, Span window, List<Held> contents) {
            List<Held> sorted = contents.stream().sorted(order).toList();
            List<List<Object>> values = IntStream.range(0, inputs.size())
                    .mapToObj(input -> sorted.stream()
                            .filter(record -> record.input() == input)
                            .map(record -> record.timed().value())
                            .toList())
                    .toList();
            List<Object> results = new ArrayList<>();
            function.function()
                    .apply(
                            key,
                            window,
                            values,
                            result -> results.add(requireNonNull(result, "The function emitted null.")));
            return results;
        }

        private Object measure(Object key, Span window, List<Held> contents) {
            Accumulator accumulator = requireNonNull(measures).create();
            for (Held record : contents) {
                Timed timed = record.timed();
                requireNonNull(intake).take(timed.value(), timed.time(), timed.origin());
                intake.addTo(accumulator);
            }
            return measures.row(key, window, accumulator);
        }
    }
}
