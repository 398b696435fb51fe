package dev.millrace.api.internal;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Type;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Which task receives a record. */
public sealed interface Routing {
    @Nullable
    Type elementType();

    /**
     * The task that produced it.
     *
     * @param elementType given, where it is known, for a stateful step
     */
    record Local(@Nullable Type elementType) implements Routing {
        public Local() {
            this(null);
        }
    }

    /** Every task. */
    record Broadcast(Type elementType) implements Routing {}

    /** The task that owns its key. */
    record ByKey(Class<?> keyType, Function<Object, Object> key, Type elementType) implements Routing {
        public Object keyOf(Object value) {
            return requireNonNull(key.apply(value), "The key is null. Filter such records out, or give them a key.");
        }
    }
}
