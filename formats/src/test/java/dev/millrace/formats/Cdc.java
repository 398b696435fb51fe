package dev.millrace.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.millrace.api.Change;
import dev.millrace.api.RawRecord;
import dev.millrace.api.Source;
import dev.millrace.api.Undecodable;
import dev.millrace.api.internal.Declarations;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** A record of a CDC topic, and ways to decode one with a source's format. */
@SuppressWarnings("ArrayRecordComponent")
record Cdc(byte[] key, byte[] value) implements RawRecord {
    static final long KAFKA_MILLIS = 1_800_000_000_000L;

    static Cdc of(String key, String value) {
        return new Cdc(key == null ? null : key.getBytes(UTF_8), value == null ? null : value.getBytes(UTF_8));
    }

    static <T> List<Change<T>> all(Source<Change<T>> source, String value) {
        return of(null, value).read(source);
    }

    static <T> Change<T> one(Source<Change<T>> source, String value) {
        return one(source, null, value);
    }

    static <T> Change<T> one(Source<Change<T>> source, String key, String value) {
        List<Change<T>> changes = of(key, value).read(source);
        assertThat(changes).hasSize(1);
        return changes.get(0);
    }

    static <T> T row(Source<Change<T>> source, String value) {
        return one(source, value).after().orElseThrow();
    }

    static <T> String problem(Source<Change<T>> source, String value) {
        return of(null, value).problem(source);
    }

    <T> String problem(Source<Change<T>> source) {
        Undecodable thrown = catchThrowableOfType(Undecodable.class, () -> read(source));
        assertThat(thrown).as("the record is undecodable").isNotNull();
        return thrown.getMessage();
    }

    @SuppressWarnings("unchecked")
    <T> List<Change<T>> read(Source<Change<T>> source) {
        List<Change<T>> changes = new ArrayList<>();
        Declarations.of(source).format().decode(this, change -> changes.add((Change<T>) change));
        return changes;
    }

    @Override
    public String topic() {
        return "in";
    }

    @Override
    public int partition() {
        return 0;
    }

    @Override
    public long offset() {
        return 0;
    }

    @Override
    public long timestampMillis() {
        return KAFKA_MILLIS;
    }

    @Override
    public byte[] header(String name) {
        return null;
    }

    @Override
    public void forEachHeader(BiConsumer<String, byte[]> action) {}
}
