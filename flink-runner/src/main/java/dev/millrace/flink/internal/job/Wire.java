package dev.millrace.flink.internal.job;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.RawRecord;
import dev.millrace.api.internal.Routing;
import dev.millrace.api.internal.Step;
import dev.millrace.operators.operator.Operator;
import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.protocol.log.InputRecord;
import dev.millrace.protocol.log.Partition;
import dev.millrace.protocol.log.Position;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.codec.KeyCodec;
import dev.millrace.state.codec.KeyGroups;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Encodes and decodes the records of one input of a stateful step. Owned by one task. */
public final class Wire {
    private static final int HAS_ORIGIN = 1;
    private static final int HAS_PATH = 2;
    private static final int HAS_RAW = 4;

    /** A record as it arrives. The key is {@link Operator#NO_KEY} unless the input is routed by key. */
    public record Arrival(
            Object key,
            int hash,
            Object value,
            long time,
            long stamp,
            @Nullable Origin origin) {}

    /** An origin that stays in its packet until it is asked for, which for most records is never. */
    private final class Carried implements Origin {
        private final byte[] packet;
        private final int flags;

        /** How much of the packet's end is unread: the place, if that is null, and then the raw record. */
        private int rest;

        private @Nullable Place place;

        Carried(byte[] packet, int flags, int rest) {
            this.packet = packet;
            this.flags = flags;
            this.rest = rest;
        }

        @Override
        public Place place() {
            if (place == null) {
                ByteReader in = unread();
                Place read = Place.readFrom(in, (flags & HAS_PATH) != 0);
                place = new Place(partitions.computeIfAbsent(read.source(), same -> same), read.offset(), read.path());
                rest = in.remaining();
            }
            return place;
        }

        @Override
        public Partition source() {
            return place().source();
        }

        @Override
        public long offset() {
            return place().offset();
        }

        @Override
        public List<Integer> path() {
            return place().path();
        }

        @Override
        public @Nullable RawRecord raw() {
            if ((flags & HAS_RAW) == 0) {
                return null;
            }
            Place own = place();
            ByteReader in = unread();
            boolean relayed = in.readBoolean();
            return new InputRecord(
                    relayed ? Partition.readFrom(in) : own.source(),
                    relayed ? in.readNatural() : own.offset(),
                    Position.NO_EPOCH,
                    -1,
                    Packets.readNullable(in),
                    Packets.readNullable(in),
                    List.of());
        }

        private ByteReader unread() {
            return new ByteReader(packet, packet.length - rest, rest);
        }
    }

    private final Codec<Object> values;
    private final Routing routing;
    private final @Nullable KeyCodec<Object> keys;

    /** So that records which wait in state share their partitions. */
    private final Map<Partition, Partition> partitions = new HashMap<>();

    /** @throws IllegalArgumentException if the input's values cannot be encoded */
    public Wire(Plan plan, Step step, int input) {
        values = plan.operator(step).inputCodec(step, input);
        routing = step.inputs().get(input).routing();
        keys = routing instanceof Routing.ByKey ? StepCodecs.keys(step.inputs().get(input)) : null;
    }

    /** Two wires read each other's packets if theirs are equal. */
    public String schema() {
        return keys == null ? values.schema() : values.schema() + " by " + keys.schema();
    }

    /** Calls the user's key function. */
    byte[] encode(int tag, Object value, long time, long stamp, @Nullable Origin origin, ByteWriter out) {
        if (routing instanceof Routing.ByKey byKey) {
            Object key = byKey.keyOf(value);
            int hash = requireNonNull(keys).hash(key);
            keys.write(key, Packets.begin(KeyGroups.of(hash), tag, out).writeInt(hash));
        } else {
            Packets.begin(0, tag, out);
        }
        values.write(value, out.writeLong(time).writeLong(stamp));
        if (origin == null) {
            return out.writeByte(0).toByteArray();
        }
        Origin.Place place = origin.place();
        RawRecord raw = origin.raw();
        place.writeTo(out.writeByte(HAS_ORIGIN | (place.hasPath() ? HAS_PATH : 0) | (raw == null ? 0 : HAS_RAW)));
        if (raw != null) {
            boolean relayed = !raw.topic().equals(place.source().topic());
            out.writeBoolean(relayed);
            if (relayed) {
                new Partition(raw.topic(), raw.partition()).writeTo(out);
                out.writeUnsigned(raw.offset());
            }
            Packets.writeNullable(raw.key(), out);
            Packets.writeNullable(raw.value(), out);
        }
        return out.toByteArray();
    }

    public Arrival decode(byte[] packet) {
        ByteReader in = Packets.content(packet);
        int hash = keys == null ? 0 : in.readInt();
        Object key = keys == null ? Operator.NO_KEY : keys.read(in);
        long time = in.readLong();
        long stamp = in.readLong();
        return new Arrival(key, hash, values.read(in), time, stamp, origin(packet, in));
    }

    private @Nullable Origin origin(byte[] packet, ByteReader in) {
        int flags = in.readByte();
        return flags == 0 ? null : new Carried(packet, flags, in.remaining());
    }
}
