package dev.millrace.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.api.EncodeContext;
import dev.millrace.api.Format;
import dev.millrace.api.RawRecord;
import dev.millrace.api.Undecodable;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Plain text, in UTF-8 unless told otherwise. A byte-order mark is dropped. A tombstone, and bytes that are not valid in the
 * character set, are {@link Undecodable}. Immutable.
 */
public final class Text implements Format<String> {
    private final Charset charset;
    private final boolean byLine;

    private Text(Charset charset, boolean byLine) {
        this.charset = requireNonNull(charset);
        this.byLine = byLine;
    }

    /** One string for each record, exactly as it is. */
    public static Text whole() {
        return new Text(UTF_8, false);
    }

    /** One string for each line of a record that is not blank, without its line end. Each is written as a record. */
    public static Text lines() {
        return new Text(UTF_8, true);
    }

    /** Reads and writes this character set, in place of UTF-8. */
    public Text charset(Charset charset) {
        return new Text(charset, byLine);
    }

    /**
     * A format for sources only, which parses each string. An {@link IllegalArgumentException}, a {@link
     * DateTimeException} or an {@link IndexOutOfBoundsException} from the parser makes the record a dead letter.
     */
    public <T> Format<T> parsed(Class<T> type, Function<String, ? extends T> parser) {
        requireNonNull(parser);
        return new ReadOnly<>(type, "Map the values to strings, and write those as Text.") {
            @Override
            public void decode(RawRecord record, Consumer<? super T> out) {
                Text.this.decode(record, text -> out.accept(parse(type, parser, text)));
            }
        };
    }

    @Override
    public Class<String> type() {
        return String.class;
    }

    @Override
    public void decode(RawRecord record, Consumer<? super String> out) {
        String text = Characters.decode(record.value(), charset, "Text");
        if (byLine) {
            text.lines().filter(line -> !line.isBlank()).forEach(out);
        } else {
            out.accept(text);
        }
    }

    @Override
    public byte[] encode(String value, EncodeContext to) {
        if (byLine && (value.isBlank() || value.indexOf('\n') >= 0 || value.indexOf('\r') >= 0)) {
            throw new IllegalArgumentException(
                    "The text is blank or holds a line end, so it would not be read back as one line. Use Text.whole().");
        }
        return Characters.encode(value, charset);
    }

    private static <T> T parse(Class<T> type, Function<String, ? extends T> parser, String text) {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException | DateTimeException | IndexOutOfBoundsException quotesThePayload) {
            throw new Undecodable("%s: the parser threw %s (throw Undecodable to give a reason)"
                    .formatted(type.getSimpleName(), quotesThePayload.getClass().getSimpleName()));
        }
    }
}
