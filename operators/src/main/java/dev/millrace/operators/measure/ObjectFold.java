package dev.millrace.operators.measure;

import dev.millrace.protocol.Origin;
import dev.millrace.state.codec.Codec;
import org.jspecify.annotations.Nullable;

/**
 * A measure whose state is an object.
 *
 * @param <I> what it takes from a record
 * @param <A> its state, which {@link #add} and {@link #merge} may change in place or replace
 */
interface ObjectFold<I, A> {
    /** Stored in checkpoints. */
    String kind();

    Codec<A> codec();

    Codec<?> resultCodec();

    /** Calls the user's function. Null leaves the record out of this measure. */
    @Nullable
    I input(Object value, long time, @Nullable Origin origin);

    A create();

    /** Whether the state is still as it was created, for a fold that cannot {@link #finish} such a one. */
    default boolean isEmpty(A state) {
        return false;
    }

    A add(A state, I input);

    /** Neither changes {@code from} nor keeps any mutable part of it. */
    A merge(A into, A from);

    /** The result shares nothing mutable with the state. */
    Object finish(A state);
}
