package dev.millrace.operators.operator;

import dev.millrace.api.internal.Routing;
import dev.millrace.api.internal.Step;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.codec.Codecs;
import dev.millrace.state.codec.KeyCodec;
import java.lang.reflect.Type;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** The codecs of a step's keys and values. The API has proved that they are of the types that it names. */
@SuppressWarnings("unchecked")
public final class StepCodecs {
    private StepCodecs() {}

    public static KeyCodec<Object> keys(Step.Input input) {
        return key(((Routing.ByKey) input.routing()).keyType());
    }

    public static Codec<Object> elements(Step.Input input) {
        Type type = input.routing().elementType();
        if (type == null) {
            throw new IllegalArgumentException(
                    "The class of its records is not known. Call ofType(YourRecord.class) before it.");
        }
        return value(type);
    }

    /** For values that are only sent, and so are never read under another schema. */
    public static <T> Codec<Object> inFlight(
            Class<T> type, String schema, BiConsumer<T, ByteWriter> write, Function<ByteReader, T> read) {
        return new Codec<>() {
            @Override
            public void write(Object value, ByteWriter out) {
                write.accept(type.cast(value), out);
            }

            @Override
            public Object read(ByteReader in) {
                return read.apply(in);
            }

            @Override
            public String schema() {
                return schema;
            }
        };
    }

    public static KeyCodec<Object> key(Class<?> type) {
        return (KeyCodec<Object>) Codecs.forKey(type);
    }

    public static Codec<Object> value(Type type) {
        return Codecs.forType(type);
    }
}
