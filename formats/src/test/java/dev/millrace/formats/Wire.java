package dev.millrace.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.Format;
import dev.millrace.api.RawRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** A Kafka record that has only a value. */
@SuppressWarnings("ArrayRecordComponent")
record Wire(byte[] value) implements RawRecord {
    static <T> T decode(Format<T> format, String json) {
        return decode(format, json.getBytes(UTF_8));
    }

    static <T> T decode(Format<T> format, byte[] bytes) {
        List<T> values = new ArrayList<>();
        format.decode(new Wire(bytes), values::add);
        assertThat(values.size()).isOne();
        return values.get(0);
    }

    static <T> String encode(Format<T> format, T value) {
        return new String(format.encode(value, () -> "out"), UTF_8);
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
        return -1;
    }

    @Override
    public byte[] key() {
        return null;
    }

    @Override
    public byte[] header(String name) {
        return null;
    }

    @Override
    public void forEachHeader(BiConsumer<String, byte[]> action) {}
}
