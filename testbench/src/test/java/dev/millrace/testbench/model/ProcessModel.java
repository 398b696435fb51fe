package dev.millrace.testbench.model;

import dev.millrace.api.Broadcast;
import dev.millrace.api.Context;
import dev.millrace.api.Reject;
import dev.millrace.api.Resource;
import dev.millrace.api.SideOutput;
import dev.millrace.api.State;
import dev.millrace.api.Value;
import dev.millrace.testbench.model.ProcessScript.Box;
import dev.millrace.testbench.model.ProcessScript.Seen;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** One key's state and timers in plain collections, with all of the key's input at hand. */
final class ProcessModel implements Context<String, Long, Seen> {
    final List<Seen> results = new ArrayList<>();
    final List<Event> aside = new ArrayList<>();
    final List<String> deadLetters = new ArrayList<>();

    private final String key;
    private final ProcessScript script;
    private final Map<String, Long> timers = new TreeMap<>();
    private final Expiring<String, Long> object = new Expiring<>(ProcessScript.OBJECT_TTL);
    private final Expiring<String, Box> value = new Expiring<>(ProcessScript.VALUE_TTL);
    private final Expiring<Integer, Box> map = new Expiring<>(ProcessScript.MAP_TTL);
    private final ExpiringList list = new ExpiringList();
    private long time;
    private long now;
    private long earliestTimer;
    private boolean looked;

    ProcessModel(String key, ProcessScript script) {
        this.key = key;
        this.script = script;
    }

    void runInTimeOrder(List<Log.Entry> entries) {
        for (Log.Entry entry : entries.stream().sorted(Log.Entry.BY_TIME).toList()) {
            if (entry.event().ts() <= entry.stamp()) {
                deadLetters.add(entry.deadLetter("late"));
            } else {
                fireBefore(entry.event().ts());
                take(entry);
            }
        }
        fireBefore(Long.MAX_VALUE);
    }

    void take(Log.Entry entry) {
        Event event = entry.event();
        earliestTimer = event.ts();
        try {
            call(event.ts(), Math.max(event.ts(), entry.stamp() + 1), () -> {
                if (entry.topic().equals("a")) {
                    script.onLeft(event, this);
                } else {
                    script.onRight(event, this);
                }
            });
        } catch (Reject reject) {
            deadLetters.add(entry.deadLetter("rejected"));
        }
    }

    private void fireBefore(long limit) {
        while (!timers.isEmpty() && Collections.min(timers.values()) < limit) {
            String name = Collections.min(timers.entrySet(), Map.Entry.comparingByValue())
                    .getKey();
            long due = timers.remove(name);
            earliestTimer = due + 1;
            call(due, due, () -> script.onTimer(name, this));
        }
    }

    private void call(long eventMillis, long expiryMillis, Runnable function) {
        time = eventMillis;
        now = expiryMillis;
        looked = false;
        function.run();
        List.of(object, value, map).forEach(Expiring::end);
    }

    /** State expires when a call looks at it, which the script does first of all unless it rejects its record. */
    private void look() {
        if (!looked) {
            looked = true;
            List.of(object, value, map).forEach(Expiring::begin);
            while (!list.isEmpty() && list.deadlines.get(0) < now) {
                list.remove(0);
            }
        }
    }

    private final class Expiring<K, V> extends AbstractMap<K, V> {
        private final long ttl;
        private final Map<K, V> values = new HashMap<>();
        private final Map<K, Long> deadlines = new HashMap<>();
        private final Map<K, String> before = new HashMap<>();
        private long latest = Long.MIN_VALUE;

        Expiring(long ttl) {
            this.ttl = ttl;
        }

        void begin() {
            values.keySet().removeIf(part -> deadlines.get(part) < now);
            values.forEach((part, one) -> before.put(part, one.toString()));
        }

        void end() {
            values.forEach((part, one) -> {
                if (!one.toString().equals(before.get(part))) {
                    put(part, one);
                }
            });
        }

        @Override
        public V put(K part, V one) {
            latest = values.isEmpty() ? now + ttl : Math.max(latest, now + ttl);
            deadlines.put(part, latest);
            return values.put(part, one);
        }

        @Override
        public Set<Map.Entry<K, V>> entrySet() {
            return values.entrySet();
        }
    }

    private final class ExpiringList extends AbstractList<Box> {
        final List<Box> boxes = new ArrayList<>();
        final List<Long> deadlines = new ArrayList<>();
        private long latest;

        @Override
        public Box get(int index) {
            return boxes.get(index);
        }

        @Override
        public int size() {
            return boxes.size();
        }

        @Override
        public Box set(int index, Box box) {
            return boxes.set(index, box);
        }

        @Override
        public void add(int index, Box box) {
            latest = Math.max(isEmpty() ? Long.MIN_VALUE : latest, now + ProcessScript.LIST_TTL);
            deadlines.add(index, index == size() ? latest : deadlines.get(index));
            boxes.add(index, box);
        }

        @Override
        public Box remove(int index) {
            deadlines.remove(index);
            return boxes.remove(index);
        }
    }

    @Override
    @SuppressWarnings("unchecked")
    public <V> V get(State<V> state) {
        look();
        if (!state.equals(ProcessScript.VALUE)) {
            return (V) (state.equals(ProcessScript.LIST) ? list : map);
        }
        return (V) new Value<Box>() {
            @Override
            public Optional<Box> get() {
                return Optional.ofNullable(value.get(""));
            }

            @Override
            public void set(Box box) {
                value.put("", box);
            }

            @Override
            public void clear() {
                value.clear();
            }
        };
    }

    @Override
    public <I, R> Map<I, R> get(Broadcast<I, R> rules) {
        throw new UnsupportedOperationException();
    }

    @Override
    public <R> R get(Resource<R> resource) {
        throw new UnsupportedOperationException();
    }

    @Override
    public String key() {
        return key;
    }

    @Override
    public Optional<Long> state() {
        return Optional.ofNullable(object.get(""));
    }

    @Override
    public void setState(Long state) {
        object.put("", state);
    }

    @Override
    public void clearState() {
        object.clear();
    }

    @Override
    public void setTimer(String name, long atMillis) {
        timers.put(name, Math.max(atMillis, earliestTimer));
    }

    @Override
    public void cancelTimer(String name) {
        timers.remove(name);
    }

    @Override
    public long timeMillis() {
        return time;
    }

    @Override
    public void emit(Seen seen) {
        results.add(seen);
    }

    @Override
    public <V> void emit(SideOutput<V> output, V event) {
        aside.add((Event) event);
    }

    @Override
    public void setClockTimer(String name, long atMillis) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void reportLate() {
        throw new UnsupportedOperationException();
    }

    @Override
    public long stampMillis() {
        throw new UnsupportedOperationException();
    }

    @Override
    public long clockMillis() {
        throw new UnsupportedOperationException();
    }
}
