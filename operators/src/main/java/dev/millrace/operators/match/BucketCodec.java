package dev.millrace.operators.match;

import dev.millrace.operators.match.Bucket.Held;
import dev.millrace.operators.match.Bucket.Page;
import dev.millrace.protocol.Origin;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.codec.Codec;
import java.util.function.Function;

/** The schema is that of the records' values, and may change as theirs may. */
record BucketCodec(Codec<Object> values) implements Codec<Bucket> {
    private static final int HAS_ORIGIN = 1;
    private static final int AWAITS_MATCH = 2;
    private static final int HAS_PATH = 4;

    @Override
    public void write(Bucket bucket, ByteWriter out) {
        out.writeUnsigned(bucket.size());
        if (bucket instanceof Page page) {
            out.writeUnsigned(page.children);
        }
        for (int i = 0; i < bucket.size(); i++) {
            Held record = bucket.get(i);
            values.write(record.value, out);
            out.writeSigned(record.time);
            int originFlags = record.origin == null ? 0 : HAS_ORIGIN | (record.origin.hasPath() ? HAS_PATH : 0);
            out.writeByte(originFlags | (record.awaitsMatch ? AWAITS_MATCH : 0));
            if (record.origin != null) {
                record.origin.writeTo(out);
            }
        }
    }

    @Override
    public Bucket read(ByteReader in) {
        return read(in, values::read);
    }

    @Override
    public String schema() {
        return values.schema();
    }

    @Override
    public Function<ByteReader, Bucket> readerFor(String storedSchema) {
        Function<ByteReader, Object> readValue = values.readerFor(storedSchema);
        return in -> read(in, readValue);
    }

    private static Bucket read(ByteReader in, Function<ByteReader, Object> readValue) {
        int size = in.readBelow(Page.CAPACITY + 1);
        if (size == 1) {
            return readRecord(in, readValue);
        }
        Page page = new Page(size);
        page.children = in.readBelow(Integer.MAX_VALUE);
        for (int i = 0; i < size; i++) {
            page.add(readRecord(in, readValue));
        }
        return page;
    }

    private static Held readRecord(ByteReader in, Function<ByteReader, Object> readValue) {
        Object value = readValue.apply(in);
        long time = in.readSigned();
        int flags = in.readByte();
        Origin.Place origin = (flags & HAS_ORIGIN) == 0 ? null : Origin.Place.readFrom(in, (flags & HAS_PATH) != 0);
        Held record = new Held(value, time, origin);
        record.awaitsMatch = (flags & AWAITS_MATCH) != 0;
        return record;
    }
}
