package dev.millrace.api;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.ProcessSpec;
import java.util.concurrent.Callable;
import java.util.function.Consumer;

/**
 * Declares something that a processing step opens and closes, such as a connection. Each task opens its own instance
 * before its first record, uses it on one thread, and closes it when the attempt ends, by a failure too. It is no part of
 * a checkpoint or of the transaction, so what is done through it may be done again after a crash. Immutable.
 *
 * <p>An exception from opening halts the chain. One from closing is logged.
 *
 * @param <R> the type of an instance
 */
public final class Resource<R> {
    private final Callable<? extends R> open;
    private final ProcessSpec.Closer close;

    private Resource(Callable<? extends R> open, ProcessSpec.Closer close) {
        this.open = requireNonNull(open);
        this.close = close;
    }

    /**
     * A resource whose instances close themselves.
     *
     * @param open returns a new instance each time
     */
    public static <R extends AutoCloseable> Resource<R> of(Callable<? extends R> open) {
        return new Resource<>(open, instance -> ((AutoCloseable) instance).close());
    }

    /**
     * A resource whose instances this function closes.
     *
     * @param open returns a new instance each time
     */
    @SuppressWarnings("unchecked") // It is given only what open returned.
    public static <R> Resource<R> of(Callable<? extends R> open, Consumer<? super R> close) {
        requireNonNull(close);
        return new Resource<>(open, instance -> close.accept((R) instance));
    }

    @Override
    public String toString() {
        return "resource";
    }

    ProcessSpec.ResourceSpec spec() {
        return new ProcessSpec.ResourceSpec(this, open, close);
    }
}
