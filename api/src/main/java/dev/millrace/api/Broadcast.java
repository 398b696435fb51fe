package dev.millrace.api;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.Checks;
import dev.millrace.api.internal.ProcessSpec;
import dev.millrace.api.internal.Routing;
import dev.millrace.api.internal.Step;
import dev.millrace.api.internal.shape.Shapes;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Declares broadcast state: rules that change while the chain runs, of which every task holds all. Immutable.
 *
 * <p>Of the rules with one id, the latest by event time holds, with ties broken by topic, partition and offset. So all
 * tasks agree at every checkpoint, and no rule is late. Under {@link Processing#inTimeOrder()} a record or timer meets
 * the rules as of its own event time. Otherwise a rule applies from when it arrives, so which records it meets depends
 * on timing. Every checkpoint holds the last rule of each id ever seen, so keep them few.
 *
 * @param <I> the type of a rule's id
 * @param <R> the type of the rules
 */
public final class Broadcast<I, R> {
    private final String name;
    private final Class<I> idType;
    private final Class<R> type;
    private final Function<Object, Object> id;
    private final Predicate<Object> removes;

    private Broadcast(
            String name, Class<I> idType, Class<R> type, Function<Object, Object> id, Predicate<Object> removes) {
        this.name = name;
        this.idType = idType;
        this.type = type;
        this.id = id;
        this.removes = removes;
    }

    /**
     * Rules of which none is ever removed, unless {@link #removedWhen} says so.
     *
     * @param name identifies the state in checkpoints
     * @param id must not return null
     * @throws IllegalArgumentException if the id's or the rules' type cannot be encoded
     */
    public static <I, R> Broadcast<I, R> of(String name, Class<I> idType, Class<R> type, Function<? super R, I> id) {
        Shapes.requireKey(idType);
        Shapes.requireValue(type);
        return new Broadcast<>(Checks.name("state", name), idType, type, Erased.function(id), rule -> false);
    }

    /** Such a rule takes its id out of the map. */
    public Broadcast<I, R> removedWhen(Predicate<? super R> removes) {
        return new Broadcast<>(name, idType, type, id, Erased.predicate(removes));
    }

    @Override
    public String toString() {
        return "broadcast state '" + name + "'";
    }

    /** The functions run once before the rules fan out, so that a rejected rule gives one dead letter, not one a task. */
    Step.Input input(Flow<R> rules) {
        return rules.filter(rule -> {
                    requireNonNull(id.apply(rule), "The rule's id is null. Filter such rules out.");
                    var unused = removes.test(rule);
                    return true;
                })
                .input(new Routing.Broadcast(type));
    }

    ProcessSpec.BroadcastSpec spec() {
        return new ProcessSpec.BroadcastSpec(this, name, idType, type, id, removes);
    }
}
