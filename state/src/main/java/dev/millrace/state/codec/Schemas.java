package dev.millrace.state.codec;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Compares schemas, so that every difference is known before a value is read. Bytes hold no names, so a field is renamed
 * or dropped by reading the same bytes under an edited schema.
 */
public final class Schemas {
    /** No Java name begins with it, so a reader skips the field. */
    private static final String HIDDEN = "-";

    /** What an operator allows. It is asked only about fields that would otherwise be lost or unreadable. */
    public interface Edits {
        Edits NONE = new Edits() {};

        default boolean renames(String path, String newName) {
            return false;
        }

        default boolean drops(String path) {
            return false;
        }
    }

    /** @param schema describes the stored bytes, with the edits made */
    public record Adapted(String schema, List<SchemaChange> changes) {
        public boolean isReadable() {
            return changes.stream().noneMatch(SchemaChange.Unreadable.class::isInstance);
        }
    }

    private record Pairing(Schema stored, Schema now) {}

    private final Edits edits;
    private final List<SchemaChange> changes = new ArrayList<>();
    private final Set<Pairing> seen = new HashSet<>();

    private Schemas(Edits edits) {
        this.edits = edits;
    }

    /** A key's schema, or one that is not derived from a type, may not change at all. */
    public static Adapted adapt(String stored, String now, Edits edits) {
        if (stored.equals(now)) {
            return new Adapted(stored, List.of());
        }
        if (!isValue(stored) || !isValue(now)) {
            return new Adapted(stored, List.of(new SchemaChange.Unreadable("", retyped(stored, now))));
        }
        Schemas comparison = new Schemas(edits);
        Schema root = Schema.parse(stored);
        comparison
                .compare(root, Schema.parse(now), "")
                .ifPresent(problem -> comparison.changes.add(new SchemaChange.Unreadable("", problem)));
        return new Adapted(print(root), List.copyOf(comparison.changes));
    }

    /** In stored order. Empty unless the schema is a record's. */
    public static List<String> fieldNames(String schema) {
        Schema root = Schema.parse(schema);
        return root.label.equals("record") ? List.copyOf(root.names) : List.of();
    }

    /** Returns what is wrong that no field inside accounts for. It is charged to the nearest field around. */
    private Optional<String> compare(Schema storedNode, Schema nowNode, String path) {
        Schema stored = storedNode.target;
        Schema now = nowNode.target;
        if (!stored.label.equals(now.label) && !stored.widensTo(now.label)) {
            return Optional.of(retyped(stored.label, now.label));
        }
        if (!seen.add(new Pairing(stored, now))) {
            return Optional.empty();
        }
        if (stored.label.equals("record")) {
            compareFields(stored, now, path);
            return Optional.empty();
        }
        for (String name : stored.names) {
            if (!now.names.contains(name)) {
                return Optional.of(
                        "no longer has the %s %s".formatted(hasNamedParts(stored) ? "variant" : "constant", name));
            }
        }
        for (int i = 0; i < stored.parts.size(); i++) {
            Optional<String> problem = hasNamedParts(stored)
                    ? compare(
                            stored.parts.get(i),
                            now.parts.get(now.names.indexOf(stored.names.get(i))),
                            join(path, stored.names.get(i)))
                    : compare(stored.parts.get(i), now.parts.get(i), path);
            if (problem.isPresent()) {
                return problem;
            }
        }
        return Optional.empty();
    }

    private void compareFields(Schema stored, Schema now, String path) {
        rename(stored, now, path);
        for (int i = 0; i < stored.names.size(); i++) {
            if (!stored.names.get(i).startsWith(HIDDEN)) {
                compareField(stored, i, now, join(path, stored.names.get(i)));
            }
        }
        added(stored, now).forEach(name -> changes.add(new SchemaChange.Added(join(path, name))));
    }

    private void rename(Schema stored, Schema now, String path) {
        for (int i = 0; i < stored.names.size(); i++) {
            String field = join(path, stored.names.get(i));
            for (String name : added(stored, now)) {
                if (!now.names.contains(stored.names.get(i)) && edits.renames(field, name)) {
                    stored.names.set(i, name);
                    changes.add(new SchemaChange.Renamed(field, name));
                }
            }
        }
    }

    private void compareField(Schema stored, int field, Schema now, String path) {
        String name = stored.names.get(field);
        Schema type = stored.parts.get(field);
        int before = changes.size();
        if (now.names.contains(name)) {
            compare(type, now.parts.get(now.names.indexOf(name)), path)
                    .ifPresent(problem -> changes.add(new SchemaChange.Unreadable(path, problem)));
        } else {
            List<String> candidates = added(stored, now).stream()
                    .filter(other ->
                            now.parts.get(now.names.indexOf(other)).target.label.equals(type.target.label))
                    .toList();
            changes.add(new SchemaChange.Removed(path, candidates));
        }
        List<SchemaChange> inside = changes.subList(before, changes.size());
        if (inside.stream().anyMatch(Schemas::losesData) && edits.drops(path)) {
            inside.clear();
            stored.names.set(field, HIDDEN + name);
            changes.add(new SchemaChange.Dropped(path));
        }
    }

    private static boolean losesData(SchemaChange change) {
        return change instanceof SchemaChange.Removed || change instanceof SchemaChange.Unreadable;
    }

    private static List<String> added(Schema stored, Schema now) {
        return now.names.stream().filter(name -> !stored.names.contains(name)).toList();
    }

    private static String retyped(String stored, String now) {
        return "was stored as %s and is now %s".formatted(stored, now);
    }

    private static String print(Schema node) {
        List<String> items = new ArrayList<>();
        for (int i = 0; i < node.parts.size(); i++) {
            items.add((hasNamedParts(node) ? node.names.get(i) + ":" : "") + print(node.parts.get(i)));
        }
        if (hasNamedParts(node) || node.label.equals("enum")) {
            return node.label + "{" + String.join(",", hasNamedParts(node) ? items : node.names) + "}";
        }
        return items.isEmpty() ? node.label : node.label + "<" + String.join(",", items) + ">";
    }

    private static boolean hasNamedParts(Schema node) {
        return node.label.equals("record") || node.label.equals("sealed");
    }

    private static boolean isValue(String schema) {
        try {
            Schema.parse(schema);
            return !schema.startsWith(Schema.KEY_PREFIX);
        } catch (IncompatibleSchema notDerived) {
            return false;
        }
    }

    private static String join(String path, String name) {
        return path.isEmpty() ? name : path + "." + name;
    }
}
