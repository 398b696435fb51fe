package dev.millrace.api;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.Checks;

/**
 * Declares a further output of a processing step; see {@link Processing#sideOutput}. Immutable.
 *
 * @param <V> the type of the values
 */
public final class SideOutput<V> {
    private final String name;
    private final Class<V> type;

    private SideOutput(String name, Class<V> type) {
        this.name = name;
        this.type = type;
    }

    /**
     * A new output, equal only to itself, so keep it in a constant.
     *
     * @param name for messages only
     */
    public static <V> SideOutput<V> of(String name, Class<V> type) {
        return new SideOutput<>(Checks.name("side output", name), requireNonNull(type));
    }

    @Override
    public String toString() {
        return "side output '" + name + "'";
    }

    Class<V> type() {
        return type;
    }
}
