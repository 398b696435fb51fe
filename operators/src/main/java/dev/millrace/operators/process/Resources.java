package dev.millrace.operators.process;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.Resource;
import dev.millrace.api.internal.ProcessSpec;
import dev.millrace.protocol.StepContext;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One task's instances of a step's resources. */
public final class Resources {
    private static final Logger LOG = LoggerFactory.getLogger(Resources.class);

    private final String step;
    private final List<ProcessSpec.ResourceSpec> specs;
    private final List<Object> instances = new ArrayList<>();

    /** Opens all of them, or leaves none open. */
    public Resources(String step, List<ProcessSpec.ResourceSpec> specs, StepContext context) {
        this.step = step;
        this.specs = specs;
        try {
            for (ProcessSpec.ResourceSpec spec : specs) {
                instances.add(requireNonNull(spec.open().call(), "Opening a resource returned null."));
            }
        } catch (Exception e) {
            throw context.failure(e, null);
        } finally {
            if (instances.size() < specs.size()) {
                close();
            }
        }
    }

    public @Nullable Object find(Resource<?> resource) {
        for (int index = 0; index < instances.size(); index++) {
            if (specs.get(index).handle().equals(resource)) {
                return instances.get(index);
            }
        }
        return null;
    }

    /** A failure is only logged: it must not hide why the attempt ended, or keep anything else open. */
    public void close() {
        for (int index = instances.size() - 1; index >= 0; index--) {
            try {
                specs.get(index).close().close(instances.remove(index));
            } catch (Exception e) {
                LOG.warn("Step '{}' could not close a resource", step, e);
            }
        }
    }
}
