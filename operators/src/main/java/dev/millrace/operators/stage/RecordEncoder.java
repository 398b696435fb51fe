package dev.millrace.operators.stage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.api.EncodeContext;
import dev.millrace.api.Format;
import dev.millrace.api.internal.Operation;
import dev.millrace.protocol.EventHeader;
import dev.millrace.protocol.log.Header;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Calls a topic's formats for one record at a time, key first, and gathers the headers that they add. Owned by one thread. */
public final class RecordEncoder implements EncodeContext {
    private final String topic;
    private final @Nullable Format<Object> keyFormat;
    private final List<Header> added = new ArrayList<>();
    private boolean isKey;

    public RecordEncoder(Operation.Write write) {
        topic = write.topic().name();
        keyFormat = write.keyFormat();
    }

    public void prepare(Format<Object> valueFormat) {
        isKey = true;
        if (keyFormat != null) {
            keyFormat.prepare(this);
        }
        isKey = false;
        valueFormat.prepare(this);
    }

    /** Begins a record. */
    public byte @Nullable [] key(@Nullable Object key) {
        added.clear();
        isKey = true;
        if (key == null) {
            return null;
        }
        return keyFormat == null
                ? TopicWriter.keyText(key).getBytes(UTF_8)
                : requireNonNull(keyFormat.encode(key, this), "The key's format returned null.");
    }

    public byte[] value(Format<Object> format, Object value) {
        isKey = false;
        return requireNonNull(format.encode(value, this), "The format returned null.");
    }

    /** Those that the formats have added to this record, and then the engine's own. */
    public List<Header> headers(Header own) {
        if (added.isEmpty()) {
            return List.of(own);
        }
        List<Header> all = new ArrayList<>(added);
        all.add(own);
        return all;
    }

    @Override
    public String topic() {
        return topic;
    }

    @Override
    public boolean isKey() {
        return isKey;
    }

    @Override
    public void addHeader(String name, byte @Nullable [] value) {
        if (name.equals(EventHeader.NAME)) {
            throw new IllegalArgumentException("The header '%s' is Millrace's own. Use another name.".formatted(name));
        }
        added.add(new Header(name, value));
    }
}
