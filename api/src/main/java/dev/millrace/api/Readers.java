package dev.millrace.api;

import dev.millrace.api.internal.Captured;
import dev.millrace.api.internal.DropRedeliveries;
import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.Routing;
import dev.millrace.api.internal.SharedReader;
import dev.millrace.api.internal.SourceSpec;
import dev.millrace.api.internal.Step;
import dev.millrace.api.internal.TableView;
import java.lang.reflect.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The sources that read one topic: a single one, or one for each table of a CDC topic. */
final class Readers {
    private final GraphBuilder graph;
    private final Step.Port reader;
    private final Map<Source<?>, Step.Port> ports = new LinkedHashMap<>();

    Readers(GraphBuilder graph, Step.Port reader) {
        this.graph = graph;
        this.reader = reader;
    }

    Step.Port reader() {
        return reader;
    }

    boolean admits(Source<?> source) {
        return ports.containsKey(source)
                || ports.keySet().stream().allMatch(known -> SharedReader.canShare(known.spec(), source.spec()));
    }

    /** Where the source's values come from. */
    Step.Port portOf(Source<?> source, String site) {
        return ports.computeIfAbsent(source, added -> {
            SourceSpec spec = added.spec();
            return spec.format() instanceof TableView view ? addTable(spec, added.type(), view, site) : reader;
        });
    }

    private Step.Port addTable(SourceSpec source, Type type, TableView view, String site) {
        String owner = Step.ownerFor(source.topic());
        String table = view.table();
        Step.Port rows = graph.add(
                owner,
                table + "/select",
                site,
                List.of(new Step.Input(List.of(reader), new Routing.Local())),
                new Operation.Filter(new SharedReader.Selection(table, source)));
        // One task takes the whole table. Routed by row, a TRUNCATE or the halves of a key change could be overtaken.
        Routing routing = new Routing.ByKey(String.class, row -> table, Captured.class);
        return graph.add(
                owner,
                table,
                site,
                List.of(new Step.Input(List.of(rows), routing)),
                new DropRedeliveries(view.redeliveryMillis(), type));
    }
}
