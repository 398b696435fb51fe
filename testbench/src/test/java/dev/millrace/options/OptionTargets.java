package dev.millrace.options;

import static dev.millrace.testbench.fuzz.Bytes.afterChoice;
import static dev.millrace.testbench.fuzz.Bytes.choice;
import static dev.millrace.testbench.fuzz.Bytes.choosing;
import static dev.millrace.testbench.fuzz.Bytes.requireSame;
import static dev.millrace.testbench.fuzz.Bytes.text;
import static dev.millrace.testbench.fuzz.Bytes.texts;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Skips;
import dev.millrace.testbench.fuzz.Mutator;
import dev.millrace.testbench.fuzz.Target;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The values of options, and the file that holds them. */
public final class OptionTargets {
    /** @param print gives a text that means the same as a value */
    private record Form<T>(String sample, Function<Value, T> read, Function<T, String> print) {
        T parse(String text) {
            return read.apply(new Value(text, "--option"));
        }

        void requireRoundTrip(String text) {
            T value = parse(text);
            requireSame("read back", value, parse(print.apply(value)));
        }
    }

    private static final List<Form<?>> FORMS = List.of(
            new Form<>("90m", Value::duration, duration -> duration.toMillis() + "ms"),
            new Form<>(
                    "512 MiB",
                    value -> value.bytes(1),
                    bytes -> (bytes >> 20) % 1024 == 0 ? (bytes >> 30) + "g" : (bytes >> 20) + "m"),
            new Form<>("12", value -> value.number(1, 128), String::valueOf),
            new Form<>("a.b:9092, SSL://[::1]:9093", Value::addresses, addresses -> addresses),
            new Form<>(
                    "2026-03-01 00:00+01:00[Europe/Berlin]",
                    Value::epochMillis,
                    millis -> Instant.ofEpochMilli(millis).toString()),
            new Form<>("events:0=5, events:1=7-9", OptionTargets::skips, OptionTargets::print));

    private OptionTargets() {}

    /** An input chooses the kind of value, and is its text. */
    public static Target<?> values() {
        return new Target<>(
                Mutator.TEXT,
                IntStream.range(0, FORMS.size())
                        .mapToObj(i -> choosing(i, FORMS.get(i).sample.getBytes(UTF_8)))
                        .toList(),
                input -> choice(input, FORMS).parse(text(afterChoice(input))),
                Refusal.class,
                (input, value) -> choice(input, FORMS).requireRoundTrip(text(afterChoice(input))));
    }

    /** What is accepted must mean what it does to {@link Properties}, but for space at the ends of lines. */
    public static Target<?> configFile() throws IOException {
        Path file = Files.createTempFile("millrace-fuzz", ".properties");
        file.toFile().deleteOnExit();
        return new Target<>(
                Mutator.TEXT,
                texts(
                        "\ufeff# Note\nparallelism = 2\r\nparam.path=C:\\\\data\\u00e9\nkafka.sasl.jaas.config=Plain required \\\n  password=\"secret\";\n"),
                input -> ConfigFile.read(Files.write(file, head(input))),
                Refusal.class,
                (input, values) -> {
                    Properties expected = new Properties();
                    String text = text(head(input)).replaceFirst("^\ufeff", "");
                    expected.load(
                            new StringReader(text.lines().map(String::strip).collect(Collectors.joining("\n"))));
                    for (String prefix : List.of(Values.PARAM, Values.KAFKA)) {
                        values.under(prefix)
                                .forEach((key, value) -> requireSame(key, expected.getProperty(prefix + key), value));
                    }
                },
                8 << 20);
    }

    /** {@link Properties} takes a new buffer of 16 KiB for each entry, which would count against the parser. */
    private static byte[] head(byte[] input) {
        return Arrays.copyOf(input, Math.min(input.length, 500));
    }

    private static List<Skips.Range> skips(Value value) {
        Values values = new Values();
        values.put(Option.SKIP.key(), value.text(), value.origin());
        return SkipOption.skips(values).ranges();
    }

    private static String print(List<Skips.Range> ranges) {
        return ranges.stream()
                .map(range -> "%s:%d=%d-%d"
                        .formatted(range.partition().topic(), range.partition().index(), range.first(), range.last()))
                .collect(Collectors.joining(","));
    }
}
