package dev.millrace.operators.match;

import dev.millrace.api.internal.Deduplicate;
import dev.millrace.api.internal.Step;
import dev.millrace.operators.operator.LateRecords;
import dev.millrace.operators.operator.Operator;
import dev.millrace.operators.operator.OperatorContext;
import dev.millrace.operators.operator.OperatorPlan;
import dev.millrace.operators.operator.StateView;
import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.operators.operator.SubKey;
import dev.millrace.protocol.Booking;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.Receiver;
import dev.millrace.protocol.StepContext;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.codec.Codecs;
import dev.millrace.state.codec.KeyCodec;
import dev.millrace.state.codec.KeyGroups;
import dev.millrace.state.keyed.TableSpec;
import java.util.List;
import java.util.Set;
import org.apache.datasketches.hash.MurmurHash3;
import org.jspecify.annotations.Nullable;

/** Keeps a Bloom filter of the ids of each span of event time, and drops a record that may be in its own or a neighbour. */
final class LossyUnique implements OperatorPlan {
    private static final int FILTERS_ASKED = 3;
    private static final int PROBES_PER_WORD = Long.SIZE / BloomShape.INDEX_BITS;
    private static final int PAGE_BYTES = BloomShape.PAGE_BITS / Byte.SIZE;

    private final Set<Integer> used;
    private final long withinMillis;
    private final BloomShape shape;
    private final KeyCodec<Object> keys;
    private final TableSpec<Integer, byte[]> table;

    LossyUnique(Step step, Deduplicate.Lossy operation, Set<Integer> used) {
        this.used = used;
        withinMillis = operation.withinMillis();
        shape = BloomShape.of(operation.expectedIds(), operation.lossRate() / FILTERS_ASKED);
        keys = StepCodecs.keys(step.inputs().get(0));
        table = new TableSpec<>("filters", Codecs.forKey(Integer.class), Codecs.forValue(byte[].class));
    }

    @Override
    public String signature() {
        return "lossyUniqueBy of %s within %d ms, with %d probes into %d pages"
                .formatted(keys.schema(), withinMillis, shape.probes(), shape.pagesPerGroup() * KeyGroups.COUNT);
    }

    @Override
    public List<TableSpec<?, ?>> tables() {
        return List.of(table);
    }

    @Override
    public void showKey(Object key, StateView view) {
        Probes probes = new Probes();
        int page = KeyGroups.of(keys.hash(key)) * shape.pagesPerGroup() + probes.locate(key);
        view.forEntry(table, page, (slice, same, filter) -> {
            if (probes.hasBits(filter)) {
                view.add("probably seen").window(slice * withinMillis, (slice + 1) * withinMillis);
            }
        });
    }

    @Override
    public Operator create(OperatorContext context) {
        return new Instance(context);
    }

    private final class Instance implements Operator {
        private final TimeSlices<Integer, byte[]> filters;
        private final Receiver out;
        private final StepContext step;
        private final LateRecords late;
        private final Probes probes = new Probes();

        Instance(OperatorContext context) {
            filters = new TimeSlices<>(context.state().table(table), withinMillis);
            out = context.output(0);
            step = context.step();
            late = new LateRecords(context, used, 0);
        }

        @Override
        public void onRecord(
                int input, Object key, int hash, Object value, long time, long stamp, @Nullable Origin origin) {
            if (time + withinMillis <= stamp) {
                late.add(value, time, stamp, origin);
                return;
            }
            int group = KeyGroups.of(hash);
            int pageInGroup = probes.locate(key);
            Integer page = group * shape.pagesPerGroup() + pageInGroup;
            // Spreads pages over a hash table, and clears all that is particular to this id but its group.
            int pageHash = SubKey.hash(hash, hash ^ (page * 0x9E3779B1));
            long slice = filters.sliceOf(time);
            byte[] own = filters.get(slice, page, pageHash);
            if (probes.hasBits(own)
                    || probes.hasBits(filters.get(slice - 1, page, pageHash))
                    || probes.hasBits(filters.get(slice + 1, page, pageHash))) {
                step.book(Booking.FILTERED, 1);
                return;
            }
            if (own == null) {
                own = new byte[PAGE_BYTES];
                filters.put(slice, page, pageHash, own);
            } else {
                own = filters.edit(slice, page, pageHash);
            }
            for (int bit : probes.bits) {
                own[bit >>> 3] |= (byte) (1 << (bit & 7));
            }
            out.accept(value, time, stamp, origin);
        }

        @Override
        public long advance(long watermark) {
            filters.expire(watermark, 2 * withinMillis);
            return watermark;
        }
    }

    /** The bits of one id at a time. */
    private final class Probes {
        private final ByteWriter keyBytes = new ByteWriter();
        private final int[] bits = new int[shape.probes()];

        /**
         * Fills {@link #bits}, and returns the id's page in its group. The shuffle's hash is too short for this: among 50
         * million ids, a new one shares its 32 bits with another one time in a hundred.
         */
        int locate(Object key) {
            keys.write(key, keyBytes.clear());
            // The hash function refuses empty input, which a key without fields gives.
            keyBytes.writeByte(0);
            long[] digest = MurmurHash3.hash(keyBytes.array(), 0, keyBytes.size(), 0);
            long word = 0;
            for (int probe = 0; probe < bits.length; probe++) {
                word = probe % PROBES_PER_WORD == 0
                        ? MurmurHash3.hash(digest, probe)[0]
                        : word >>> BloomShape.INDEX_BITS;
                bits[probe] = (int) word & (BloomShape.PAGE_BITS - 1);
            }
            return Math.floorMod(digest[0], shape.pagesPerGroup());
        }

        boolean hasBits(byte @Nullable [] page) {
            if (page == null) {
                return false;
            }
            for (int bit : bits) {
                if ((page[bit >>> 3] & (1 << (bit & 7))) == 0) {
                    return false;
                }
            }
            return true;
        }
    }
}
