package dev.millrace.operators.operator;

import dev.millrace.api.internal.Routing;
import dev.millrace.api.internal.Step;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.codec.Codecs;
import dev.millrace.state.codec.KeyCodec;
import java.lang.reflect.Type;

/** The codecs of a step's keys and values. The API has proved that they are of the types that it names. */
@SuppressWarnings("unchecked")
public final class StepCodecs {
    private StepCodecs() {}

    public static KeyCodec<Object> keys(Step.Input input) {
        return key(((Routing.ByKey) input.routing()).keyType());
    }

    public static Codec<Object> elements(Step.Input input) {
        return value(((Routing.ByKey) input.routing()).elementType());
    }

    public static KeyCodec<Object> key(Class<?> type) {
        return (KeyCodec<Object>) Codecs.forKey(type);
    }

    public static Codec<Object> value(Type type) {
        return Codecs.forType(type);
    }
}
