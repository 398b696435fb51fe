package dev.millrace.operators.process;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.ProcessSpec;
import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.operators.operator.Timed;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.keyed.TableSpec;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One task's copy of a broadcast state. The latest rule of an id wins in whatever order rules arrive, and barriers are
 * aligned, so all tasks have seen the same rules at a checkpoint and one stores them for all. In time order a rule waits
 * for its time, which tasks reach apart, so each also stores the rules that those waiting will replace.
 */
final class Rules {
    record Plan(ProcessSpec.BroadcastSpec spec, Codec<Object> codec) {
        TableSpec<?, ?> table() {
            return Parcel.witness("broadcast/" + spec.name(), StepCodecs.key(spec.idType()), codec);
        }
    }

    private final ProcessSpec.BroadcastSpec spec;
    private final String name;
    private final Codec<Timed> codec;
    private final Comparator<Timed> order;

    /** With the rules that removed their ids, lest an older rule that arrives after one bring its id back. */
    private final Map<Object, Timed> latest = new HashMap<>();

    private final boolean ordered;
    private final NavigableSet<Timed> waiting;
    private @Nullable Map<Object, Object> view;
    private @Nullable Parcel packed;

    /** @param restored the parcels of each task */
    Rules(Plan plan, boolean ordered, List<List<Parcel>> restored) {
        this.ordered = ordered;
        spec = plan.spec;
        name = plan.table().name();
        codec = Timed.codec(plan.codec);
        order = Timed.totalOrder(plan.codec);
        waiting = new TreeSet<>(order);
        restored.forEach(parcels -> Parcel.unpack(parcels, name, codec).forEach(this::add));
    }

    void add(Timed rule) {
        if (ordered) {
            waiting.add(rule);
            packed = null;
        } else {
            apply(rule);
        }
    }

    /** Applies the waiting rules up to and including this time. */
    void reach(long time) {
        while (!waiting.isEmpty() && waiting.first().time() <= time) {
            apply(requireNonNull(waiting.pollFirst()));
        }
    }

    Map<Object, Object> view() {
        if (view == null) {
            Map<Object, Object> rules = new LinkedHashMap<>();
            latest.entrySet().stream()
                    .filter(entry -> !spec.removes().test(entry.getValue().value()))
                    .sorted(Map.Entry.comparingByValue(order))
                    .forEach(entry -> rules.put(entry.getKey(), entry.getValue().value()));
            view = Collections.unmodifiableMap(rules);
        }
        return view;
    }

    Parcel pack(boolean firstTask) {
        if (packed == null) {
            Set<Object> changing = waiting.stream().map(this::idOf).collect(Collectors.toSet());
            Stream<Timed> applied = firstTask
                    ? latest.values().stream()
                    : changing.stream().map(latest::get).filter(Objects::nonNull);
            packed = Parcel.of(
                    name, codec, Stream.concat(applied, waiting.stream()).toList());
        }
        return packed;
    }

    private void apply(Timed rule) {
        latest.merge(idOf(rule), rule, BinaryOperator.maxBy(order));
        view = null;
        packed = null;
    }

    private Object idOf(Timed rule) {
        return spec.id().apply(rule.value());
    }
}
