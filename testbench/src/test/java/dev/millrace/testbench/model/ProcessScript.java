package dev.millrace.testbench.model;

import dev.millrace.api.CoProcessor;
import dev.millrace.api.Context;
import dev.millrace.api.Processing;
import dev.millrace.api.Reject;
import dev.millrace.api.SideOutput;
import dev.millrace.api.State;
import dev.millrace.api.Topic;
import dev.millrace.api.Value;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A processor that does something arbitrary, chosen by each record's id, and then emits all that it can see. The engine
 * and {@link ProcessModel} both run it.
 */
final class ProcessScript implements CoProcessor<String, Event, Event, Long, ProcessScript.Seen> {
    record Seen(String key, long time, String cause, String state) {}

    static final class Box {
        long n;

        Box() {}

        Box(long n) {
            this.n = n;
        }

        @Override
        public String toString() {
            return "<" + n + ">";
        }
    }

    static final long OBJECT_TTL = 15;
    static final long VALUE_TTL = 20;
    static final long LIST_TTL = 70;
    static final long MAP_TTL = 33;
    static final State<Value<Box>> VALUE = State.value("value", Box.class, Duration.ofMillis(VALUE_TTL));
    static final State<List<Box>> LIST = State.list("list", Box.class, Duration.ofMillis(LIST_TTL));
    static final State<Map<Integer, Box>> MAP = State.map("map", Integer.class, Box.class, Duration.ofMillis(MAP_TTL));
    static final SideOutput<Event> ASIDE = SideOutput.of("aside", Event.class);

    private final boolean timers;

    ProcessScript(boolean timers) {
        this.timers = timers;
    }

    static Processing<Long, Seen> processing() {
        return Processing.emitting(Seen.class)
                .state(Long.class, Duration.ofMillis(OBJECT_TTL))
                .with(VALUE, LIST, MAP)
                .sideOutput(ASIDE, aside -> aside.writeTo(Topic.of("aside", Event.class)));
    }

    @Override
    public void onLeft(Event event, Context<String, Long, Seen> c) {
        onRecord("left", event, c);
    }

    @Override
    public void onRight(Event event, Context<String, Long, Seen> c) {
        onRecord("right", event, c);
    }

    @Override
    public void onTimer(String timer, Context<String, Long, Seen> c) {
        Random random = scrambled(c.timeMillis() * 31 + timer.hashCode());
        changeState(random, c);
        // Only names further down the alphabet, so that every succession ends.
        if (timer.charAt(0) < 'd' && random.nextBoolean()) {
            c.setTimer(String.valueOf((char) (timer.charAt(0) + 1)), c.timeMillis() + random.nextInt(-2, 9));
        } else if (random.nextInt(4) == 0) {
            c.cancelTimer(timerName(random));
        }
        report("timer " + timer, c);
    }

    private void onRecord(String side, Event event, Context<String, Long, Seen> c) {
        if (event.id() % 11 == 10) {
            throw new Reject("unlucky");
        }
        Random random = scrambled(event.id() * 1000 + event.amount());
        for (int step = 0; step < 3; step++) {
            changeState(random, c);
        }
        switch (timers ? random.nextInt(5) : 4) {
            case 0, 1, 2 -> c.setTimer(timerName(random), c.timeMillis() + random.nextInt(-3, 25));
            case 3 -> c.cancelTimer(timerName(random));
            default -> c.emit(ASIDE, event);
        }
        report(side + " " + event.id(), c);
    }

    private static void changeState(Random random, Context<String, Long, Seen> c) {
        List<Box> list = c.get(LIST);
        Map<Integer, Box> map = c.get(MAP);
        Box fresh = new Box(random.nextInt(100));
        int part = random.nextInt(6);
        int index = random.nextInt(Math.max(1, list.size()));
        int choice = random.nextInt(22);
        switch (list.isEmpty() && choice < 6 ? 6 : choice) {
            case 0 -> list.get(index).n++;
            case 1 -> list.remove(index);
            case 2 -> list.set(index, fresh);
            case 3 -> list.add(index, fresh);
            case 4 -> list.removeIf(box -> box.n % 5 == part);
            case 5 ->
                list.subList(index, Math.min(list.size(), index + part * 9)).clear();
            case 6 -> list.add(fresh);
            case 7 -> IntStream.range(0, 8 * part).forEach(n -> list.add(new Box(n)));
            case 8 -> list.sort(Comparator.comparingLong(box -> box.n));
            case 9, 10, 11 -> map.put(part, fresh);
            case 12 -> map.remove(part);
            case 13, 14 -> map.computeIfAbsent(part, none -> fresh).n += 100;
            case 15 -> map.values().removeIf(box -> box.n % 3 == 0);
            case 16 -> c.get(VALUE).set(fresh);
            case 17 -> c.get(VALUE).get().ifPresent(box -> box.n += 100);
            case 18, 19 -> c.setState(c.state().orElse(0L) + 1);
            case 20 -> c.clearState();
            default -> {
                c.get(VALUE).clear();
                if (part == 0) {
                    list.clear();
                    map.clear();
                }
            }
        }
    }

    private static void report(String cause, Context<String, Long, Seen> c) {
        String state = "%s %s %s %s".formatted(c.state(), c.get(VALUE).get(), c.get(LIST), new TreeMap<>(c.get(MAP)));
        c.emit(new Seen(c.key(), c.timeMillis(), cause, state));
    }

    private static String timerName(Random random) {
        return String.valueOf((char) ('a' + random.nextInt(4)));
    }

    private static Random scrambled(long seed) {
        return new Random(new SplittableRandom(seed).nextLong());
    }
}
