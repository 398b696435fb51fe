package dev.millrace.benchmarks.chains;

import dev.millrace.api.Chain;
import dev.millrace.api.Context;
import dev.millrace.api.Layer;
import dev.millrace.api.Params;
import dev.millrace.api.Pipeline;
import dev.millrace.api.Processor;
import dev.millrace.api.Source;
import dev.millrace.api.Topic;
import dev.millrace.examples.workloads.CleanEvent;
import dev.millrace.examples.workloads.Event;
import dev.millrace.formats.Json;
import dev.millrace.runtime.Millrace;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/** Variants of {@code clean} and {@code dedup} that write the same rows, so that the same check applies. */
public final class Chains {
    public static final String RELAY = "relay";
    public static final String SLOW = "slow";
    public static final String HOARD = "hoard";
    public static final List<String> NAMES = List.of(RELAY, SLOW, HOARD);

    private static final Duration HORIZON = Duration.ofHours(24);

    @SuppressWarnings("ArrayRecordComponent") // It is never compared or changed.
    public record Ballast(byte[] bytes) {}

    private Chains() {}

    public static void main(String[] args) {
        Millrace.main(
                List.of(
                        Pipeline.of(RELAY, "clean in several layers. Parameters: in, out, layers.", Chains::relay),
                        Pipeline.of(
                                SLOW, "dedup, then a wait for each record. Parameters: in, out, delay.", Chains::slow),
                        Pipeline.of(
                                HOARD, "dedup, storing more for each id. Parameters: in, out, bytes.", Chains::hoard)),
                args);
    }

    /** Each layer but the last writes {@code OUT-N}. */
    private static Chain relay(Params params) {
        Source<Event> events = events(params);
        String out = params.topic("out");
        var layers = new Layer[Integer.parseInt(params.text("layers"))];
        Topic<CleanEvent> first = byUser(layers.length == 1 ? out : out + "-1");
        layers[0] = Layer.of(
                "layer-1",
                in -> in.read(events)
                        .filter(event -> !"bot".equals(event.channel()))
                        .map(Chains::cleaned)
                        .writeTo(first));
        Topic<CleanEvent> previous = first;
        for (int number = 2; number <= layers.length; number++) {
            Topic<CleanEvent> from = previous;
            Topic<CleanEvent> to = byUser(number == layers.length ? out : out + "-" + number);
            layers[number - 1] = Layer.of("layer-" + number, in -> in.read(from).writeTo(to));
            previous = to;
        }
        return Chain.of(RELAY, layers);
    }

    /** The wait comes after a shuffle, so a barrier has full queues ahead of it. */
    private static Chain slow(Params params) {
        Source<Event> events = events(params);
        Topic<CleanEvent> out = byId(params.topic("out"));
        long delayNanos = params.duration("delay", Duration.ZERO).toNanos();
        return Chain.of(
                SLOW,
                Layer.of(
                        SLOW,
                        in -> in.read(events)
                                .uniqueBy("first-of-id", Event::id, HORIZON)
                                .map(event -> {
                                    pause(delayNanos);
                                    return cleaned(event);
                                })
                                .writeTo(out)));
    }

    private static Chain hoard(Params params) {
        Source<Event> events = events(params);
        Topic<CleanEvent> out = byId(params.topic("out"));
        var keepFirst = new KeepFirst(Integer.parseInt(params.text("bytes")));
        return Chain.of(
                HOARD,
                Layer.of(
                        HOARD,
                        in -> in.read(events)
                                .keyBy(Event::id)
                                .process("first-of-id", Ballast.class, HORIZON, keepFirst)
                                .writeTo(out)));
    }

    /** The bytes are random, so that compression does not shrink the state. */
    private record KeepFirst(int sizeBytes) implements Processor<Long, Event, Ballast, CleanEvent> {
        @Override
        public void onRecord(Event event, Context<Long, Ballast, CleanEvent> context) {
            if (context.state().isEmpty()) {
                var bytes = new byte[sizeBytes];
                new SplittableRandom(event.id()).nextBytes(bytes);
                context.setState(new Ballast(bytes));
                context.emit(cleaned(event));
            }
        }
    }

    /** The engine unparks its threads, which would cut a single park short. */
    private static void pause(long nanos) {
        long endNanos = System.nanoTime() + nanos;
        for (long left = nanos;
                left > 0 && !Thread.currentThread().isInterrupted();
                left = endNanos - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }

    private static Source<Event> events(Params params) {
        return Source.ofMillis(params.topic("in"), Json.of(Event.class), Event::ts, Duration.ofSeconds(2));
    }

    private static Topic<CleanEvent> byUser(String name) {
        return Topic.of(name, CleanEvent.class).key(CleanEvent::user);
    }

    private static Topic<CleanEvent> byId(String name) {
        return Topic.of(name, CleanEvent.class).key(CleanEvent::id);
    }

    private static CleanEvent cleaned(Event event) {
        return new CleanEvent(event.id(), event.ts(), event.user(), event.item(), event.type(), event.amount());
    }
}
