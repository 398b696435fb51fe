package dev.millrace.testbench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.RawRecord;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** A record that a chain set aside, as read from its dead-letter topic. Immutable. */
public final class DeadLetter {
    private final RawRecord letter;

    DeadLetter(RawRecord letter) {
        this.letter = letter;
    }

    /** The step that set it aside, as {@code layer/step}. */
    public String step() {
        return header("step").orElseThrow();
    }

    /**
     * One of {@code decode}, {@code future}, {@code late}, {@code oversize}, {@code rejected} and {@code skipped}. A
     * later release may add reasons.
     */
    public String reason() {
        return header("reason").orElseThrow();
    }

    /** What was wrong, such as the message of a {@link dev.millrace.api.Reject}. */
    public String error() {
        return header("error").orElseThrow();
    }

    /** The input record's value, or the JSON of a value that waited in state. Empty if there was none or it did not fit. */
    public byte[] payload() {
        byte[] value = letter.value();
        return value == null ? new byte[0] : value.clone();
    }

    /** The {@link #payload()} as UTF-8. */
    public String payloadText() {
        return new String(payload(), UTF_8);
    }

    /** The input record's Kafka key. */
    public Optional<byte[]> key() {
        return Optional.ofNullable(letter.key()).map(byte[]::clone);
    }

    /** The topic of the input record. A window's row comes from no one record, and has none. */
    public Optional<String> topic() {
        return header("topic");
    }

    /** The input record's partition, if it has a {@link #topic()}. */
    public OptionalInt partition() {
        return header("partition").stream().mapToInt(Integer::parseInt).findAny();
    }

    /** The input record's offset, if it has a {@link #topic()}. */
    public OptionalLong offset() {
        return header("offset").stream().mapToLong(Long::parseLong).findAny();
    }

    @Override
    public String toString() {
        String origin = topic().map(topic -> " (%s, partition %d, offset %d)"
                        .formatted(topic, partition().orElseThrow(), offset().orElseThrow()))
                .orElse("");
        return "%s at %s%s: %s".formatted(reason(), step(), origin, error());
    }

    private Optional<String> header(String name) {
        return Optional.ofNullable(letter.header("millrace." + name)).map(bytes -> new String(bytes, UTF_8));
    }
}
