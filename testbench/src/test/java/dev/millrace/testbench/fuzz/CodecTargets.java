package dev.millrace.testbench.fuzz;

import static dev.millrace.testbench.fuzz.Bytes.afterChoice;
import static dev.millrace.testbench.fuzz.Bytes.afterFirstLine;
import static dev.millrace.testbench.fuzz.Bytes.choice;
import static dev.millrace.testbench.fuzz.Bytes.choosing;
import static dev.millrace.testbench.fuzz.Bytes.concat;
import static dev.millrace.testbench.fuzz.Bytes.firstLine;
import static dev.millrace.testbench.fuzz.Bytes.require;
import static dev.millrace.testbench.fuzz.Bytes.requireSame;
import static dev.millrace.testbench.fuzz.Bytes.text;
import static dev.millrace.testbench.fuzz.Bytes.written;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.MalformedBytes;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.codec.Codecs;
import dev.millrace.state.codec.IncompatibleSchema;
import dev.millrace.state.codec.Schemas;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The codecs that are derived from users' types. */
final class CodecTargets {
    enum Colour {
        RED,
        GREEN
    }

    record Numbers(
            boolean z, byte b, short s, char c, int i, long l, float f, Double d, BigInteger big, BigDecimal money) {}

    record Times(Instant at, LocalDate day, LocalTime time, LocalDateTime both, Duration span, UUID id) {}

    @SuppressWarnings("ArrayRecordComponent") // Compared by its bytes.
    record Containers(List<String> list, Set<Colour> set, Map<String, Optional<Long>> map, byte[] raw, long[][] grid) {}

    sealed interface Tree permits Leaf, Fork {}

    record Leaf(Colour colour, String text) implements Tree {}

    @SuppressWarnings("ArrayRecordComponent") // Compared by its bytes.
    record Fork(Tree[] array, List<Tree> list) implements Tree {}

    record Key(long id, String name, Colour colour, LocalDate day) {}

    record Before(Tree tree, long id, Map<String, Optional<Long>> gone, Colour colour, Before next) {}

    record After(Colour colour, List<String> added, long id, After next) {}

    private static final Tree LEAF = new Leaf(Colour.GREEN, "\u8336");
    private static final Tree TREE = new Fork(new Tree[] {new Fork(new Tree[] {LEAF, null}, List.of())}, List.of(LEAF));

    private CodecTargets() {}

    /** An input chooses a codec, and is one of its values. */
    static Target<Object> values() {
        LocalDateTime now = LocalDateTime.of(2025, 3, 1, 12, 0, 0, 5);
        List<Object> values = List.of(
                new Numbers(
                        true,
                        (byte) -1,
                        (short) 300,
                        'x',
                        -70_000,
                        1L << 40,
                        0.5f,
                        0.1,
                        BigInteger.TEN,
                        new BigDecimal("-12.50")),
                new Times(
                        Instant.EPOCH, now.toLocalDate(), now.toLocalTime(), now, Duration.ofDays(-1), new UUID(1, 2)),
                new Containers(
                        List.of("a", ""),
                        EnumSet.allOf(Colour.class),
                        Map.of("k", Optional.of(1L)),
                        new byte[2],
                        new long[][] {{1, 2}, {}}),
                TREE,
                new Key(7, "k", Colour.RED, now.toLocalDate()));
        List<Codec<Object>> codecs = List.of(
                Codecs.forType(Numbers.class),
                Codecs.forType(Times.class),
                Codecs.forType(Containers.class),
                Codecs.forType(Tree.class),
                StepCodecs.key(Key.class));
        return new Target<>(
                Mutator.BINARY,
                IntStream.range(0, values.size())
                        .mapToObj(i -> choosing(i, written(out -> codecs.get(i).write(values.get(i), out))))
                        .toList(),
                input -> readAll(choice(input, codecs)::read, afterChoice(input)),
                MalformedBytes.class,
                (input, value) -> requireSame(
                        "written again",
                        afterChoice(input),
                        written(out -> choice(input, codecs).write(value, out))));
    }

    /** An input is a stored schema, on one line, and a value that was written under it. Today's type reads both. */
    static Target<After> schemas() {
        Codec<Before> before = Codecs.forValue(Before.class);
        Codec<After> after = Codecs.forValue(After.class);
        Before value =
                new Before(TREE, 7, Map.of("k", Optional.empty()), Colour.RED, new Before(null, 8, null, null, null));
        return new Target<>(
                Mutator.TEXT,
                List.of(concat((before.schema() + "\n").getBytes(UTF_8), written(out -> before.write(value, out)))),
                input -> {
                    String stored = text(firstLine(input));
                    Schemas.Adapted verdict = Schemas.adapt(stored, after.schema(), Schemas.Edits.NONE);
                    try {
                        return readAll(after.readerFor(stored), afterFirstLine(input));
                    } catch (IncompatibleSchema e) {
                        require("the check of an upgrade foresees this: " + e.getMessage(), !verdict.isReadable());
                        throw new MalformedBytes(e.getMessage());
                    }
                },
                MalformedBytes.class,
                (input, read) ->
                        requireSame("read back", read, readAll(after::read, written(out -> after.write(read, out)))),
                8 << 20);
    }

    static <T> T readAll(Function<ByteReader, T> reader, byte[] bytes) {
        ByteReader in = new ByteReader(bytes);
        T value = reader.apply(in);
        in.requireEnd();
        return value;
    }
}
