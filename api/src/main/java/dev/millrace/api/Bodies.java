package dev.millrace.api;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.ProcessSpec;
import java.util.List;
import java.util.function.BiConsumer;

/** Gives each kind of processing function the one shape that runners call. The API's signatures have proved the types. */
@SuppressWarnings("unchecked")
final class Bodies {
    private Bodies() {}

    static ProcessSpec.Body of(Processor<?, ?, ?, ?> typed) {
        var processor = (Processor<Object, Object, Object, Object>) requireNonNull(typed);
        return new ProcessSpec.Body(List.of(processor::onRecord), List.of(processor::onLate), processor::onTimer);
    }

    static ProcessSpec.Body of(CoProcessor<?, ?, ?, ?, ?> typed) {
        var processor = (CoProcessor<Object, Object, Object, Object, Object>) requireNonNull(typed);
        return new ProcessSpec.Body(
                List.of(processor::onLeft, processor::onRight),
                List.of(processor::onLateLeft, processor::onLateRight),
                processor::onTimer);
    }

    static <T, O> ProcessSpec.Body withoutKey(BiConsumer<? super T, LocalContext<O>> function) {
        requireNonNull(function);
        Processor<Object, T, Void, O> processor = function::accept;
        return of(processor);
    }
}
