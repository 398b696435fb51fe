package dev.millrace.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.api.EncodeContext;
import dev.millrace.api.Format;
import dev.millrace.api.RawRecord;
import dev.millrace.api.Undecodable;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Lines of CSV, or of cells with another separator, as Java records. The columns are the components, in order. A Kafka record
 * may hold several lines; one that is written holds one, without a line end. Immutable; {@code docs/text.md} has the rules.
 *
 * @param <T> the type of the values
 */
public final class Delimited<T> implements Format<T> {
    private final Cells<T> cells;

    // Set only on a fresh copy.
    private Dialect dialect = new Dialect(',', true, "", false);
    private Charset charset = UTF_8;
    private List<String> columns;
    private int[] positions;
    private @Nullable List<String> titles;

    private Delimited(Cells<T> cells) {
        this.cells = cells;
        columns = cells.names();
        positions = IntStream.range(0, columns.size()).toArray();
    }

    /**
     * Commas and double quotes, as in RFC 4180.
     *
     * @throws IllegalArgumentException unless the type is a record of scalars
     */
    public static <T> Delimited<T> of(Class<T> type) {
        return new Delimited<>(new Cells<>(type));
    }

    /**
     * Separates cells by this character, in place of a comma.
     *
     * @throws IllegalArgumentException for a double quote, a line end or a surrogate
     */
    public Delimited<T> separator(char separator) {
        if (separator == '"' || separator == '\r' || separator == '\n' || Character.isSurrogate(separator)) {
            throw new IllegalArgumentException("A quote, a line end or half a character cannot be the separator.");
        }
        Delimited<T> copy = copy();
        copy.dialect = new Dialect(separator, dialect.quotes(), dialect.nullText(), dialect.decimalComma());
        return copy;
    }

    /** Makes a double quote an ordinary character, as in many logs. No cell can then hold the separator or a line end. */
    public Delimited<T> withoutQuotes() {
        Delimited<T> copy = copy();
        copy.dialect = new Dialect(dialect.separator(), false, dialect.nullText(), dialect.decimalComma());
        return copy;
    }

    /** A cell of this text, such as {@code \N} or {@code NULL}, is null, as an empty one is. */
    public Delimited<T> nullText(String text) {
        Delimited<T> copy = copy();
        copy.dialect = new Dialect(dialect.separator(), dialect.quotes(), requireNonNull(text), dialect.decimalComma());
        return copy;
    }

    /** Numbers are like {@code 12,50}. */
    public Delimited<T> decimalComma() {
        Delimited<T> copy = copy();
        copy.dialect = new Dialect(dialect.separator(), dialect.quotes(), dialect.nullText(), true);
        return copy;
    }

    /** Reads and writes this character set, in place of UTF-8. */
    public Delimited<T> charset(Charset charset) {
        Delimited<T> copy = copy();
        copy.charset = requireNonNull(charset);
        return copy;
    }

    /**
     * Names the columns in their order, where that is not the components'. Case, spaces and underscores do not count. A column
     * that names no component is skipped, and is written empty.
     *
     * @throws IllegalArgumentException unless every component is named once
     */
    public Delimited<T> columns(String... names) {
        Delimited<T> copy = copy();
        copy.columns = List.of(names);
        int[] found = Columns.positions(cells.names(), copy.columns);
        if (found == null || titles != null) {
            throw new IllegalArgumentException(
                    titles != null
                            ? "Call columns before header."
                            : "The columns %s must name each of the components %s once."
                                    .formatted(copy.columns, cells.names()));
        }
        copy.positions = found;
        return copy;
    }

    /**
     * Recognises header lines, which give no value. One sets the order of the columns for the rest of its Kafka record. No
     * header is written.
     *
     * @param titles one for each column; give none if the header has the columns' names
     */
    public Delimited<T> header(String... titles) {
        if (titles.length != 0 && titles.length != columns.size()) {
            throw new IllegalArgumentException(
                    "There are %d titles for %d columns.".formatted(titles.length, columns.size()));
        }
        Delimited<T> copy = copy();
        List<String> all = titles.length == 0 ? columns : List.of(titles);
        copy.titles = Arrays.stream(positions).mapToObj(all::get).toList();
        return copy;
    }

    @Override
    public Class<T> type() {
        return cells.type();
    }

    @Override
    public void decode(RawRecord record, Consumer<? super T> out) {
        String name = type().getSimpleName();
        Reading reading = new Reading(out);
        dialect.split(Characters.decode(record.value(), charset, name), name, reading);
        if (reading.strayHeader) {
            // The rows that it describes are in other Kafka records, which would be misread in silence.
            throw new IllegalStateException(
                    ("A header of %s stands in a record of its own and has other columns than %s, or"
                                    + " has them in another order. Declare them with Delimited.columns.")
                            .formatted(name, columns));
        }
    }

    @Override
    public byte[] encode(T value, EncodeContext to) {
        @Nullable String[] line = new String[columns.size()];
        for (int component = 0; component < positions.length; component++) {
            line[positions[component]] = cells.print(value, component, dialect);
        }
        return Characters.encode(dialect.join(line), charset);
    }

    private Delimited<T> copy() {
        Delimited<T> copy = new Delimited<>(cells);
        copy.dialect = dialect;
        copy.charset = charset;
        copy.columns = columns;
        copy.positions = positions;
        copy.titles = titles;
        return copy;
    }

    /** The lines of one Kafka record. */
    private final class Reading implements Dialect.Lines {
        private final Consumer<? super T> out;
        private int[] order = positions;
        private int width = columns.size();
        private boolean strayHeader;

        Reading(Consumer<? super T> out) {
            this.out = out;
        }

        @Override
        public void accept(int line, List<@Nullable String> row) {
            if (cells.hasPrimitive() && row.stream().allMatch(cell -> cell == null || cell.isEmpty())) {
                // A spreadsheet's empty row. For another type it is a value whose components are all null.
                return;
            }
            int[] header = titles == null ? null : Columns.positions(titles, row);
            strayHeader = header != null && !Arrays.equals(header, positions);
            if (header != null) {
                order = header;
                width = row.size();
            } else if (row.size() == width) {
                out.accept(cells.parse(line, row, order, dialect));
            } else {
                throw new Undecodable("%s, line %d: expected %d cells, found %d%s"
                        .formatted(type().getSimpleName(), line, width, row.size(), dialect.hint(row, width)));
            }
        }
    }
}
