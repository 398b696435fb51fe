package dev.millrace.operators.operator;

import dev.millrace.api.internal.Step;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.keyed.Heir;
import dev.millrace.state.keyed.TableSpec;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A stateful step, ready to be instantiated for each task. Immutable. */
public interface OperatorPlan {
    /** In words, all that gives the stored state its meaning. A chain refuses to resume once it has changed. */
    String signature();

    /** The signature as it was before some measures were renamed. */
    default String signature(UnaryOperator<String> formerName) {
        return signature();
    }

    List<TableSpec<?, ?>> tables();

    /**
     * Splits a table's name.
     *
     * @param state as KIND/NAME, if the user declared it and it can be dropped or renamed by itself; otherwise empty
     * @param table tells that state's tables apart
     */
    record Declaration(String state, String table) {}

    /** The table may be one that this step no longer has. */
    default Declaration declarationOf(String table) {
        return new Declaration("", table);
    }

    /**
     * Rewrites a stored {@link Operator#snapshot()} that holds users' values, as an upgrade rewrites the tables.
     *
     * @param heirs by the name of a stored table; one that is dropped is missing
     */
    default byte[] adapt(byte[] snapshot, Map<String, Heir> heirs) {
        return snapshot;
    }

    /** Describes what a checkpoint holds for one of the keys by which the step's records are routed. */
    default void showKey(Object key, StateView view) {}

    /** Describes what a checkpoint holds that belongs to no such key. Most steps have none of that. */
    default void showUnkeyed(StateView view) {}

    /**
     * Encodes an input's values, for a runner that sends them between processes.
     *
     * @throws IllegalArgumentException if their type is not known or cannot be encoded
     */
    default Codec<Object> inputCodec(Step step, int input) {
        return StepCodecs.elements(step.inputs().get(input));
    }

    /** Called on the task's thread, after the state has been restored. */
    Operator create(OperatorContext context);

    /**
     * How far the watermark that is passed on stays behind the one that {@link Operator#advance} returns, for a step
     * whose results are stamped that much before they fall due.
     */
    default long trailMillis() {
        return 0;
    }

    /** Whether the sources upstream follow {@link Operator#demand()}. */
    default boolean pacesSources() {
        return false;
    }

    /** A combiner for one task that feeds the step, or null if the operator needs every record. */
    default @Nullable Combiner combiner(Combiner.Target target) {
        return null;
    }
}
