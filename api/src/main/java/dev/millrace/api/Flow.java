package dev.millrace.api;

import dev.millrace.api.internal.Checks;
import dev.millrace.api.internal.Deduplicate;
import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.Routing;
import dev.millrace.api.internal.Step;
import dev.millrace.api.internal.TableLookup;
import dev.millrace.api.internal.shape.Shapes;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stream of facts, each with an event time. A flow may feed any number of steps.
 *
 * <p>Functions are called from several threads at once, and again for the same record after a crash. Values pass
 * between steps by reference, so they must not be changed once returned. A function may throw {@link Reject} to make its
 * record a dead letter; any other exception, or a null result, halts the chain.
 *
 * @param <T> the type of the values
 */
public final class Flow<T> {
    private final LayerBuilder layer;
    private final List<Step.Port> ports;
    private final @Nullable Type type;

    Flow(LayerBuilder layer, Step.Port port, @Nullable Type type) {
        this(layer, List.of(port), type);
    }

    private Flow(LayerBuilder layer, List<Step.Port> ports, @Nullable Type type) {
        this.layer = layer;
        this.ports = ports;
        this.type = type;
    }

    /** One result for each record, at the same event time. The results' type is not known: see {@link #ofType}. */
    public <R> Flow<R> map(Function<? super T, ? extends R> function) {
        return then("map", new Operation.Transform(Erased.function(function)), null);
    }

    /**
     * Any number of results for each record. Emits the results only once all have been produced, so a rejected record
     * emits none.
     */
    public <R> Flow<R> flatMap(Function<? super T, ? extends Iterable<? extends R>> function) {
        return then("flatMap", new Operation.Expand(Erased.function(function)), null);
    }

    /** Keeps the records that pass the test. The others leave no dead letter. */
    public Flow<T> filter(Predicate<? super T> predicate) {
        return then("filter", new Operation.Filter(Erased.predicate(predicate)), type);
    }

    /** The records of both flows, in no order between them. Its watermark is the lower of the two. */
    public Flow<T> union(Flow<T> other) {
        layer.requireSame(other.layer);
        List<Step.Port> both =
                Stream.concat(ports.stream(), other.ports.stream()).toList();
        return new Flow<>(layer, both, Objects.equals(type, other.type) ? type : null);
    }

    /** Keeps the values of one type. It also tells Millrace the type after {@link #map}, which {@code keyBy} needs. */
    public <S extends T> Flow<S> ofType(Class<S> type) {
        Class<?> boxed = java.lang.invoke.MethodType.methodType(type).wrap().returnType();
        return then("ofType", new Operation.Filter(boxed::isInstance), boxed);
    }

    /**
     * Groups by a key, which must not be null: an integer, string, enum, UUID or date, or a record of those.
     *
     * @param inferred leave out; it tells Millrace the key's type
     * @throws IllegalArgumentException if the key's or the values' type cannot be encoded
     */
    @SafeVarargs
    public final <K> Keyed<K, T> keyBy(Function<? super T, K> key, K... inferred) {
        return keyBy(Erased.keyType(inferred), key);
    }

    /** As the other {@code keyBy}, for generic code, in which the compiler cannot tell the key's class. */
    public <K> Keyed<K, T> keyBy(Class<K> keyType, Function<? super T, K> key) {
        Shapes.requireKey(keyType);
        Routing.ByKey routing = new Routing.ByKey(keyType, Erased.function(key), encodableType("keyBy"));
        return new Keyed<>(layer, ports, routing, late -> {});
    }

    /** Puts the whole flow under one key, the empty string, and so into one task. */
    public Keyed<String, T> all() {
        return keyBy(String.class, value -> "");
    }

    /**
     * Passes the first record of each id to arrive, and drops those whose event time is no more than {@code
     * within} from it. Which copy arrives first depends on timing, so results repeat only if copies are identical; {@link
     * Keyed#distinct} has no such limit. A record is late when its event time plus {@code within} is at or behind its
     * stamp, since its id may have been forgotten. A first record that is behind its stamp waits until the watermark
     * reaches that stamp, so that later steps judge it by its most punctual copy.
     *
     * @param inferred leave out; it tells Millrace the id's type
     */
    @SafeVarargs
    public final <K> Flow<T> uniqueBy(String name, Function<? super T, K> id, Duration within, K... inferred) {
        Keyed<K, T> keyed = keyBy(Erased.keyType(inferred), id);
        return keyed.values(keyed.step(name, new Deduplicate.FirstSeen(Checks.positiveMillis("span", within))));
    }

    /**
     * As {@link #uniqueBy}, in fixed memory, at a price: <b>it can drop a fresh record</b>, with no dead letter. It keeps
     * Bloom filters in place of the ids, and which records it drops depends on timing. It may also drop a repeat
     * up to twice {@code within} away.
     *
     * @param expectedIds how many different ids come in one span of {@code within}, from 1 to 10 billion
     * @param lossRate the share of fresh records that may be dropped at that load, from 1e-9 to 0.5; more are dropped beyond it
     */
    @SafeVarargs
    public final <K> Flow<T> lossyUniqueBy(
            String name, Function<? super T, K> id, Duration within, long expectedIds, double lossRate, K... inferred) {
        Keyed<K, T> keyed = keyBy(Erased.keyType(inferred), id);
        return keyed.values(
                keyed.step(name, new Deduplicate.Lossy(Checks.positiveMillis("span", within), expectedIds, lossRate)));
    }

    /**
     * Calls the function for each record as it arrives, in the task that produced it. It may use side outputs, resources,
     * broadcast state and {@link State#perTask}. No record is late.
     *
     * @throws IllegalArgumentException if something is declared that needs a key
     */
    public <O> Flow<O> process(
            String name, Processing<Void, O> processing, BiConsumer<? super T, LocalContext<O>> function) {
        processing.requireNoKey();
        List<Step.Input> inputs = List.of(input(new Routing.Local(type)));
        return processing.results(layer, processing.add(layer, name, inputs, Bodies.<T, O>withoutKey(function)));
    }

    /**
     * Joins each record with its key's row as it was at the record's event time. The record waits until the table's
     * watermark reaches that time, so the result does not depend on timing, and <b>a quiet table holds it up</b>: see {@link
     * Source#heartbeatsFrom}. A record is late when its event time plus the table's history is at or behind its stamp.
     *
     * @param key null for a record that refers to no row
     * @param inferred leave out; it tells Millrace the results' type
     */
    @SafeVarargs
    public final <K, V, R> Flow<R> lookup(
            String name,
            Table<K, V> table,
            Function<? super T, @Nullable K> key,
            BiFunction<? super T, Optional<V>, ? extends R> function,
            R... inferred) {
        return lookup(name, table, false, Erased.function(key), Erased.join(function), Erased.resultType(inferred));
    }

    /**
     * Joins each record with the newest row of its key. At the first start, records wait until the table's topic has been
     * read as far as it then reached. After that nothing waits and nothing is late, and results depend on timing.
     *
     * @param key null for a record that refers to no row
     * @param inferred leave out; it tells Millrace the results' type
     */
    @SafeVarargs
    public final <K, V, R> Flow<R> lookupLatest(
            String name,
            Table<K, V> table,
            Function<? super T, @Nullable K> key,
            BiFunction<? super T, Optional<V>, ? extends R> function,
            R... inferred) {
        return lookup(name, table, true, Erased.function(key), Erased.join(function), Erased.resultType(inferred));
    }

    /**
     * Joins each record with a row from another system. The watermark stays behind the records that await an answer, so
     * waiting makes none of them late.
     *
     * @param key null for a record that refers to no row, for which no request is made
     * @param inferred leave out; it tells Millrace the results' type
     */
    @SafeVarargs
    public final <K, V, R> Flow<R> lookupAsync(
            String name,
            AsyncLookup<K, V> lookup,
            Function<? super T, @Nullable K> key,
            BiFunction<? super T, Optional<V>, ? extends R> function,
            R... inferred) {
        Operation.Stateful spec =
                lookup.spec(encodableType("lookupAsync"), Erased.function(key), Erased.join(function));
        Step.Port port = layer.stateful(name, List.of(input(new Routing.Local(type))), spec);
        return new Flow<>(layer, port, Erased.resultType(inferred));
    }

    /**
     * Writes every record to the topic, exactly once, and hands it to the layers that read that.
     *
     * @throws IllegalArgumentException if another layer writes the topic
     */
    public void writeTo(Topic<? super T> topic) {
        layer.write(input(new Routing.Local()), topic.write());
    }

    Type encodableType(String method) {
        if (type == null) {
            throw new IllegalArgumentException(
                    "The type of this flow's values is not known. Call ofType(YourRecord.class) before %s."
                            .formatted(method));
        }
        Shapes.requireValue(type);
        return type;
    }

    void requireLayer(LayerBuilder other) {
        other.requireSame(layer);
    }

    Step.Input input(Routing routing) {
        return new Step.Input(ports, routing);
    }

    private <R> Flow<R> lookup(
            String name,
            Table<?, ?> table,
            boolean latest,
            Function<Object, Object> key,
            TableLookup.Join join,
            @Nullable Type resultType) {
        Routing routing = new Routing.ByKey(table.keyType(), key, encodableType("lookup"));
        Step.Input keyed = filter(fact -> key.apply(fact) != null).input(routing);
        Flow<T> keyless = filter(fact -> {
            try {
                return key.apply(fact) == null;
            } catch (Reject reportedByTheOtherFilter) {
                return false;
            }
        });
        Flow<R> unmatched = keyless.then("map", new Operation.Transform(fact -> join.apply(fact, null)), resultType);
        return new Flow<R>(layer, table.lookup(layer, name, keyed, latest, join), resultType).union(unmatched);
    }

    private <R> Flow<R> then(String kind, Operation operation, @Nullable Type resultType) {
        return new Flow<>(layer, layer.stateless(kind, input(new Routing.Local()), operation), resultType);
    }
}
