package dev.millrace.api;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.Aggregate;
import dev.millrace.api.internal.Checks;
import dev.millrace.api.internal.Contents;
import dev.millrace.api.internal.Deduplicate;
import dev.millrace.api.internal.IntervalJoin;
import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.Routing;
import dev.millrace.api.internal.Step;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/**
 * A flow grouped by key. Its steps keep state, so each takes a name, which must be unique in its layer and identifies
 * that state in checkpoints.
 *
 * <p>A record is late according to its stamp: the watermark of its own partition when it was read. Each step says
 * when. A late record becomes a dead letter with the reason {@code late}, unless {@link #lateTo} takes it.
 *
 * @param <K> the type of the key
 * @param <T> the type of the values
 */
public final class Keyed<K, T> {
    private final LayerBuilder layer;
    private final List<Step.Port> ports;
    private final Routing.ByKey routing;
    private final Consumer<Flow<T>> late;

    Keyed(LayerBuilder layer, List<Step.Port> ports, Routing.ByKey routing, Consumer<Flow<T>> late) {
        this.layer = layer;
        this.ports = ports;
        this.routing = routing;
        this.late = late;
    }

    /**
     * Sends the late records of the next step to a flow, in place of the dead letters: {@code lateTo(late ->
     * late.writeTo(TOPIC))}. They keep their event times.
     */
    public Keyed<K, T> lateTo(Consumer<Flow<T>> definition) {
        return new Keyed<>(layer, ports, routing, requireNonNull(definition));
    }

    /** Rows of measures for each key and window that received a record. {@link Windows} says when, and what is late. */
    public Results<K> aggregate(String name, Windows windows, List<? extends Measure<? super T, ?>> measures) {
        Aggregate aggregate = new Aggregate(windows.spec(routing), Measure.specs(measures));
        return new Results<>(layer, step(name, aggregate), routing, aggregate);
    }

    /**
     * Keeps every record of a window, and calls the function when it fires. Measures are cheaper where they suffice.
     */
    @SuppressWarnings("unchecked")
    public <O> Flow<O> apply(String name, Windows windows, WindowFunction<K, T, O> function) {
        requireNonNull(function);
        Contents.Body body =
                (key, window, inputs, out) -> function.apply((K) key, window, (List<T>) inputs.get(0), out::accept);
        return new Flow<>(layer, step(name, new Contents(windows.spec(routing), body)), null);
    }

    /** As {@link #apply}, over two flows. */
    @SuppressWarnings("unchecked")
    public <U, O> Flow<O> coGroup(
            String name, Keyed<K, U> right, Windows windows, CoGroupFunction<K, T, U, O> function) {
        requireNonNull(function);
        Contents.Body body = (key, window, inputs, out) ->
                function.apply((K) key, window, (List<T>) inputs.get(0), (List<U>) inputs.get(1), out::accept);
        return new Flow<>(layer, step(name, right, new Contents(windows.spec(routing, right.routing), body)), null);
    }

    /** One result for each pair of records with the same key and window. */
    public <U, O> Flow<O> windowJoin(
            String name, Keyed<K, U> right, Windows windows, BiFunction<? super T, ? super U, ? extends O> function) {
        requireNonNull(function);
        return coGroup(
                name,
                right,
                windows,
                (key, window, lefts, rights, out) ->
                        lefts.forEach(one -> rights.forEach(other -> out.accept(function.apply(one, other)))));
    }

    /** As the other {@code intervalJoin}, with both bounds included. */
    public <U> Joined<T, U> intervalJoin(String name, Keyed<K, U> right, Duration min, Duration max) {
        return intervalJoin(name, right, Interval.between(min, max));
    }

    /**
     * Pairs records of one key whose event times differ by an amount in the interval. A record at or behind its stamp
     * is late: it is neither matched nor stored.
     */
    public <U> Joined<T, U> intervalJoin(String name, Keyed<K, U> right, Interval interval) {
        Step.Port join = step(name, right, interval.spec());
        return new Joined<>(
                new Flow<>(layer, join.sibling(IntervalJoin.MATCHED), null),
                values(join.sibling(IntervalJoin.UNMATCHED_LEFT)),
                right.values(join.sibling(IntervalJoin.UNMATCHED_RIGHT)));
    }

    /**
     * Passes a key's earliest record by event time, drops those up to {@code within} after it, and then starts again.
     * Each record waits for the watermark, so the result does not depend on timing. A record at or behind its stamp is
     * late.
     */
    public Flow<T> distinct(String name, Duration within) {
        return values(step(name, new Deduplicate.Earliest(Checks.positiveMillis("span", within))));
    }

    /**
     * Calls the processor for each record as it arrives, with one state object for each key. No record is late, and
     * results that depend on the order of records and timers depend on timing; see {@link Processing#inTimeOrder()}.
     *
     * @param ttl how much event time the object outlasts its last change
     */
    public <S, O> Flow<O> process(String name, Class<S> state, Duration ttl, Processor<K, T, S, O> processor) {
        return process(name, new Processing<Void, O>(null).state(state, ttl), processor);
    }

    /** As the other {@code process}, with whatever state, order and outputs are declared. */
    public <S, O> Flow<O> process(String name, Processing<S, O> processing, Processor<K, T, S, O> processor) {
        Step.Port port = processing.add(layer, name, List.of(input()), Bodies.of(processor));
        defineLate(port, 0);
        return processing.results(layer, port);
    }

    /** As {@code process}, over two flows that share each key's state and timers. */
    public <U, S, O> Flow<O> coProcess(
            String name, Keyed<K, U> right, Processing<S, O> processing, CoProcessor<K, T, U, S, O> processor) {
        layer.requireSame(right.layer);
        Step.Port port = processing.add(layer, name, List.of(input(), right.input()), Bodies.of(processor));
        defineLate(port, 0);
        right.defineLate(port, 1);
        return processing.results(layer, port);
    }

    Flow<T> values(Step.Port port) {
        return new Flow<>(layer, port, routing.elementType());
    }

    Step.Port step(String name, Operation.Stateful operation) {
        Step.Port port = layer.stateful(name, List.of(input()), operation);
        defineLate(port, 0);
        return port;
    }

    private Step.Port step(String name, Keyed<K, ?> right, Operation.Stateful operation) {
        layer.requireSame(right.layer);
        Step.Port port = layer.stateful(name, List.of(input(), right.input()), operation);
        defineLate(port, 0);
        right.defineLate(port, 1);
        return port;
    }

    private Step.Input input() {
        return new Step.Input(ports, routing);
    }

    private void defineLate(Step.Port step, int input) {
        late.accept(values(step.sibling(Step.latePort(input))));
    }
}
