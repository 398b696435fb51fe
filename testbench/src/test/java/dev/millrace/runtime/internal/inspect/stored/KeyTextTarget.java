package dev.millrace.runtime.internal.inspect.stored;

import static dev.millrace.testbench.fuzz.Bytes.requireSame;
import static dev.millrace.testbench.fuzz.Bytes.text;
import static dev.millrace.testbench.fuzz.Bytes.texts;
import static dev.millrace.testbench.fuzz.Bytes.written;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.state.codec.Codec;
import dev.millrace.testbench.fuzz.Mutator;
import dev.millrace.testbench.fuzz.Target;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.UUID;

/** The {@code --key} of the {@code state} command. */
public final class KeyTextTarget {
    record Inner(char mark, Thread.State state) {}

    record Key(long id, String name, boolean flag, UUID uuid, Instant at, Duration span, LocalDate day, Inner inner) {}

    private KeyTextTarget() {}

    public static Target<Object> create() {
        Codec<Object> codec = StepCodecs.key(Key.class);
        return new Target<>(
                Mutator.TEXT,
                texts(
                        ("{'id':7,'name':'a','flag':true,'uuid':'0f8fad5b-d9cb-469f-a165-70867728950e','at':'2025-03-01T12:00:00Z',"
                                        + "'span':'PT1H','day':null,'inner':{'mark':'x','state':'NEW'}}")
                                .replace('\'', '"')),
                input -> KeyText.parse(text(input), Key.class, "dws/a"),
                Refusal.class,
                (input, key) -> {
                    requireSame("read back", key, codec.read(new ByteReader(written(out -> codec.write(key, out)))));
                    requireSame(
                            "the id",
                            new BigInteger(new ObjectMapper()
                                    .readTree(text(input))
                                    .get("id")
                                    .asText()),
                            BigInteger.valueOf(((Key) key).id));
                });
    }
}
