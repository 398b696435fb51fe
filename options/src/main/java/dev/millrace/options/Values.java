package dev.millrace.options;

import dev.millrace.protocol.Refusal;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** What the flags, the environment or the file say, under the keys that the file uses. */
public final class Values {
    public static final String PARAM = "param.";
    public static final String KAFKA = "kafka.";

    private final Map<String, Value> byKey = new TreeMap<>();

    static boolean isKey(String key) {
        return Option.withKey(key).isPresent()
                || Stream.of(PARAM, KAFKA).anyMatch(prefix -> key.startsWith(prefix) && !key.equals(prefix));
    }

    /** Refuses a second, different value: whichever won, somebody meant the other. */
    public void put(String key, String text, String origin) {
        Value earlier = byKey.putIfAbsent(key, new Value(text, origin));
        if (earlier != null && !earlier.text().equals(text)) {
            String places = earlier.origin().equals(origin) ? origin : earlier.origin() + " and " + origin;
            throw new Refusal("Two different values are given for %s. Keep one.".formatted(places));
        }
    }

    /** These values, and the weaker ones where these say nothing. */
    Values over(Values weaker) {
        Values both = new Values();
        both.byKey.putAll(weaker.byKey);
        both.byKey.putAll(byKey);
        return both;
    }

    public Optional<Value> find(Option option) {
        return Optional.ofNullable(byKey.get(option.key()));
    }

    /** The given value or the default. An option with neither is refused as missing. */
    public Value get(Option option) {
        return find(option).orElseGet(() -> {
            if (option.fallback == null) {
                throw new Refusal("%s %s is required. It may also come from %s, or from %s in a --config file."
                        .formatted(option.flag(), option.label, Variables.PREFIX + option.name(), option.key()));
            }
            return new Value(option.fallback, option.flag());
        });
    }

    public void forEach(BiConsumer<String, Value> action) {
        byKey.forEach(action);
    }

    /** The entries under {@link #PARAM} or {@link #KAFKA}, less that prefix. */
    public Map<String, String> under(String prefix) {
        Map<String, String> entries = new TreeMap<>();
        byKey.forEach((key, value) -> {
            if (key.startsWith(prefix)) {
                entries.put(key.substring(prefix.length()), value.text());
            }
        });
        return entries;
    }
}
