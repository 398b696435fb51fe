package dev.millrace.api;

import dev.millrace.api.internal.Checks;
import dev.millrace.api.internal.StateSpec;
import dev.millrace.api.internal.shape.Shapes;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * Declares a named piece of state. Keep it in a constant, give it to {@link Processing#with(State...)}, and reach it
 * through {@link LocalContext#get(State)}. Immutable. An upgrade may add one to a step.
 *
 * <p><b>Changes in place.</b> An object that a call reads or stores is the call's own. Changes made to it until the call
 * returns are saved; later ones are not. This is so on every backend. It costs a decoding and an encoding for each
 * object used, which types that cannot change, such as records of numbers and strings, are spared. Nothing may be null.
 *
 * <p><b>Expiry.</b> A value, a list's element or a map's entry lasts until {@code ttl} after it was last written, that
 * moment included. Reading does not prolong it. The time is the event time of the call, or just after its stamp if that is
 * later, so an outage expires nothing. What one call has found expired is gone for all that follow.
 *
 * @param <V> what a call works with
 */
public final class State<V> {
    private final String name;
    private final StateSpec.Kind kind;
    private final Class<?> keyType;
    private final Class<?> type;
    private final long ttlMillis;
    private final boolean byClock;

    private State(String name, StateSpec.Kind kind, Class<?> keyType, Class<?> type, long ttlMillis, boolean byClock) {
        Shapes.requireValue(type);
        this.name = name;
        this.kind = kind;
        this.keyType = keyType;
        this.type = type;
        this.ttlMillis = ttlMillis;
        this.byClock = byClock;
    }

    /** One value for each key. */
    public static <V> State<Value<V>> value(String name, Class<V> type, Duration ttl) {
        return keyed(Checks.name("state", name), StateSpec.Kind.VALUE, Void.class, type, ttl);
    }

    /**
     * A list for each key. Access by index, adding at the end and removing at either end cost the same at any length.
     * Elements expire from the front: one that is replaced, or inserted before another, takes over that one's expiry.
     */
    public static <E> State<List<E>> list(String name, Class<E> type, Duration ttl) {
        return keyed(Checks.name("state", name), StateSpec.Kind.LIST, Void.class, type, ttl);
    }

    /**
     * A map for each key, whose operations on one entry cost the same at any size. It iterates from the entry written
     * longest ago, and while it does only the current entry may be written or removed.
     */
    public static <K, V> State<Map<K, V>> map(String name, Class<K> keyType, Class<V> valueType, Duration ttl) {
        Shapes.requireKey(keyType);
        return keyed(Checks.name("state", name), StateSpec.Kind.MAP, keyType, valueType, ttl);
    }

    /**
     * Operator state: one list for each task, whatever the key, which never expires. A restart at another parallelism
     * deals the elements of all lists out evenly, so results that use it depend on timing. Every checkpoint holds all of
     * it, so keep it small.
     */
    public static <E> State<List<E>> perTask(String name, Class<E> type) {
        return new State<>(Checks.name("state", name), StateSpec.Kind.PER_TASK, Void.class, type, 0, false);
    }

    /** A copy that expires by the time of day, also while the chain is stopped. Results then depend on timing. */
    public State<V> byClock() {
        if (kind == StateSpec.Kind.PER_TASK) {
            throw new IllegalArgumentException("State '%s' belongs to a task, and never expires.".formatted(name));
        }
        return new State<>(name, kind, keyType, type, ttlMillis, true);
    }

    @Override
    public String toString() {
        return "state '" + name + "'";
    }

    /** The key's state object. No declared state can have its empty name. */
    static State<?> unnamed(Class<?> type, Duration ttl) {
        return keyed("", StateSpec.Kind.VALUE, Void.class, type, ttl);
    }

    StateSpec spec() {
        return new StateSpec(this, name, kind, keyType, type, ttlMillis, byClock);
    }

    private static <V> State<V> keyed(String name, StateSpec.Kind kind, Class<?> keyType, Class<?> type, Duration ttl) {
        return new State<>(name, kind, keyType, type, Checks.positiveMillis("time to live", ttl), false);
    }
}
