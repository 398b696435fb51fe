package dev.millrace.testbench.internal;

import dev.millrace.api.Chain;
import dev.millrace.protocol.log.InputRecord;
import dev.millrace.protocol.log.OutputRecord;
import java.util.List;
import java.util.Map;

/** A service by which another runner has the operators' model tests run on itself. */
public interface OtherEngine {
    /**
     * Runs the chain over the input, and closes every window.
     *
     * @param restores how often to end the run on the way, and to resume it at another parallelism
     * @return what was committed, by topic. The dead letters are those of {@link Simulation#NAME}.
     */
    Map<String, List<InputRecord>> run(
            Chain chain, List<String> topics, int partitions, List<OutputRecord> input, int restores, long seed);
}
