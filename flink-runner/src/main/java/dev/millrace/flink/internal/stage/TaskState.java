package dev.millrace.flink.internal.stage;

import dev.millrace.flink.internal.job.Blueprint;
import dev.millrace.operators.plan.Layout;
import dev.millrace.protocol.Cut;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.protocol.log.Cluster.TopicInfo;
import dev.millrace.state.codec.KeyGroups;
import java.util.List;

/**
 * What one task stores beside its tables. At a restore every task of the step is given those of all.
 *
 * @param layout of this step alone
 * @param lateStarts as {@link LateStarts#entry}, if the step was added to a job that had run
 * @param inFlight the schemas of the inputs, if the checkpoint may hold records that were on their way
 * @param floors for each of the task's key groups, the highest watermark that any task has applied to it
 * @param operator as {@link Operator#snapshot()}
 * @param upsertTopics as they were when the job was submitted
 * @param upsertKeys as {@link UpsertKeys#verify()}
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record TaskState(
        int task,
        Layout layout,
        Cut cut,
        List<byte[]> lateStarts,
        List<String> inFlight,
        List<Long> floors,
        byte[] operator,
        List<TopicInfo> upsertTopics,
        List<byte[]> upsertKeys) {
    private static final int FORMAT_VERSION = 1;

    static TaskState decode(byte[] bytes) {
        ByteReader in = new ByteReader(bytes);
        in.requireVersion(FORMAT_VERSION);
        TaskState state = new TaskState(
                in.readBelow(KeyGroups.COUNT),
                Layout.decode(in.readBytes()),
                Cut.readFrom(in),
                in.readList(in::readBytes),
                in.readList(in::readString),
                in.readList(in::readSigned),
                in.readBytes(),
                in.readList(() -> Blueprint.readTopic(in)),
                in.readList(in::readBytes));
        in.requireEnd();
        return state;
    }

    byte[] encode() {
        ByteWriter out =
                new ByteWriter().writeByte(FORMAT_VERSION).writeUnsigned(task).writeBytes(layout.encode());
        cut.writeTo(out);
        out.writeList(lateStarts, (byte[] entry) -> out.writeBytes(entry)).writeList(inFlight, out::writeString);
        return out.writeList(floors, (Long floor) -> out.writeSigned(floor))
                .writeBytes(operator)
                .writeList(upsertTopics, topic -> Blueprint.write(topic, out))
                .writeList(upsertKeys, (byte[] sample) -> out.writeBytes(sample))
                .toByteArray();
    }
}
