package dev.millrace.runtime.internal.commit;

import dev.millrace.operators.cut.Cuts;
import dev.millrace.operators.cut.Withholding;
import dev.millrace.operators.plan.Layout;
import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.Cut;
import dev.millrace.protocol.From;
import dev.millrace.protocol.log.Cluster;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.source.InputState;
import dev.millrace.source.Starts;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The parts of a checkpoint that holds no state. */
final class FirstParts {
    private static final Logger LOG = LoggerFactory.getLogger(FirstParts.class);

    private FirstParts() {}

    /** A name that reads all there is takes that for the whole input. */
    static Map<String, List<byte[]>> of(
            InputState first, Plan plan, From from, Environment environment, Cluster cluster) {
        if (from instanceof From.Earliest) {
            return Parts.of(first, Layout.of(plan));
        }
        Cut cut = from instanceof Cut known
                ? known
                : Cuts.survey(first.offsets(), false, plan, environment.kafka(), cluster, environment.clock());
        Withholding withholding = new Withholding(plan, cut);
        if (!(from instanceof Cut)) {
            withholding.describe().forEach(line -> LOG.info("--from leaves out input, so this is withheld: {}.", line));
        }
        Map<String, List<byte[]>> parts = Parts.of(Starts.after(cut, first), Layout.of(plan));
        withholding.addTo(parts);
        return parts;
    }
}
