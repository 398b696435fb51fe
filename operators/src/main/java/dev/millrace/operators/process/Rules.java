package dev.millrace.operators.process;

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
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One task's copy of a broadcast state. The latest rule of an id wins in whatever order rules arrive, and barriers are
 * aligned, so all copies are equal at a checkpoint and one task stores them for all.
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

    private @Nullable Map<Object, Object> view;
    private @Nullable Parcel packed;

    Rules(Plan plan, List<Parcel> restored) {
        spec = plan.spec;
        name = plan.table().name();
        codec = Timed.codec(plan.codec);
        order = Timed.totalOrder(plan.codec);
        Parcel.unpack(restored, name, codec).forEach(this::add);
    }

    void add(Timed rule) {
        latest.merge(spec.id().apply(rule.value()), rule, BinaryOperator.maxBy(order));
        view = null;
        packed = null;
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

    Parcel pack() {
        if (packed == null) {
            packed = Parcel.of(name, codec, latest.values());
        }
        return packed;
    }
}
