package dev.millrace.flink.internal;

import dev.millrace.api.Chain;
import dev.millrace.api.internal.Graph;
import dev.millrace.api.internal.SourceSpec;
import dev.millrace.protocol.log.InputRecord;
import dev.millrace.protocol.log.OutputRecord;
import dev.millrace.sink.OutputTopics;
import dev.millrace.testbench.internal.OtherEngine;
import dev.millrace.testbench.internal.Simulation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Runs a model test's chain on Flink and a real broker. The seed chooses the backend, the cache and the checkpoints. */
public final class ModelsOnFlink implements OtherEngine {
    @Override
    public Map<String, List<InputRecord>> run(
            Chain chain, List<String> topics, int partitions, List<OutputRecord> input, int restores, long seed) {
        Random random = new Random(31 * seed + input.size());
        try (Rig rig = new Rig()) {
            topics.forEach(topic -> rig.create(topic, partitions));
            List<String> options = List.of(
                    "--state=" + (seed % 2 == 0 ? "rocksdb" : "heap"),
                    "--flink=execution.checkpointing.unaligned.enabled=" + (seed % 3 == 1),
                    "--flink=millrace.cache-entries=" + (seed % 3 == 2 ? 0 : 16));
            int sent = 0;
            for (int restore = 1; restore <= restores; restore++) {
                int end = input.size() * restore / (restores + 1);
                int half = (sent + end) / 2;
                rig.send(input.subList(sent, half));
                Rig.Job job = rig.start(chain, options, "--parallelism=" + (1 + random.nextInt(3)));
                job.awaitRead(Graph.of(chain).sources().stream()
                        .map(SourceSpec::topic)
                        .toList());
                rig.send(input.subList(half, end));
                job.cancel();
                sent = end;
            }
            rig.send(input.subList(sent, input.size()));
            rig.start(chain, options, "--parallelism=" + (1 + random.nextInt(3)), "--until=end")
                    .awaitEnd();

            Map<String, List<InputRecord>> outputs = new HashMap<>();
            Graph.of(chain).outputs().forEach(topic -> outputs.put(topic.name(), rig.read(topic.name())));
            outputs.put(
                    OutputTopics.deadLetterTopic(Simulation.NAME), rig.read(OutputTopics.deadLetterTopic(rig.name)));
            return outputs;
        }
    }
}
