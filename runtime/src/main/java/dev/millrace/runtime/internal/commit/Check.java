package dev.millrace.runtime.internal.commit;

import dev.millrace.api.EncodeContext;
import dev.millrace.api.Format;
import dev.millrace.api.internal.Graph;
import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.Settings;
import dev.millrace.runtime.internal.kept.LastCheckpoint;
import dev.millrace.runtime.internal.kept.Seed;
import dev.millrace.runtime.internal.upgrade.Finding;
import dev.millrace.runtime.internal.upgrade.Upgrade;
import dev.millrace.runtime.internal.upgrade.Verdict;
import dev.millrace.state.checkpoint.CheckpointReader;
import dev.millrace.state.checkpoint.CheckpointRef;
import dev.millrace.state.checkpoint.Manifest;
import dev.millrace.state.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Gives the verdict that a run would reach before it fences. It makes no producer and writes nothing, so the chain may be
 * running.
 */
public final class Check {
    private Check() {}

    /** Finds every way in which the stored state does not fit, and the first obstacle of any other kind. */
    public static Verdict of(Graph graph, Settings settings, Environment environment) {
        String name = settings.name();
        Plan plan = new Plan(graph, name);
        List<Finding> findings = new ArrayList<>();
        Long checkpoint = null;
        try (Cluster cluster = environment.kafka().cluster()) {
            cluster.awaitReachable(settings.connectTimeout());
            try {
                var unused = new Preflight(plan, settings, environment, cluster, judgedBelow -> {}).check();
            } catch (Refusal e) {
                findings.add(obstacle(name, e));
            }
            try {
                Manifest manifest = stored(name, environment, cluster).orElse(null);
                if (manifest != null) {
                    checkpoint = CheckpointRef.numberOf(manifest.name());
                    findings.addAll(new Upgrade(manifest, plan, settings.edits()).findings());
                }
            } catch (Refusal e) {
                // Otherwise it is the same obstacle again.
                if (findings.isEmpty()) {
                    findings.add(obstacle(name, e));
                }
            }
        }
        return new Verdict(name, checkpoint, List.copyOf(findings));
    }

    /** The outputs whose formats a run would prepare. A check does not, since that can register a schema. */
    public static List<String> unaskedTopics(Graph graph) {
        return Plan.unlinked(graph).writes().stream()
                .filter(write -> prepares(write.topic().format()) || prepares(write.keyFormat()))
                .map(write -> write.topic().name())
                .distinct()
                .toList();
    }

    private static boolean prepares(@Nullable Format<?> format) {
        try {
            return format != null
                    && format.getClass()
                                    .getMethod("prepare", EncodeContext.class)
                                    .getDeclaringClass()
                            != Format.class;
        } catch (NoSuchMethodException e) {
            throw new LinkageError("Format has lost its method 'prepare'", e);
        }
    }

    private static Optional<Manifest> stored(String name, Environment environment, Cluster cluster) {
        Store store = environment.store();
        return new LastCheckpoint(name, environment, cluster)
                .read(commit -> new CheckpointReader(store, commit).manifest())
                .or(() -> Seed.find(store).map(seed -> new CheckpointReader(seed.files(store)).manifest()));
    }

    private static Finding obstacle(String name, Refusal refusal) {
        return Finding.of(Finding.Kind.REFUSED, name, String.valueOf(refusal.getMessage()));
    }
}
