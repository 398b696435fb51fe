package dev.millrace.flink.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.Chain;
import dev.millrace.api.Flow;
import dev.millrace.api.Layer;
import dev.millrace.api.Measure;
import dev.millrace.api.Row;
import dev.millrace.api.Source;
import dev.millrace.api.Topic;
import dev.millrace.api.Windows;
import dev.millrace.formats.Json;
import dev.millrace.protocol.log.OutputRecord;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;

/** A small input, and chains over it. */
final class Sales {
    record Sale(long ts, String shop) {}

    static final Source<Sale> IN = Source.ofMillis("in", Json.of(Sale.class), Sale::ts, Duration.ZERO);
    static final Topic<String> OUT = Topic.of("out", String.class);
    static final Measure<Object, Long> COUNT = Measure.count("count");

    private Sales() {}

    static Chain chain(Function<Flow<Sale>, Flow<String>> steps) {
        return Chain.of("test", Layer.of("layer", in -> steps.apply(in.read(IN)).writeTo(OUT)));
    }

    static Chain counts(long windowMillis) {
        return chain(sales -> count(sales, windowMillis));
    }

    /** Rows such as "a@10=2". */
    static Flow<String> count(Flow<Sale> sales, long windowMillis) {
        return sales.keyBy(Sale::shop)
                .aggregate("counts", Windows.tumbling(Duration.ofMillis(windowMillis)), List.of(COUNT))
                .finals()
                .map(Sales::describe);
    }

    static String describe(Row<String> row) {
        return row.key() + "@" + row.window().startMillis() + "=" + row.get(COUNT);
    }

    /** Sales of the shop "a". */
    static void send(Rig rig, String topic, int partition, long... times) {
        rig.send(LongStream.of(times)
                .mapToObj(time -> new OutputRecord(topic, partition, null, Json.write(new Sale(time, "a")), List.of()))
                .toList());
    }

    static List<String> rows(Rig rig) {
        return rig.read("out").stream()
                .map(record -> new String(record.value(), UTF_8).replace("\"", ""))
                .toList();
    }
}
