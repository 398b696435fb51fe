package dev.millrace.examples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.Format;
import dev.millrace.api.RawRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Reads one JSON text as the job would. */
final class Decoding {
    private Decoding() {}

    /** @throws Undecodable if the text is not a value of the format's type */
    static <T> T decode(Format<T> format, String text) {
        List<T> values = new ArrayList<>();
        format.decode(new Text(text), values::add);
        return values.get(0);
    }

    private record Text(String text) implements RawRecord {
        @Override
        public byte[] value() {
            return text.getBytes(UTF_8);
        }

        @Override
        public String topic() {
            return "demo";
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
        public byte @Nullable [] key() {
            return null;
        }

        @Override
        public byte @Nullable [] header(String name) {
            return null;
        }

        @Override
        public void forEachHeader(BiConsumer<String, byte @Nullable []> action) {}
    }
}
