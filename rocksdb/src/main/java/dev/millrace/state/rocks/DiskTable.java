package dev.millrace.state.rocks;

import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.codec.KeyGroups;
import org.jspecify.annotations.Nullable;

/**
 * One table's rows in a {@link Database}. A key is the table's number, the slice with its sign flipped so that bytes
 * sort as numbers do, and the encoded key. A value is the key's hash and the encoded value.
 */
final class DiskTable {
    /** A slice with more rows is deleted as a range. Ranges slow every read, so small slices go row by row. */
    static final int FEW_ROWS = 128;

    private static final int TABLE_BYTES = 2;
    private static final int PREFIX_BYTES = TABLE_BYTES + Long.BYTES;

    final SliceRuns slices = new SliceRuns();

    private final Database database;
    private final int number;
    private final ByteWriter row = new ByteWriter();

    DiskTable(Database database, int number) {
        if (number >= 0xFFFF) {
            throw new Refusal("A step has more than 65,535 states, which is more than RocksDB state can number.");
        }
        this.database = database;
        this.number = number;
    }

    static long sliceOf(byte[] rowKey) {
        return new ByteReader(rowKey, TABLE_BYTES, Long.BYTES).readLong() ^ Long.MIN_VALUE;
    }

    static ByteReader keyOf(byte[] rowKey) {
        return new ByteReader(rowKey, PREFIX_BYTES, rowKey.length - PREFIX_BYTES);
    }

    /** Finds the span of the slices that a restored database holds. */
    void survey() {
        try (Database.Scan scan = scanAll()) {
            if (scan.next()) {
                long first = sliceOf(scan.key());
                scan.last();
                slices.add(first, sliceOf(scan.key()));
            }
        }
    }

    /** Returns the hash and then the value. */
    byte @Nullable [] get(long slice, ByteWriter key, int hash) {
        return database.get(rowKey(slice, key), hash);
    }

    /** The slice must have been {@linkplain #include included}. */
    void put(long slice, ByteWriter key, int hash, ByteWriter value) {
        database.put(rowKey(slice, key), hash, value);
    }

    void include(long slice) {
        if (!slices.contains(slice)) {
            slices.add(slice, slice);
        }
    }

    void delete(long slice, ByteWriter key, int hash) {
        database.delete(rowKey(slice, key), hash);
    }

    void deleteSlice(long slice) {
        try (Database.Scan scan = scan(start(slice), slice)) {
            for (int rows = 0; scan.next(); rows++) {
                if (rows == FEW_ROWS) {
                    deleteLargeSlice(slice);
                    return;
                }
                delete(scan);
            }
        }
        slices.remove(slice, slice);
    }

    void deleteLargeSlice(long slice) {
        database.deleteRange(start(slice), end(slice));
        slices.remove(slice, slice);
    }

    void deleteGroups(long slice, int firstGroup, int endGroup) {
        try (Database.Scan scan = scan(start(slice), slice)) {
            while (scan.next()) {
                int group = KeyGroups.of(scan.hash());
                if (group >= firstGroup && group < endGroup) {
                    delete(scan);
                }
            }
        }
    }

    /** From a row's key to the end of a slice. */
    Database.Scan scan(byte[] from, long lastSlice) {
        return database.scan(from, end(lastSlice));
    }

    Database.Scan scanAll() {
        return scan(start(Long.MIN_VALUE), Long.MAX_VALUE);
    }

    /** At or before the key of each of the slice's rows. */
    byte[] start(long slice) {
        return prefix(number, slice).toByteArray();
    }

    /** Valid until the next call of any method. */
    ByteWriter rowKey(long slice, ByteWriter key) {
        return prefix(number, slice).writeRaw(key.array(), 0, key.size());
    }

    private byte[] end(long slice) {
        return prefix(slice == Long.MAX_VALUE ? number + 1 : number, slice + 1).toByteArray();
    }

    private void delete(Database.Scan at) {
        byte[] key = at.key();
        database.delete(row.clear().writeRaw(key, 0, key.length), at.hash());
    }

    private ByteWriter prefix(int table, long slice) {
        return row.clear().writeByte(table >> 8).writeByte(table).writeLong(slice ^ Long.MIN_VALUE);
    }
}
