package dev.millrace.runtime.internal.diff;

import dev.millrace.api.Format;
import dev.millrace.api.internal.Graph;
import dev.millrace.api.internal.TopicSpec;
import dev.millrace.operators.plan.TopicFormats;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.runtime.internal.Environment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Compares all the keys and values of two topics, whatever wrote them. Headers, order and partitions do not count. */
public final class TopicDiff {
    private final Environment environment;
    private final Cluster cluster;
    private final Spill spill;
    private final int samples;

    /** @param samples how many rows of each kind to show */
    public TopicDiff(Environment environment, Cluster cluster, Spill spill, int samples) {
        this.environment = environment;
        this.cluster = cluster;
        this.spill = spill;
        this.samples = samples;
    }

    /** @param graph if it writes either topic, it says whether they are upsert topics; otherwise compaction does */
    public Difference compare(Graph graph, String topic, String with) {
        if (topic.equals(with)) {
            throw new Refusal("--topic and --with both name '%s'.".formatted(topic));
        }
        Scan one = scan(topic);
        Scan other = scan(with);
        Optional<TopicSpec> declared = graph.outputs().stream()
                .filter(spec -> spec.name().equals(topic) || spec.name().equals(with))
                .findFirst();
        boolean byKey = declared.map(TopicSpec::upsert)
                .orElseGet(() -> cluster.settings(List.of(topic, with)).values().stream()
                        .anyMatch(Cluster.TopicSettings::compacts));
        Format<Object> format = declared.map(TopicFormats::of).orElse(null);
        Findings findings = new Findings(format, samples);
        Matching matching = new Matching(spill);
        if (byKey) {
            matching.latest(rows(one), rows(other), row -> false, (before, earlier, after) -> {
                if (!Written.sameValue(before, after)) {
                    findings.differ(before, after);
                } else if (before != null && !before.isTombstone()) {
                    findings.same();
                }
            });
        } else {
            matching.all(
                    rows(one),
                    rows(other),
                    Matching.BARE,
                    row -> true,
                    (before, after) -> judge(before, after, findings));
        }
        List<String> notes = new ArrayList<>();
        Map.of(topic, one, with, other).forEach((name, scan) -> {
            if (scan.truncated()) {
                notes.add("Retention has deleted rows of '%s'.".formatted(name));
            }
        });
        notes.sort(null);
        if (findings.hasDifference()) {
            declared.flatMap(spec -> TimingSteps.note(graph.steps(), spec.name()))
                    .ifPresent(notes::add);
        }
        return findings.conclude(topic, with, byKey, notes);
    }

    private static void judge(@Nullable Written before, @Nullable Written after, Findings findings) {
        if (before != null && after != null && Written.sameValue(before, after)) {
            findings.same();
        } else {
            findings.differ(before, after);
        }
    }

    private Scan scan(String topic) {
        Cluster.TopicInfo info = cluster.describe(List.of(topic)).get(topic);
        if (info == null) {
            throw new Refusal("The topic '%s' does not exist.".formatted(topic));
        }
        return Scan.of(cluster, Map.of(), cluster.offsets(info.partitions(), Cluster.Bound.LAST_STABLE));
    }

    private Matching.Rows rows(Scan scan) {
        return sink -> scan.read(environment, record -> sink.accept(Written.bare(record)));
    }
}
