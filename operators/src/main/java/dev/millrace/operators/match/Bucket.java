package dev.millrace.operators.match;

import dev.millrace.protocol.Origin;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The records of one key and one span of time, on one side of a join. Most keys have one, which needs no wrapper. */
sealed interface Bucket {
    int size();

    /** In order of time. */
    Held get(int index);

    /** The index of the first record at or after the time, or {@link #size()}. */
    int firstFrom(long time);

    /** A record that waits for partners. */
    final class Held implements Bucket {
        final Object value;
        final long time;
        final Origin.@Nullable Place origin;

        /** Kept only for a side whose unmatched records are wanted. */
        boolean awaitsMatch;

        Held(Object value, long time, Origin.@Nullable Place origin) {
            this.value = value;
            this.time = time;
            this.origin = origin;
        }

        @Override
        public int size() {
            return 1;
        }

        @Override
        public Held get(int index) {
            return this;
        }

        @Override
        public int firstFrom(long from) {
            return time >= from ? 0 : 1;
        }
    }

    /** Two or more records. */
    final class Page implements Bucket {
        static final int CAPACITY = 64;

        private final List<Held> records;

        /** Where records went once it was full. {@link JoinBuffer} gives it its meaning. */
        int children;

        Page(int capacity) {
            records = new ArrayList<>(capacity);
        }

        void add(Held record) {
            records.add(firstFrom(record.time + 1), record);
        }

        @Override
        public int size() {
            return records.size();
        }

        @Override
        public Held get(int index) {
            return records.get(index);
        }

        @Override
        public int firstFrom(long time) {
            int low = 0;
            int high = records.size();
            while (low < high) {
                int middle = (low + high) >>> 1;
                if (records.get(middle).time < time) {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            return low;
        }
    }
}
