package dev.millrace.operators.plan;

import dev.millrace.api.Format;
import dev.millrace.api.internal.ChangeType;
import dev.millrace.api.internal.TopicSpec;
import dev.millrace.formats.Json;
import dev.millrace.protocol.Refusal;
import java.lang.reflect.Type;
import java.util.function.Function;

/** Gives a topic that declares no format the default one. */
public final class TopicFormats {
    // Binding a class takes milliseconds, which a test would otherwise pay at each restart and each read.
    private static final ClassValue<Format<?>> VALUES = cached(Json::of);
    private static final ClassValue<Format<?>> CHANGES = cached(Json::ofChanges);

    private TopicFormats() {}

    @SuppressWarnings("unchecked") // Only values of the topic's type reach it.
    public static Format<Object> of(TopicSpec topic) {
        try {
            return topic.format() != null ? topic.format() : (Format<Object>) json(topic.type());
        } catch (IllegalArgumentException e) {
            throw new Refusal("Topic '%s' cannot be written as JSON. %s".formatted(topic.name(), e.getMessage()), e);
        }
    }

    private static Format<?> json(Type type) {
        return type instanceof ChangeType changes ? CHANGES.get(changes.row()) : VALUES.get((Class<?>) type);
    }

    private static ClassValue<Format<?>> cached(Function<Class<?>, Format<?>> bind) {
        return new ClassValue<>() {
            @Override
            protected Format<?> computeValue(Class<?> type) {
                return bind.apply(type);
            }
        };
    }
}
