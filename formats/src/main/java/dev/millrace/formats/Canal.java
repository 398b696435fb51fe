package dev.millrace.formats;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.Change;
import dev.millrace.api.Source;
import dev.millrace.api.internal.Checks;
import java.time.Duration;
import java.time.ZoneId;

/**
 * The tables in one of Canal's topics, as sources of changes. A chain reads the topic once. Event time is the binlog's,
 * and redeliveries are dropped. Immutable: make every declaration before calling {@link #table}. {@code docs/cdc.md} has
 * the rules.
 */
public final class Canal {
    private final String topic;
    private final CanalDialect dialect;
    private final CdcSettings settings;

    private Canal(String topic, CanalDialect dialect, CdcSettings settings) {
        this.topic = Checks.topicName(topic);
        this.dialect = dialect;
        this.settings = settings;
    }

    /**
     * A topic written with {@code canal.mq.flatMessage=true}.
     *
     * @param datetimeZone the zone of DATETIME columns, and of Canal's own JVM unless {@link #timestampZone} says otherwise
     * @param disorder how far a change may be behind the newest of its partition and still be on time
     */
    public static Canal json(String topic, ZoneId datetimeZone, Duration disorder) {
        return new Canal(topic, new CanalDialect(requireNonNull(datetimeZone), datetimeZone), CdcSettings.of(disorder));
    }

    /**
     * The changes to a table. Keep the source in a constant, and let every layer that needs the table read that.
     *
     * @param table {@code orders} in any database, {@code shop.orders} in one, or {@code *} for every row
     * @param row a record; {@code orderId} takes the column {@code order_id}
     * @throws IllegalArgumentException if the record cannot be bound
     */
    public <T> Source<Change<T>> table(String table, Class<T> row) {
        return settings.source(topic, dialect, table, false, row);
    }

    /** Declares the zone of Canal's JVM, in which it writes TIMESTAMP columns. */
    public Canal timestampZone(ZoneId zone) {
        return new Canal(topic, new CanalDialect(dialect.zone(), requireNonNull(zone)), settings);
    }

    /** Declares a table's key, in place of the message's {@code pkNames}. */
    public Canal primaryKey(String table, String... columns) {
        return new Canal(topic, dialect, settings.with(table, rules -> rules.withPrimaryKey(columns)));
    }

    /** As {@link Debezium#redeliveryWindow}. */
    public Canal redeliveryWindow(Duration window) {
        return new Canal(topic, dialect, settings.withRedeliveryWindow(window));
    }
}
