package dev.millrace.runtime.internal.commit;

import dev.millrace.protocol.CommitRecord;
import dev.millrace.sink.Transactions;
import dev.millrace.source.InputState;
import dev.millrace.state.checkpoint.CheckpointWriter;
import dev.millrace.state.checkpoint.Manifest;
import java.util.List;

/**
 * Where an attempt starts, with the writers that carry on from there.
 *
 * @param inputs the checkpoint's, brought up to date with the topics as they are now
 * @param earlierRows the part that {@link EarlierRows} describes
 * @param usedOutputs those that held rows already, if this attempt made the name's first commit
 */
record Resumption(
        CommitRecord commit,
        Manifest manifest,
        InputState inputs,
        List<byte[]> earlierRows,
        List<String> usedOutputs,
        Transactions transactions,
        CheckpointWriter checkpoints) {}
