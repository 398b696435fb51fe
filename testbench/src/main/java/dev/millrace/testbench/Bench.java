package dev.millrace.testbench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.api.Chain;
import dev.millrace.api.Source;
import dev.millrace.api.Table;
import dev.millrace.api.Topic;
import dev.millrace.api.UpsertTopic;
import dev.millrace.api.internal.Declarations;
import dev.millrace.api.internal.Graph;
import dev.millrace.api.internal.SourceSpec;
import dev.millrace.api.internal.TopicSpec;
import dev.millrace.protocol.EventHeader;
import dev.millrace.protocol.EventTime;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.protocol.log.Header;
import dev.millrace.protocol.log.InputRecord;
import dev.millrace.protocol.log.OutputRecord;
import dev.millrace.protocol.log.Partition;
import dev.millrace.testbench.internal.Simulation;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tests a chain without a broker. The production runtime, formats and codecs run on the calling thread, with Kafka, the
 * checkpoint store and the clock in memory. Each source has one partition. Not safe for several threads.
 *
 * <p>Every call returns once all that it causes is committed, asynchronous lookups included. If the chain halts, the call throws {@link
 * IllegalStateException}, whose cause is the exception from your code.
 *
 * <p><b>Event time</b> is moved by the records, as in production, and by {@link #advanceTo}. The <b>clock</b> starts
 * at the first event time that the test gives, and is moved only by {@link #advanceClock}.
 */
public final class Bench implements AutoCloseable {
    private static final Duration LONGEST_WAIT = Duration.ofDays(3650);

    private final Wiring wiring;
    private final Rig rig;
    private final Outputs outputs;
    private final boolean crashing;
    private final boolean clockChosen;
    private boolean clockStarted;
    private long advancedMillis = EventTime.BEGINNING;

    private Bench(Builder builder) {
        crashing = builder.crashing;
        clockChosen = builder.clock != null;
        wiring = new Wiring(builder.graph, clockChosen);
        rig = new Rig(wiring);
        outputs = new Outputs(wiring.graph(), Simulation.NAME, rig::committed);
        if (builder.clock != null) {
            startClock(builder.clock.toEpochMilli());
        }
        rig.restart();
    }

    /** Starts the whole chain. */
    public static Bench of(Chain chain) {
        return builder(chain).start();
    }

    /** Prepares a bench that runs some of the layers, crashes often, or has a chosen clock. */
    public static Builder builder(Chain chain) {
        return new Builder(Graph.of(chain));
    }

    /** Encodes the value in the source's format, and has the chain read it. */
    public <T> void send(Source<T> source, T value) {
        requireOwnTime(source);
        feed(Messages.of(source, value));
    }

    /**
     * Sends a record of a {@linkplain Source#ofCompacted compacted topic}.
     *
     * @param value null to delete the key
     * @param at its Kafka timestamp, and so its event time
     */
    public <K, V> void send(Source<Table.Entry<K, V>> source, K key, @Nullable V value, Instant at) {
        OutputRecord record = Messages.entry(source, key, value);
        long millis = eventMillis(at);
        Messages.reader(wiring.graph(), record.topic());
        rig.requireOpen();
        startClock(millis);
        rig.append(record, millis);
        process();
    }

    /**
     * Hands a value to the layers that read an inner topic, as if its writer had written it. The value does not move event
     * time: from now on, time passes those layers only through {@link #advanceTo}.
     */
    public <T> void send(Topic<T> topic, T value, Instant at) {
        feedInner(Declarations.of(topic).topic(), value, at);
    }

    /** Hands a final row to the layers that read the topic. Its time should be its window's last millisecond. */
    public <T> void send(UpsertTopic<T> topic, T row, Instant at) {
        feedInner(Declarations.of(topic), row, at);
    }

    /** Sends this text in UTF-8, without a key. */
    public void sendRaw(Source<?> source, String payload) {
        sendRaw(source, null, payload.getBytes(UTF_8));
    }

    /**
     * Sends these bytes as they are.
     *
     * @param value null for a tombstone
     */
    public void sendRaw(Source<?> source, byte @Nullable [] key, byte @Nullable [] value) {
        requireOwnTime(source);
        feed(Messages.raw(source, key, value));
    }

    /**
     * Declares that every input is complete before this time, whatever its disorder bound. Windows that end at or before
     * it close, and timers before it fire. A record at exactly this time is still on time.
     *
     * @throws IllegalArgumentException if an earlier call went further
     */
    public void advanceTo(Instant time) {
        long millis = eventMillis(time);
        if (millis < advancedMillis) {
            throw new IllegalArgumentException(
                    "Event time cannot go back from %s to %s.".formatted(Instant.ofEpochMilli(advancedMillis), time));
        }
        rig.requireOpen();
        startClock(millis);
        advancedMillis = millis;
        wiring.graph().sources().forEach(this::appendMarkers);
        process();
    }

    /** Lets the time of day pass, for early rows, clock timers and {@link Source#advanceWhenQuiet}. */
    public void advanceClock(Duration duration) {
        if (duration.isNegative() || duration.compareTo(LONGEST_WAIT) > 0) {
            throw new IllegalArgumentException(
                    "The clock can advance by 0 to %d days, not by %s.".formatted(LONGEST_WAIT.toDays(), duration));
        }
        rig.requireOpen();
        startClock(Simulation.START.toEpochMilli());
        rig.advanceClock(duration);
        // A crash here would start the sources' quiet time afresh.
        rig.settle();
    }

    /** Ends every input, as {@code --until end} does: all windows close and every timer fires. Nothing may follow. */
    public void endInput() {
        rig.endInput();
    }

    /** Discards all that the runtime holds in memory, and restores it from the last checkpoint. */
    public void crashAndRecover() {
        rig.restart();
    }

    /** Everything that the chain has written to the topic, in order within each partition. */
    public <T> List<T> read(Topic<T> topic) {
        return outputs.read(Declarations.of(topic).topic());
    }

    /** Every row written, those since replaced too. */
    public <T> List<T> read(UpsertTopic<T> topic) {
        return outputs.read(Declarations.of(topic));
    }

    /** The table that the topic stands for: each Kafka key's last row, ordered by window and then by key. */
    public <T> List<T> latest(UpsertTopic<T> topic) {
        return outputs.latest(Declarations.of(topic));
    }

    /** Every dead letter committed so far. */
    public List<DeadLetter> deadLetters() {
        return outputs.deadLetters();
    }

    @Override
    public void close() {
        rig.close();
    }

    private void feedInner(TopicSpec topic, Object value, Instant at) {
        byte[] time = EventHeader.encode(eventMillis(at), EventTime.BEGINNING, null, false, new ByteWriter());
        rig.requireOpen();
        if (!wiring.hasInlet(topic.name())) {
            wiring.openInlet(topic);
            rig.restart();
            if (advancedMillis != EventTime.BEGINNING) {
                appendMarkers(wiring.inlet(topic));
            }
        }
        SourceSpec inlet = wiring.inlet(topic);
        OutputRecord encoded = Messages.of(topic.name(), inlet.format(), value);
        List<Header> headers = new ArrayList<>(encoded.headers());
        headers.add(new Header(EventHeader.NAME, time));
        feed(new OutputRecord(inlet.topic(), 0, null, encoded.value(), headers));
    }

    private void requireOwnTime(Source<?> source) {
        if (wiring.hasInlet(source.topic())) {
            throw new IllegalArgumentException(
                    "The records of topic '%s' get their time from its writer. Use send(topic, value, at)."
                            .formatted(source.topic()));
        }
    }

    private void feed(OutputRecord record) {
        SourceSpec source = Messages.reader(wiring.graph(), record.topic());
        rig.requireOpen();
        if (!clockStarted) {
            eventTimes(source, record).stream().findFirst().ifPresent(this::startClock);
        }
        // A source may take its event time from this timestamp, which then must not fall behind advanceTo.
        rig.append(record, clockChosen ? rig.clockMillis() : Math.max(rig.clockMillis(), advancedMillis));
        process();
    }

    private void appendMarkers(SourceSpec source) {
        Steering.markers(source, advancedMillis - 1).forEach(marker -> rig.append(marker, rig.clockMillis()));
    }

    private void process() {
        if (crashing) {
            rig.settleThroughCrashes();
        } else {
            rig.settle();
        }
    }

    private void startClock(long epochMillis) {
        if (!clockStarted) {
            clockStarted = true;
            rig.setClock(Math.max(0, Math.min(epochMillis, EventTime.LIMIT / 2)));
        }
    }

    /** None for a record that cannot be decoded, which is the chain's to report. */
    private static List<Long> eventTimes(SourceSpec source, OutputRecord record) {
        InputRecord input = new InputRecord(
                new Partition(record.topic(), 0),
                0,
                0,
                Simulation.START.toEpochMilli(),
                record.key(),
                record.value(),
                record.headers());
        List<Long> times = new ArrayList<>();
        try {
            source.format()
                    .decode(input, value -> times.add(source.timing().timer().eventMillis(value, input, 0)));
            return times;
        } catch (RuntimeException undecodable) {
            return List.of();
        }
    }

    private static long eventMillis(Instant time) {
        if (time.isBefore(Instant.ofEpochMilli(-EventTime.LIMIT / 2))
                || time.isAfter(Instant.ofEpochMilli(EventTime.LIMIT / 2))) {
            throw new IllegalArgumentException(
                    "%s is out of the range of event time. To close every window, call endInput.".formatted(time));
        }
        return time.toEpochMilli();
    }

    /** Chooses how a bench runs. */
    public static final class Builder {
        private Graph graph;
        private boolean crashing;
        private @Nullable Instant clock;

        private Builder(Graph graph) {
            this.graph = graph;
        }

        /**
         * Runs only these layers. A template is named after its output topic. What they read from other layers, the test
         * sends with {@link Bench#send(Topic, Object, Instant)}.
         *
         * @throws IllegalArgumentException if the chain has no such layer
         */
        public Builder only(String layer, String... more) {
            List<String> layers = new ArrayList<>(List.of(more));
            layers.add(layer);
            graph = graph.only(Set.copyOf(layers));
            return this;
        }

        /**
         * Crashes twice for every record and every {@link Bench#advanceTo}: while it is being processed, and once it is committed. A
         * test should pass unchanged.
         */
        public Builder crashAfterEveryRecord() {
            crashing = true;
            return this;
        }

        /**
         * Starts the clock here. Records take it as their Kafka timestamp, so {@link Source#maxAhead} applies, which
         * it otherwise does not.
         */
        public Builder clockAt(Instant time) {
            if (eventMillis(requireNonNull(time)) < 0) {
                throw new IllegalArgumentException("The clock cannot start at %s, before 1970.".formatted(time));
            }
            clock = time;
            return this;
        }

        /**
         * Starts the chain. The caller closes the bench.
         *
         * @throws IllegalStateException if the runtime refuses the chain
         */
        public Bench start() {
            return new Bench(this);
        }
    }
}
