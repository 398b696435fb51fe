package dev.millrace.runtime.internal.upgrade;

import dev.millrace.operators.measure.StoredMeasure;
import dev.millrace.operators.operator.OperatorPlan;
import dev.millrace.operators.operator.OperatorPlan.Declaration;
import dev.millrace.operators.plan.Layout;
import dev.millrace.state.codec.IncompatibleSchema;
import dev.millrace.state.keyed.Heir;
import dev.millrace.state.keyed.TableSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Compares one step's stored tables with those of the operator that is to take them over. */
final class StepUpgrade {
    private final Layout.StepLayout stored;
    private final OperatorPlan operator;
    private final Notes notes;
    private final Map<String, String> formerNames = new HashMap<>();

    StepUpgrade(Layout.StepLayout stored, OperatorPlan operator, Notes notes) {
        this.stored = stored;
        this.operator = operator;
        this.notes = notes;
    }

    /** Returns where each stored table goes, by its name. One that is dropped is left out. */
    Map<String, Heir> compare() {
        Map<String, List<Layout.TableLayout>> byState = new LinkedHashMap<>();
        byState.put("", new ArrayList<>());
        stored.tables()
                .forEach(table -> byState.computeIfAbsent(stateOf(table.name()), none -> new ArrayList<>())
                        .add(table));
        List<String> added = new ArrayList<>(operator.tables().stream()
                .map(table -> stateOf(table.name()))
                .filter(state -> !byState.containsKey(state))
                .distinct()
                .toList());

        // The details are noise if the step as a whole has changed, but renamed measures are needed to tell.
        Notes details = notes.inner();
        Map<String, Heir> heirs = new HashMap<>();
        byState.forEach((state, tables) -> heirs.putAll(
                state.isEmpty() ? compare("", tables, details) : compareDeclared(state, tables, added, details)));
        added.forEach(state -> details.added(describe(state), "It starts empty."));

        if (!hasSignature(formerNames)) {
            String problem = "it was %s and is now %s".formatted(stored.signature(), operator.signature());
            notes.refuseUnless(problem, renamesThatRestoreSignature());
        } else {
            misfit("", byState.getOrDefault("", List.of()))
                    .ifPresentOrElse(problem -> notes.refuse("", problem, List.of()), () -> notes.addAll(details));
        }
        return heirs;
    }

    private boolean hasSignature(Map<String, String> former) {
        return operator.signature(name -> former.getOrDefault(name, name)).equals(stored.signature());
    }

    /** A ranking's signature has the name of a measure in it. */
    private List<Edit> renamesThatRestoreSignature() {
        List<String> before = measureNames(stored.tables().stream().map(Layout.TableLayout::valueSchema));
        List<String> now = measureNames(
                operator.tables().stream().map(table -> table.values().schema()));
        return before.stream()
                .filter(old -> !now.contains(old))
                .flatMap(old -> now.stream()
                        .filter(name -> !before.contains(name) && hasSignature(Map.of(name, old)))
                        .map(name -> Edit.rename(notes.step, old, name)))
                .toList();
    }

    private static List<String> measureNames(Stream<String> schemas) {
        return schemas.flatMap(String::lines)
                .flatMap(line -> StoredMeasure.parse(line).stream())
                .map(StoredMeasure::name)
                .distinct()
                .toList();
    }

    private Map<String, Heir> compareDeclared(
            String state, List<Layout.TableLayout> tables, List<String> added, Notes to) {
        String name = state;
        Notes piece = to.inner();
        Map<String, Heir> heirs = Map.of();
        boolean present = operator.tables().stream()
                .anyMatch(table -> stateOf(table.name()).equals(state));
        List<String> candidates = added.stream()
                .filter(other -> kindOf(other).equals(kindOf(state)))
                .toList();
        for (String candidate : candidates) {
            if (!present && to.mayRename(state, candidate)) {
                to.renamed(describe(state), candidate);
                added.remove(candidate);
                name = candidate;
                present = true;
            }
        }
        Optional<String> problem = present ? misfit(name, tables) : Optional.of("it no longer has " + describe(state));
        if (problem.isPresent()) {
            piece.refuse(name, problem.get(), present ? List.of() : candidates);
        } else {
            heirs = compare(name, tables, piece);
        }
        return to.keeps(piece, name, describe(state)) ? heirs : Map.of();
    }

    /** Why these tables cannot be taken over, whatever their values. */
    private Optional<String> misfit(String state, List<Layout.TableLayout> tables) {
        for (Layout.TableLayout table : tables) {
            TableSpec<?, ?> heir = heirOf(table, state).orElse(null);
            if (heir == null) {
                return Optional.of("it no longer has " + describe(table.name()));
            }
            if (!heir.keys().schema().equals(table.keySchema())) {
                return Optional.of("%s was %s and is now %s"
                        .formatted(
                                state.isEmpty() ? "its key" : "the key of '" + state + "'",
                                table.keySchema().replace("key:", ""),
                                heir.keys().schema().replace("key:", "")));
            }
        }
        return Optional.empty();
    }

    private Map<String, Heir> compare(String state, List<Layout.TableLayout> tables, Notes to) {
        Map<String, Heir> heirs = new HashMap<>();
        for (Layout.TableLayout table : tables) {
            heirOf(table, state).ifPresent(heir -> {
                String schema = new ValueUpgrade(to, state, formerNames)
                        .adapt(table.valueSchema(), heir.values().schema());
                heirs.put(table.name(), new Heir(notes.step, heir.name(), schema));
                requireReadable(heir, schema, state, to);
            });
        }
        return heirs;
    }

    /** The codec has the last word, since it is what will read the values. */
    private static void requireReadable(TableSpec<?, ?> heir, String schema, String state, Notes to) {
        try {
            if (!to.refuses()) {
                var unused = heir.values().readerFor(schema);
            }
        } catch (IncompatibleSchema e) {
            to.refuse(state, String.valueOf(e.getMessage()), List.of());
        }
    }

    private Optional<TableSpec<?, ?>> heirOf(Layout.TableLayout table, String state) {
        Declaration wanted =
                new Declaration(state, operator.declarationOf(table.name()).table());
        return operator.tables().stream()
                .filter(spec -> operator.declarationOf(spec.name()).equals(wanted))
                .findAny();
    }

    private String stateOf(String table) {
        return operator.declarationOf(table).state();
    }

    private static String kindOf(String state) {
        return state.substring(0, state.indexOf('/') + 1);
    }

    private static String describe(String state) {
        return "the state '" + state + "'";
    }
}
