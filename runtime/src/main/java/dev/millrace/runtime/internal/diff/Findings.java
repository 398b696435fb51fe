package dev.millrace.runtime.internal.diff;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.Format;
import dev.millrace.formats.Json;
import dev.millrace.protocol.log.InputRecord;
import dev.millrace.runtime.internal.diff.Difference.Kind;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Counts one topic's differences, and keeps the first few of each kind as text. */
public final class Findings {
    private static final int TEXT_LIMIT = 1000;

    private final @Nullable Format<Object> format;
    private final int sampleLimit;
    private final Map<Kind, Long> counts = new EnumMap<>(Kind.class);
    private final List<Difference.Sample> samples = new ArrayList<>();
    private final Map<Delay, Long> pending = new EnumMap<>(Delay.class);
    private long same;

    /** @param format for values that are not text */
    public Findings(@Nullable Format<Object> format, int sampleLimit) {
        this.format = format;
        this.sampleLimit = sampleLimit;
    }

    public void same() {
        same++;
    }

    void pending(Delay cause) {
        pending.merge(cause, 1L, Long::sum);
    }

    /** Of two rows that differ. Against a row, a tombstone counts as none. */
    public void differ(@Nullable Written before, @Nullable Written after) {
        Kind kind = before == null || (before.isTombstone() && after != null)
                ? Kind.ADDED
                : after == null || after.isTombstone() ? Kind.MISSING : Kind.CHANGED;
        if (counts.merge(kind, 1L, Long::sum) <= sampleLimit) {
            samples.add(new Difference.Sample(kind, show(before), show(after)));
        }
    }

    boolean hasDifference() {
        return !counts.isEmpty();
    }

    public Difference conclude(String topic, String with, boolean byKey, List<String> notes) {
        samples.sort(Comparator.comparing(Difference.Sample::kind));
        return new Difference(
                topic,
                with,
                byKey,
                same,
                counts.getOrDefault(Kind.ADDED, 0L),
                counts.getOrDefault(Kind.MISSING, 0L),
                counts.getOrDefault(Kind.CHANGED, 0L),
                pending.values().stream().mapToLong(Long::longValue).sum(),
                pending.entrySet().stream()
                        .map(each -> new Difference.Pending(
                                each.getKey().name().toLowerCase(Locale.ROOT),
                                each.getValue(),
                                each.getKey().explanation))
                        .toList(),
                List.copyOf(samples),
                List.copyOf(notes));
    }

    private Difference.@Nullable Row show(@Nullable Written row) {
        if (row == null) {
            return null;
        }
        InputRecord record = row.record();
        byte[] key = record.key();
        byte[] value = record.value();
        return new Difference.Row(
                record.partition(),
                record.offset(),
                key == null ? null : shorten(text(key).orElseGet(() -> hex(key))),
                value == null
                        ? null
                        : shorten(text(value).or(() -> decoded(record)).orElseGet(() -> hex(value))));
    }

    private Optional<String> decoded(InputRecord record) {
        if (format == null) {
            return Optional.empty();
        }
        try {
            List<String> values = new ArrayList<>();
            format.decode(record, value -> values.add(new String(Json.write(value), UTF_8)));
            return values.isEmpty() ? Optional.empty() : Optional.of(String.join(" ", values));
        } catch (RuntimeException unreadable) {
            // The bytes are shown instead. They, not their meaning, were compared.
            return Optional.empty();
        }
    }

    private static Optional<String> text(byte[] bytes) {
        try {
            return Optional.of(UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString())
                    .filter(text -> text.chars().noneMatch(c -> c < ' ' && !Character.isWhitespace(c)));
        } catch (CharacterCodingException binary) {
            return Optional.empty();
        }
    }

    private static String hex(byte[] bytes) {
        return "0x" + HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, TEXT_LIMIT));
    }

    private static String shorten(String text) {
        return text.codePointCount(0, text.length()) <= TEXT_LIMIT
                ? text
                : text.substring(0, text.offsetByCodePoints(0, TEXT_LIMIT)) + "...";
    }
}
