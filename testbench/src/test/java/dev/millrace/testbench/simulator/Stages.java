package dev.millrace.testbench.simulator;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;

import dev.millrace.api.Context;
import dev.millrace.api.Flow;
import dev.millrace.api.Joined;
import dev.millrace.api.Measure;
import dev.millrace.api.Processing;
import dev.millrace.api.Processor;
import dev.millrace.api.Reject;
import dev.millrace.api.Results;
import dev.millrace.api.Row;
import dev.millrace.api.State;
import dev.millrace.api.Windows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** The kinds of {@link Stage}. Each is one whose results must not depend on timing. */
final class Stages {
    private static final Duration FOREVER = Duration.ofDays(1);
    private static final Measure<Item, Long> SUM = Measure.sumLong("sum", Item::amount);
    private static final Measure<Item, Long> IDS = Measure.sumLong("ids", Stages::weight);

    private Stages() {}

    static Stage stateful(Random random) {
        long span = 1L + random.nextInt(24);
        return switch (random.nextInt(7)) {
            case 0 -> new Sliding(span, span);
            case 1 -> new Sliding(span + random.nextLong(2 * span), span);
            case 2 -> new Sessions(span);
            case 3 -> new Distinct(span);
            case 4 -> new Unique();
            case 5 -> new Join(span - 8 - random.nextInt(12), span - 8);
            default -> new Timers(span);
        };
    }

    static Stage any(Random random) {
        return random.nextInt(4) == 0 ? new Stateless(2 + random.nextInt(40)) : stateful(random);
    }

    static Results<String> aggregate(Flow<Item> input, Windows windows) {
        return input.keyBy(Item::key).aggregate("windows", windows, List.of(SUM, IDS));
    }

    static Item row(Row<String> row) {
        return Item.derived(row.window().endMillis() - 1, row.key(), row.get(SUM), row.get(IDS));
    }

    /** Never 0, so that a sum of these shows any lost or repeated item. */
    private static long weight(Item item) {
        return 1L + Math.floorMod(item.id(), 1_000_003);
    }

    private static Item summary(long ts, List<Item> items) {
        return Item.derived(
                ts,
                items.get(0).key(),
                items.stream().mapToLong(Item::amount).sum(),
                items.stream().mapToLong(Stages::weight).sum());
    }

    /** Leaves only what decides whether two items are the same to a step, so that it cannot matter which one wins. */
    private static Item anonymous(Item item) {
        return Item.derived(item.ts(), item.key(), Math.floorMod(item.ts(), 7));
    }

    private static Collection<List<Item>> byKeyInTimeOrder(List<Item> items) {
        return items.stream()
                .sorted(comparingLong(Item::ts))
                .collect(groupingBy(Item::key))
                .values();
    }

    /** Each key's runs of items that are at most the gap apart. */
    private static List<List<Item>> bursts(List<Item> items, long gap) {
        List<List<Item>> bursts = new ArrayList<>();
        for (List<Item> ofKey : byKeyInTimeOrder(items)) {
            for (int i = 0; i < ofKey.size(); i++) {
                if (i == 0 || ofKey.get(i).ts() - ofKey.get(i - 1).ts() > gap) {
                    bursts.add(new ArrayList<>());
                }
                last(bursts).add(ofKey.get(i));
            }
        }
        return bursts;
    }

    private static <T> T last(List<T> list) {
        return list.get(list.size() - 1);
    }

    /** Drops some items, rejects some, doubles some, and gives each a new key. */
    record Stateless(int keys) implements Stage {
        @Override
        public Flow<Item> define(Flow<Item> input) {
            return input.flatMap(item -> {
                if (isRejected(item)) {
                    throw new Reject("unlucky");
                }
                return copies(item);
            });
        }

        @Override
        public void model(List<Stamped> input, Yield out) {
            for (Stamped each : input) {
                if (isRejected(each.item())) {
                    out.rejected++;
                } else {
                    copies(each.item()).forEach(copy -> out.items.add(each.with(copy)));
                }
            }
        }

        @Override
        public boolean isImmediate() {
            return true;
        }

        private static boolean isRejected(Item item) {
            return item.id() % 13 == 0;
        }

        private List<Item> copies(Item item) {
            List<Item> copies = new ArrayList<>();
            for (int copy = 0; copy < Math.floorMod(item.id(), 3); copy++) {
                String key = "k" + Math.floorMod(item.id() + copy, keys);
                copies.add(Item.derived(item.ts(), key, item.amount(), item.id(), copy));
            }
            return copies;
        }
    }

    /** Tumbling, if the two are equal. */
    record Sliding(long size, long slide) implements Stage {
        Windows windows() {
            return size == slide
                    ? Windows.tumbling(Duration.ofMillis(size))
                    : Windows.sliding(Duration.ofMillis(size), Duration.ofMillis(slide));
        }

        @Override
        public Flow<Item> define(Flow<Item> input) {
            return aggregate(input, windows()).finals().map(Stages::row);
        }

        @Override
        public void model(List<Stamped> input, Yield out) {
            record Slot(String key, long lastTs) {}
            Map<Slot, List<Item>> windows = new HashMap<>();
            for (Stamped each : input) {
                Item item = each.item();
                boolean taken = false;
                for (long start = Math.floorDiv(item.ts(), slide) * slide; start + size > item.ts(); start -= slide) {
                    if (start + size - 1 > each.stamp()) {
                        windows.computeIfAbsent(new Slot(item.key(), start + size - 1), slot -> new ArrayList<>())
                                .add(item);
                        taken = true;
                    }
                }
                out.late += taken ? 0 : 1;
            }
            windows.forEach((slot, items) -> out.add(summary(slot.lastTs(), items)));
        }
    }

    record Sessions(long gap) implements Stage {
        @Override
        public Flow<Item> define(Flow<Item> input) {
            return aggregate(input, Windows.sessions(Duration.ofMillis(gap)))
                    .finals()
                    .map(Stages::row);
        }

        @Override
        public void model(List<Stamped> input, Yield out) {
            bursts(out.admit(input), gap)
                    .forEach(burst -> out.add(summary(last(burst).ts() + gap - 1, burst)));
        }
    }

    record Distinct(long within) implements Stage {
        @Override
        public Flow<Item> define(Flow<Item> input) {
            return input.keyBy(Item::key)
                    .distinct("distinct", Duration.ofMillis(within))
                    .map(Stages::anonymous);
        }

        @Override
        public void model(List<Stamped> input, Yield out) {
            for (List<Item> ofKey : byKeyInTimeOrder(out.admit(input))) {
                long blockedUntil = Long.MIN_VALUE;
                for (Item item : ofKey) {
                    if (item.ts() > blockedUntil) {
                        out.add(anonymous(item));
                        blockedUntil = item.ts() + within;
                    }
                }
            }
        }
    }

    record Unique() implements Stage {
        @Override
        public Flow<Item> define(Flow<Item> input) {
            return input.map(Stages::anonymous).ofType(Item.class).uniqueBy("unique", Item::id, FOREVER);
        }

        @Override
        public void model(List<Stamped> input, Yield out) {
            Map<Item, Long> lowestStamps = new HashMap<>();
            input.forEach(each -> lowestStamps.merge(anonymous(each.item()), each.stamp(), Math::min));
            lowestStamps.forEach((item, stamp) -> out.items.add(new Stamped(item, stamp)));
        }
    }

    /** Joins the items with even ids to those with odd ones, and passes on the even ones that have no partner. */
    record Join(long min, long max) implements Stage {
        @Override
        public Flow<Item> define(Flow<Item> input) {
            Joined<Item, Item> joined = input.filter(Join::isLeft)
                    .keyBy(Join::key)
                    .intervalJoin(
                            "join",
                            input.filter(item -> !isLeft(item)).keyBy(Join::key),
                            Duration.ofMillis(min),
                            Duration.ofMillis(max));
            return joined.<Item>matched(Join::pair).union(joined.unmatchedLeft().map(this::alone));
        }

        @Override
        public void model(List<Stamped> input, Yield out) {
            for (List<Item> ofKey :
                    out.admit(input).stream().collect(groupingBy(Join::key)).values()) {
                for (Item left : ofKey.stream().filter(Join::isLeft).toList()) {
                    List<Item> partners = ofKey.stream()
                            .filter(right -> !isLeft(right))
                            .filter(right -> min <= right.ts() - left.ts() && right.ts() - left.ts() <= max)
                            .toList();
                    partners.forEach(right -> out.add(pair(left, right)));
                    if (partners.isEmpty()) {
                        out.add(alone(left));
                    }
                }
            }
        }

        private static boolean isLeft(Item item) {
            return item.id() % 2 == 0;
        }

        /** Finer than the item's own, so that a chain of joins does not multiply its records. */
        private static String key(Item item) {
            return item.key() + Math.floorMod(item.id() >> 1, 4);
        }

        private static Item pair(Item left, Item right) {
            return Item.derived(
                    Math.max(left.ts(), right.ts()), left.key(), left.amount() - right.amount(), left.id(), right.id());
        }

        private Item alone(Item left) {
            return Item.derived(left.ts() + Math.max(0, max), left.key(), left.amount(), left.id());
        }
    }

    /** Collects a key's items in list state, and sums them up when a timer finds that none has come for the gap. */
    record Timers(long gap) implements Stage, Processor<String, Item, Void, Item> {
        private static final State<List<Item>> SEEN = State.list("seen", Item.class, FOREVER);

        @Override
        public Flow<Item> define(Flow<Item> input) {
            return input.keyBy(Item::key)
                    .process(
                            "timers", Processing.emitting(Item.class).with(SEEN).inTimeOrder(), this);
        }

        @Override
        public void onRecord(Item item, Context<String, Void, Item> c) {
            c.get(SEEN).add(item);
            c.setTimer("quiet", item.ts() + gap);
        }

        @Override
        public void onTimer(String timer, Context<String, Void, Item> c) {
            c.emit(summary(c.timeMillis(), List.copyOf(c.get(SEEN))));
            c.get(SEEN).clear();
        }

        @Override
        public void model(List<Stamped> input, Yield out) {
            bursts(out.admit(input), gap)
                    .forEach(burst -> out.add(summary(last(burst).ts() + gap, burst)));
        }
    }
}
