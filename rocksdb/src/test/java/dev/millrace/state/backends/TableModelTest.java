package dev.millrace.state.backends;

import static dev.millrace.state.backends.Rig.KEYS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.codec.KeyGroups;
import dev.millrace.state.keyed.StateSize;
import dev.millrace.state.keyed.StateTable;
import dev.millrace.state.keyed.TableSpec;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class TableModelTest {
    private static final int SEEDS = Integer.getInteger("seeds", 2);

    /** A value that is changed in place. */
    private static final Codec<AtomicLong> CELLS = new Codec<>() {
        @Override
        public void write(AtomicLong cell, ByteWriter out) {
            out.writeSigned(cell.get());
        }

        @Override
        public AtomicLong read(ByteReader in) {
            return new AtomicLong(in.readSigned());
        }

        @Override
        public String schema() {
            return "cell";
        }
    };

    private static final List<TableSpec<Long, AtomicLong>> TABLES =
            List.of(new TableSpec<>("a", KEYS, CELLS), new TableSpec<>("b", KEYS, CELLS));

    enum Storage {
        HEAP,
        ROCKSDB,
        SMALL_CACHE,
        ONE_ENTRY_CACHE;

        StateSettings settings(Rig rig, long logBytes) {
            return switch (this) {
                case HEAP -> rig.heap(logBytes);
                case ROCKSDB -> rig.rocks(64 << 20, logBytes);
                case SMALL_CACHE -> rig.rocks(96 << 10, logBytes);
                case ONE_ENTRY_CACHE -> rig.rocks(0, logBytes);
            };
        }
    }

    enum Shape {
        /** The same few entries are put, removed and put again. */
        CROWDED(6, 12, 20, 4_000),
        /** As timers make: more than the runs of slices on disk can list. */
        MANY_SMALL_SLICES(20_000, 3, 40, 25_000),
        /** As deduplication makes: large enough for filters and range deletes. */
        FEW_LARGE_SLICES(2, 6_000, 2_000, 25_000);

        final int slices;
        final int keys;
        final int stepsPerClearing;
        final int steps;

        Shape(int slices, int keys, int stepsPerClearing, int steps) {
            this.slices = slices;
            this.keys = keys;
            this.stepsPerClearing = stepsPerClearing;
            this.steps = steps;
        }
    }

    private record Place(int table, long slice, long key) {
        static final Comparator<Place> ORDER = Comparator.comparingInt(Place::table)
                .thenComparingLong(Place::slice)
                .thenComparingLong(Place::key);
    }

    @TempDir
    Path directory;

    private Rig rig;
    private Random random;
    private Shape shape;
    private int parallelism = 1;
    private NavigableMap<Place, Long> model = new TreeMap<>(Place.ORDER);
    private NavigableMap<Place, Long> committed = new TreeMap<>(Place.ORDER);

    static Stream<Arguments> runs() {
        return LongStream.range(0, SEEDS)
                .boxed()
                .flatMap(seed -> Stream.of(Storage.values())
                        .flatMap(
                                storage -> Stream.of(Shape.values()).map(shape -> Arguments.of(seed, storage, shape))));
    }

    @ParameterizedTest(name = "seed {0}, {1}, {2}")
    @MethodSource("runs")
    void tablesEqualAMapThroughCheckpointsCrashesAndChangesOfBackendAndParallelism(
            long seed, Storage home, Shape shape) {
        this.shape = shape;
        random = new Random(
                new SplittableRandom(seed).nextLong() + 31L * home.name().hashCode() + shape.steps);
        try (Rig opened = new Rig(directory)) {
            rig = opened;
            restart(home);
            for (int step = 0; step < shape.steps; step++) {
                operate();
                if (random.nextInt(shape.steps / 40) == 0) {
                    commit();
                }
                // So a base is often saved well after its barrier, with later changes in it.
                if (random.nextInt(shape.steps / 40) == 0) {
                    rig.saveBase();
                }
                if (random.nextInt(shape.steps / 8) == 0) {
                    if (random.nextBoolean()) {
                        rig.prepare();
                    }
                    restart(random.nextInt(3) > 0 ? home : Storage.values()[random.nextInt(Storage.values().length)]);
                }
            }
            commit();
            drainEverything();
            restart(home);
            drainEverything();
            commit();
            restart(home);
            drainEverything();
        }
    }

    private void commit() {
        rig.commit();
        committed = new TreeMap<>(model);
        if (rig.task(0).size().entries() != StateSize.UNKNOWN) {
            assertThat(IntStream.range(0, parallelism)
                            .mapToLong(task -> rig.task(task).size().entries())
                            .sum())
                    .isEqualTo(model.size());
        }
    }

    private void restart(Storage storage) {
        if (random.nextBoolean()) {
            parallelism = 1 + random.nextInt(3);
        }
        rig.start(storage.settings(rig, random.nextInt(3) * (128L << 10)), parallelism, TABLES.get(0), TABLES.get(1));
        model = new TreeMap<>(committed);
    }

    private void operate() {
        Place place = new Place(random.nextInt(TABLES.size()), anySlice(), random.nextInt(shape.keys));
        int task = taskOf(place);
        StateTable<Long, AtomicLong> table = table(task, place.table);
        int hash = KEYS.hash(place.key);
        if (random.nextInt(shape.stepsPerClearing) == 0) {
            long slice = random.nextBoolean() ? place.slice : firstSlice(task, place.table, Long.MIN_VALUE);
            if (random.nextBoolean()) {
                drain(task, place.table, slice, 1 + random.nextInt(shape.keys));
            } else {
                table.drop(slice);
                entries(task, place.table, slice).keySet().forEach(model::remove);
            }
        } else {
            switch (random.nextInt(10)) {
                case 0, 1 ->
                    assertThat(valueOf(table.get(place.slice, place.key, hash))).isEqualTo(model.get(place));
                case 2, 3, 4 -> addTo(table, place);
                case 5, 6, 7 -> put(table, place);
                case 8 -> {
                    table.remove(place.slice, place.key, hash);
                    model.remove(place);
                }
                default -> firstSlice(task, place.table, place.slice - 1 + random.nextInt(2));
            }
        }
        if (random.nextInt(4) > 0) {
            rig.task(task).trim();
        }
    }

    private long anySlice() {
        if (random.nextInt(200) == 0) {
            return random.nextBoolean() ? Long.MIN_VALUE : Long.MAX_VALUE - 1;
        }
        return 3L * (random.nextInt(shape.slices) - shape.slices / 2) / 2;
    }

    private void addTo(StateTable<Long, AtomicLong> table, Place place) {
        AtomicLong cell = table.edit(place.slice, place.key, KEYS.hash(place.key));
        assertThat(valueOf(cell)).isEqualTo(model.get(place));
        if (cell == null) {
            put(table, place);
        } else {
            model.put(place, cell.incrementAndGet());
        }
    }

    private void put(StateTable<Long, AtomicLong> table, Place place) {
        AtomicLong cell = new AtomicLong();
        table.put(place.slice, place.key, KEYS.hash(place.key), cell);
        model.put(place, cell.addAndGet(random.nextInt()));
    }

    private long firstSlice(int task, int table, long from) {
        long expected = StateTable.NO_SLICE;
        for (Place place : model.tailMap(new Place(table, from, 0)).keySet()) {
            if (place.table == table && taskOf(place) == task) {
                expected = place.slice;
                break;
            }
        }
        assertThat(table(task, table).firstSlice(from)).isEqualTo(expected);
        return expected;
    }

    private void drain(int task, int table, long slice, int limit) {
        Map<Place, Long> left = entries(task, table, slice);
        int expected = Math.min(limit, left.size());
        int count = table(task, table).drain(slice, limit, (key, hash, cell) -> {
            Place place = new Place(table, slice, key);
            assertThat(hash).isEqualTo(KEYS.hash(key));
            assertThat(cell.get()).isEqualTo(left.remove(place));
            model.remove(place);
            // A visitor may use the table's other slices.
            Place other = new Place(table, anySlice(), key);
            if (other.slice > slice && random.nextInt(8) == 0) {
                addTo(table(task, table), other);
                firstSlice(task, table, other.slice);
            }
        });
        assertThat(count).isEqualTo(expected);
    }

    private void drainEverything() {
        for (int task = 0; task < parallelism; task++) {
            for (int table = 0; table < TABLES.size(); table++) {
                for (long slice; (slice = firstSlice(task, table, Long.MIN_VALUE)) != StateTable.NO_SLICE; ) {
                    drain(task, table, slice, 500);
                    rig.task(task).trim();
                }
            }
        }
        assertThat(model).isEmpty();
    }

    private Map<Place, Long> entries(int task, int table, long slice) {
        Map<Place, Long> entries =
                new HashMap<>(model.subMap(new Place(table, slice, 0), new Place(table, slice, Long.MAX_VALUE)));
        entries.keySet().removeIf(place -> taskOf(place) != task);
        return entries;
    }

    private StateTable<Long, AtomicLong> table(int task, int table) {
        return rig.task(task).table(TABLES.get(table));
    }

    private int taskOf(Place place) {
        return KeyGroups.taskOf(KEYS.hash(place.key), parallelism);
    }

    private static Long valueOf(AtomicLong cell) {
        return cell == null ? null : cell.get();
    }
}
