package dev.millrace.runtime.internal.upgrade;

import dev.millrace.operators.measure.StoredMeasure;
import dev.millrace.state.codec.SchemaChange;
import dev.millrace.state.codec.Schemas;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Compares the values of one table. A schema has a line for each measure, or for each input whose records the table
 * holds, and otherwise only one.
 */
final class ValueUpgrade {
    private final Notes notes;
    private final String owner;
    private final Map<String, String> formerNames;

    /**
     * @param owner the declared state that the table belongs to; empty if it belongs to the step
     * @param formerNames is told, by a measure's new name, what it was called
     */
    ValueUpgrade(Notes notes, String owner, Map<String, String> formerNames) {
        this.notes = notes;
        this.owner = owner;
        this.formerNames = formerNames;
    }

    /** Returns the schema under which the stored values are to be read. */
    String adapt(String stored, String now) {
        List<StoredMeasure> before = measures(stored);
        List<StoredMeasure> after = measures(now);
        if (!before.isEmpty() && !after.isEmpty()) {
            return adaptMeasures(before, after);
        }
        List<String> lines = new ArrayList<>(stored.lines().toList());
        List<String> wanted = now.lines().toList();
        for (int i = 0; i < Math.min(lines.size(), wanted.size()); i++) {
            lines.set(i, adaptFields(notes, "", lines.get(i), wanted.get(i)));
        }
        return String.join("\n", lines);
    }

    private String adaptMeasures(List<StoredMeasure> stored, List<StoredMeasure> now) {
        List<StoredMeasure> added = new ArrayList<>(now);
        added.removeIf(measure -> find(stored, measure.name()).isPresent());
        List<StoredMeasure> adapted = new ArrayList<>();
        for (StoredMeasure measure : stored) {
            Optional<StoredMeasure> heir = find(now, measure.name()).or(() -> rename(measure, added));
            Notes piece = notes.inner();
            StoredMeasure carried = measure;
            if (heir.isPresent()) {
                carried = adaptMeasure(piece, measure, heir.get());
            } else {
                List<String> candidates = added.stream()
                        .filter(other -> other.kind().equals(measure.kind()))
                        .map(StoredMeasure::name)
                        .toList();
                piece.refuse(measure.name(), "it no longer has the " + describe(measure), candidates);
            }
            boolean kept = notes.keeps(piece, carried.name(), "the " + describe(measure));
            adapted.add(kept ? carried : measure.dropped());
            if (!kept) {
                heir.ifPresent(this::noteAdded);
            }
        }
        added.forEach(this::noteAdded);
        return StoredMeasure.print(adapted);
    }

    private Optional<StoredMeasure> rename(StoredMeasure measure, List<StoredMeasure> added) {
        for (StoredMeasure heir : added) {
            if (notes.mayRename(measure.name(), heir.name())) {
                notes.renamed("the " + describe(measure), heir.name());
                formerNames.put(heir.name(), measure.name());
                added.remove(heir);
                return Optional.of(heir);
            }
        }
        return Optional.empty();
    }

    private StoredMeasure adaptMeasure(Notes piece, StoredMeasure stored, StoredMeasure now) {
        String schema = stored.schema();
        if (stored.kind().equals(now.kind())) {
            schema = adaptFields(piece, now.name(), schema, now.schema());
        } else {
            piece.refuse(
                    now.name(),
                    "the %s was '%s' and is now '%s'".formatted(describe(now), stored.kind(), now.kind()),
                    List.of());
        }
        return new StoredMeasure(now.name(), stored.kind(), schema);
    }

    private void noteAdded(StoredMeasure measure) {
        notes.added(
                "the " + describe(measure),
                "In windows that already hold records it covers only later ones, and Row.isComplete is false.");
    }

    /** @param measure the one that holds these values, or empty */
    private String adaptFields(Notes to, String measure, String stored, String now) {
        String prefix = measure.isEmpty() ? "" : measure + ".";
        Schemas.Adapted adapted = Schemas.adapt(stored, now, new Schemas.Edits() {
            @Override
            public boolean renames(String path, String newName) {
                return to.mayRename(prefix + path, newName);
            }

            @Override
            public boolean drops(String path) {
                return to.mayDrop(prefix + path);
            }
        });
        for (SchemaChange change : adapted.changes()) {
            String member = prefix + change.path();
            String field = "the field '%s'%s".formatted(member, owner.isEmpty() ? "" : " of " + ownerText());
            if (change instanceof SchemaChange.Added) {
                to.added(field, "In stored values it starts at its default.");
            } else if (change instanceof SchemaChange.Renamed renamed) {
                to.renamed(field, renamed.newName());
            } else if (change instanceof SchemaChange.Dropped) {
                to.dropped(field);
            } else if (change instanceof SchemaChange.Removed removed) {
                to.refuse(member, "it no longer has " + field, removed.candidates());
            } else if (change instanceof SchemaChange.Unreadable unreadable) {
                if (!change.path().isEmpty()) {
                    to.refuse(
                            member,
                            field + " " + unreadable.detail()
                                    + " (if it is dropped, it restarts at 0, false, empty or null)",
                            List.of());
                } else if (!measure.isEmpty()) {
                    to.refuse(measure, "the measure '%s' %s".formatted(measure, unreadable.detail()), List.of());
                } else {
                    String value = owner.isEmpty() ? "its value " : "the value of %s ".formatted(ownerText());
                    to.refuse(owner, value + unreadable.detail(), List.of());
                }
            }
        }
        return adapted.schema();
    }

    private String ownerText() {
        return owner.endsWith("/") ? "its state object" : "'" + owner + "'";
    }

    private static List<StoredMeasure> measures(String schema) {
        return schema.lines()
                .flatMap(line -> StoredMeasure.parse(line).stream())
                .toList();
    }

    private static Optional<StoredMeasure> find(List<StoredMeasure> measures, String name) {
        return measures.stream().filter(measure -> measure.name().equals(name)).findAny();
    }

    private static String describe(StoredMeasure measure) {
        return "measure '" + measure.name() + "'";
    }
}
