package dev.millrace.source;

import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.protocol.log.Partition;
import dev.millrace.protocol.log.Position;
import java.util.OptionalLong;

/**
 * What a checkpoint holds for one input partition.
 *
 * @param position past everything processed, which is not everything fetched
 * @param movedAtMillis the time of day at which the position last changed, so that quiet outlasts a restart
 * @param stopOffset where a bounded run ends
 */
public record PartitionState(
        Partition partition, Position position, Watermark.State watermark, long movedAtMillis, long stopOffset) {
    static final long NO_STOP = Long.MAX_VALUE;
    static final long NEVER_WATCHED = Long.MAX_VALUE;

    static PartitionState startingAt(Partition partition, long offset) {
        return new PartitionState(partition, Position.at(offset), Watermark.State.INITIAL, NEVER_WATCHED, NO_STOP);
    }

    /** How far into event time the partition has taken the chain, by a record or by its watermark. */
    public long newestEventMillis() {
        return Math.max(watermark.newestEventMillis(), watermark.millis());
    }

    public long watermarkMillis() {
        return watermark.millis();
    }

    /** Empty until a run has watched the partition. */
    public OptionalLong movedAt() {
        return movedAtMillis == NEVER_WATCHED ? OptionalLong.empty() : OptionalLong.of(movedAtMillis);
    }

    /** Empty unless the run is bounded. */
    public OptionalLong stop() {
        return stopOffset == NO_STOP ? OptionalLong.empty() : OptionalLong.of(stopOffset);
    }

    PartitionState stoppingAt(long offset) {
        return new PartitionState(partition, position, watermark, movedAtMillis, offset);
    }

    PartitionState withWatermark(long millis) {
        return new PartitionState(
                partition, position, new Watermark.State(millis, 0, 0, millis), movedAtMillis, stopOffset);
    }

    PartitionState movedTo(long offset) {
        return new PartitionState(partition, Position.at(offset), watermark, NEVER_WATCHED, stopOffset);
    }

    public static PartitionState readFrom(ByteReader in) {
        return new PartitionState(
                Partition.readFrom(in),
                new Position(in.readNatural(), in.readInt()),
                Watermark.State.readFrom(in),
                in.readSigned(),
                in.readNatural());
    }

    public void writeTo(ByteWriter out) {
        partition.writeTo(out);
        out.writeUnsigned(position.offset()).writeInt(position.leaderEpoch());
        watermark.writeTo(out);
        out.writeSigned(movedAtMillis).writeUnsigned(stopOffset);
    }
}
