package dev.millrace.operators.measure;

import dev.millrace.state.codec.IncompatibleSchema;
import dev.millrace.state.codec.Schemas;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * One line of the schema of a table that holds measures.
 *
 * @param schema of its state, or in a ranking of its result
 */
public record StoredMeasure(String name, String kind, String schema) {
    /** No name of a measure, field or constant has a control character. */
    private static final String SEPARATOR = "\t";

    /** Empty for a line that describes a plain value. */
    public static Optional<StoredMeasure> parse(String line) {
        String[] parts = line.split(SEPARATOR, -1);
        return parts.length == 3 ? Optional.of(new StoredMeasure(parts[0], parts[1], parts[2])) : Optional.empty();
    }

    static List<StoredMeasure> parseAll(String schema) {
        return schema.lines()
                .map(line -> parse(line).orElseThrow(() -> new IncompatibleSchema("it did not hold measures")))
                .toList();
    }

    public static String print(List<StoredMeasure> measures) {
        return measures.stream()
                .map(measure -> String.join(SEPARATOR, measure.name, measure.kind, measure.schema))
                .collect(Collectors.joining("\n"));
    }

    /** The same bytes, described so that no measure takes them over. */
    public StoredMeasure dropped() {
        return new StoredMeasure(name, "dropped", schema);
    }

    /** Whether that measure carries on from this one's state. */
    public boolean becomes(StoredMeasure now) {
        return name.equals(now.name)
                && kind.equals(now.kind)
                && Schemas.adapt(schema, now.schema, Schemas.Edits.NONE).isReadable();
    }

    /** For each of today's measures, the index of the stored one that it carries on from, or -1. */
    static int[] sources(List<StoredMeasure> stored, List<StoredMeasure> now) {
        return now.stream()
                .mapToInt(measure -> stored.stream()
                        .filter(old -> old.becomes(measure))
                        .mapToInt(stored::indexOf)
                        .findAny()
                        .orElse(-1))
                .toArray();
    }
}
