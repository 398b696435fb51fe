package dev.millrace.flink.internal.source;

import dev.millrace.source.PartitionState;
import org.apache.flink.api.connector.source.SourceSplit;

/** One partition, with its offset and its watermark. Flink checkpoints no watermarks of its own. */
public record Split(PartitionState state) implements SourceSplit {
    @Override
    public String splitId() {
        return state.partition().topic() + ":" + state.partition().index();
    }
}
