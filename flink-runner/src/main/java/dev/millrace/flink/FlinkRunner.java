package dev.millrace.flink;

import dev.millrace.api.Chain;
import dev.millrace.api.Pipeline;
import dev.millrace.flink.internal.Launcher;
import dev.millrace.flink.internal.job.Pipelines;
import java.io.Serializable;
import java.util.List;

/**
 * Makes a jar a Flink job, with the {@code run} and {@code replay} commands of the local engine:
 *
 * <pre>{@code
 * public static void main(String[] args) {
 *     FlinkRunner.ofChain(Warehouse::chain).run(args);
 * }
 * }</pre>
 *
 * Every task manager calls the recipe to build its own copy of the chain, so no other function need be serializable.
 * Immutable.
 */
public final class FlinkRunner {
    /**
     * Usually a reference to a static method. It must give the same steps in every process.
     *
     * <p>You implement this. Any method added later will have a default.
     *
     * @param <T> what it builds
     */
    @FunctionalInterface
    public interface Recipe<T> extends Serializable {
        /** Called in the process that submits the job and in every task manager, perhaps several times in each. */
        T build();
    }

    private final Pipelines pipelines;
    private final boolean named;

    private FlinkRunner(Pipelines pipelines, boolean named) {
        this.pipelines = pipelines;
        this.named = named;
    }

    /** For a jar with one chain that takes no parameters: {@code run OPTIONS}. */
    public static FlinkRunner ofChain(Recipe<Chain> recipe) {
        return ofPipeline(() -> {
            Chain chain = recipe.build();
            return Pipeline.of(chain.name(), "", params -> chain);
        });
    }

    /** For a jar with one chain, built from its parameters: {@code run OPTIONS --param NAME=VALUE}. */
    public static FlinkRunner ofPipeline(Recipe<Pipeline> recipe) {
        return new FlinkRunner(() -> List.of(recipe.build()), false);
    }

    /** For a jar with several pipelines: {@code run PIPELINE OPTIONS}. */
    public static FlinkRunner ofPipelines(Recipe<List<Pipeline>> recipe) {
        return new FlinkRunner(recipe::build, true);
    }

    /**
     * Under {@code flink run}, or in an application cluster, submits the job, and throws if that is refused or fails.
     * Anywhere else, runs it on a Flink inside this process, and then exits: with 0 when finished or stopped by SIGTERM, 1
     * when failed and worth restarting, and 2 when refused.
     */
    public void run(String[] args) {
        Launcher.run(pipelines, named, args);
    }
}
