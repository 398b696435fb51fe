package dev.millrace.api;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What happened to one row of a database table. Immutable.
 *
 * @param <T> the type of the row
 */
public final class Change<T> {
    /** What happened. A later release may add constants, so give a {@code switch} a default branch. */
    public enum Kind {
        INSERT,
        UPDATE,
        DELETE,
        /** A row that was already there when the table was copied. */
        SNAPSHOT,
        /** Every row of the table was removed. */
        TRUNCATE
    }

    // Checkpoints store these fields by name, so renaming one is a change of the stored format.
    private final Kind kind;
    private final @Nullable T before;
    private final @Nullable T after;
    private final Instant time;

    // Set only on a fresh copy.
    private @Nullable String key;
    private @Nullable String position;
    private List<String> unknown = List.of();

    /** For the state codec, which then sets every field. */
    @SuppressWarnings("unused")
    private Change() {
        this(Kind.TRUNCATE, null, null, Instant.EPOCH);
    }

    private Change(Kind kind, @Nullable T before, @Nullable T after, Instant time) {
        this.kind = kind;
        this.before = before;
        this.after = after;
        this.time = requireNonNull(time);
    }

    /** A new row. */
    public static <T> Change<T> insert(T row, Instant time) {
        return new Change<>(Kind.INSERT, null, requireNonNull(row), time);
    }

    /**
     * A row was changed.
     *
     * @param before null if the database did not send the old row
     */
    public static <T> Change<T> update(@Nullable T before, T after, Instant time) {
        return new Change<>(Kind.UPDATE, before, requireNonNull(after), time);
    }

    /**
     * A row was removed.
     *
     * @param row the old row
     */
    public static <T> Change<T> delete(T row, Instant time) {
        return new Change<>(Kind.DELETE, requireNonNull(row), null, time);
    }

    /** A row that was already there when the table was copied. */
    public static <T> Change<T> snapshot(T row, Instant time) {
        return new Change<>(Kind.SNAPSHOT, null, requireNonNull(row), time);
    }

    /** The removal of every row. */
    public static <T> Change<T> truncate(Instant time) {
        return new Change<>(Kind.TRUNCATE, null, null, time);
    }

    public Kind kind() {
        return kind;
    }

    /** The old row: present for a delete, and for an update if the database sent it. */
    public Optional<T> before() {
        return Optional.ofNullable(before);
    }

    /** The new row: present for an insert, an update and a snapshot row. */
    public Optional<T> after() {
        return Optional.ofNullable(after);
    }

    /** When the database committed the change, or when the snapshot was taken. */
    public Instant time() {
        return time;
    }

    /** The row's primary key as text, if it is known. It is the Kafka key in a {@linkplain Topic#ofChanges topic}. */
    public Optional<String> key() {
        return Optional.ofNullable(key);
    }

    /** The change's place in the database's log, if it is known. A redelivery has the same key and position. */
    public Optional<String> position() {
        return Optional.ofNullable(position);
    }

    /**
     * The names of the components whose values the database did not send, in order of name. They hold null, zero or
     * false, in the new row or, for a delete, in the old one. An update left them as they were.
     */
    public List<String> unknown() {
        return unknown;
    }

    /** A copy with this {@link #key()}. */
    public Change<T> withKey(String key) {
        Change<T> copy = map(Function.identity());
        copy.key = requireNonNull(key);
        return copy;
    }

    /** A copy with this {@link #position()}. */
    public Change<T> withPosition(String position) {
        Change<T> copy = map(Function.identity());
        copy.position = requireNonNull(position);
        return copy;
    }

    /** A copy in which these components, and no others, are {@link #unknown()}. */
    public Change<T> withUnknown(Collection<String> components) {
        Change<T> copy = map(Function.identity());
        copy.unknown = components.stream().distinct().sorted().toList();
        return copy;
    }

    /** The same change with the function applied to its old and new rows, for example to mask a column. */
    public <R> Change<R> map(Function<? super T, ? extends R> function) {
        Change<R> copy = new Change<>(
                kind,
                before == null ? null : requireNonNull(function.apply(before), "The function returned null."),
                after == null ? null : requireNonNull(function.apply(after), "The function returned null."),
                time);
        copy.key = key;
        copy.position = position;
        copy.unknown = unknown;
        return copy;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Change<?> that
                && kind == that.kind
                && Objects.equals(before, that.before)
                && Objects.equals(after, that.after)
                && time.equals(that.time)
                && Objects.equals(key, that.key)
                && Objects.equals(position, that.position)
                && unknown.equals(that.unknown);
    }

    @Override
    public int hashCode() {
        return Objects.hash(kind.name(), before, after, time, key, position, unknown);
    }

    @Override
    public String toString() {
        return "%s at %s: %s -> %s%s"
                .formatted(kind, time, before, after, unknown.isEmpty() ? "" : ", without " + unknown);
    }
}
