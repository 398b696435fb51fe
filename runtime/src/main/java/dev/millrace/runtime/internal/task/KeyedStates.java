package dev.millrace.runtime.internal.task;

import dev.millrace.api.internal.Step;
import dev.millrace.operators.operator.OperatorPlan;
import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.agent.Agent;
import dev.millrace.protocol.agent.Signal;
import dev.millrace.runtime.internal.upgrade.Upgrade;
import dev.millrace.state.backends.Backends;
import dev.millrace.state.backends.StateSettings;
import dev.millrace.state.checkpoint.CheckpointReader;
import dev.millrace.state.checkpoint.CheckpointWriter;
import dev.millrace.state.keyed.Heir;
import dev.millrace.state.keyed.StateBackend;
import dev.millrace.state.keyed.TableSpec;
import dev.millrace.state.store.Store;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** The state backends of one attempt, by the steps of its plan. */
public final class KeyedStates implements AutoCloseable {
    private final Backends backends;

    /** @param sink the sink thread's */
    public KeyedStates(Plan plan, StateSettings settings, int parallelism, Store store, Signal sink) {
        Map<String, List<TableSpec<?, ?>>> tables = new LinkedHashMap<>();
        plan.statefulSteps()
                .forEach(step -> tables.put(step.label(), plan.operator(step).tables()));
        backends = new Backends(settings, tables, parallelism, store, sink);
    }

    /** A task's part of a manifest, for the operator that takes it over. */
    public static byte[] adapt(byte[] stored, OperatorPlan operator, Map<String, Heir> heirs) {
        TaskSnapshot old = TaskSnapshot.decode(stored);
        return new TaskSnapshot(old.watermark(), operator.adapt(old.operatorState(), heirs), old.waitingRecords())
                .encode();
    }

    /** Returns the writer of the checkpoints that follow the restored one. The upgrade must fit. */
    public CheckpointWriter restore(CheckpointReader from, long number, Upgrade upgrade, UUID attempt) {
        CheckpointWriter writer = backends.restore(from, upgrade::heirOf, attempt);
        if (!upgrade.keepsLayout()) {
            backends.replaceRestored(writer, number);
        }
        return writer;
    }

    /** To be run beside the workers. */
    public List<Agent> agents() {
        return backends.agents();
    }

    StateBackend backend(Step step, int task) {
        return backends.get(step.label(), task);
    }

    /** Only once no agent can run any more. */
    @Override
    public void close() {
        backends.close();
    }
}
