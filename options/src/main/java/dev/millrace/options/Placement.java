package dev.millrace.options;

import dev.millrace.api.internal.Graph;
import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.Step;
import dev.millrace.api.internal.TopicSpec;
import dev.millrace.protocol.Refusal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies {@code --layers} and {@code --upstream}: which layers run here, and which chains write the topics they lack. */
public final class Placement {
    /** The key of an entry that names only a chain. */
    private static final String EVERY_TOPIC = "";

    private Placement() {}

    public static Graph apply(Graph whole, Values values) {
        Graph part = values.find(Option.LAYERS)
                .map(layers -> choose(whole, layers, values))
                .orElse(whole);
        return values.find(Option.UPSTREAM)
                .map(upstream -> link(whole, part, upstream))
                .orElse(part);
    }

    private static Graph choose(Graph whole, Value layers, Values values) {
        if (values.find(Option.NAME).isEmpty()) {
            throw new Refusal("%s needs a --name of its own, or the parts of the chain would replace each other."
                    .formatted(layers.origin()));
        }
        Set<String> chosen = Set.copyOf(items(layers));
        Graph part;
        try {
            part = whole.only(chosen);
        } catch (IllegalArgumentException e) {
            throw new Refusal("%s is wrong: %s".formatted(layers.origin(), e.getMessage()), e);
        }
        requireNoDetour(whole, chosen, layers);
        if (part.outputs().isEmpty()) {
            throw new Refusal("%s is wrong: those layers write no topic.".formatted(layers.origin()));
        }
        return part;
    }

    /** Two chains that fed each other would each wait for the other's first commit, and for its last. */
    private static void requireNoDetour(Graph whole, Set<String> chosen, Value layers) {
        // For each step that depends on a chosen layer: the layer left out on the way, or else its own.
        Map<Integer, String> through = new HashMap<>();
        for (Step step : whole.steps()) {
            boolean here = chosen.contains(step.layer());
            List<String> feeding = step.inputs().stream()
                    .flatMap(input -> input.from().stream())
                    .map(port -> through.get(port.step()))
                    .filter(Objects::nonNull)
                    .toList();
            for (String layer : feeding) {
                if (here && !chosen.contains(layer)) {
                    throw new Refusal(
                            ("%s leaves out layer '%s', which both reads from those layers and feeds '%s'. Two"
                                            + " chains cannot feed each other, so include it.")
                                    .formatted(layers.origin(), layer, step.layer()));
                }
            }
            if (!feeding.isEmpty() || (here && !(step.operation() instanceof Operation.Read))) {
                through.put(step.id(), step.layer());
            }
        }
    }

    private static Graph link(Graph whole, Graph part, Value upstream) {
        Map<String, String> chains = new HashMap<>();
        // Keys for topics that are written here are allowed, so that all parts can share one setting.
        Set<String> keys = Stream.concat(whole.outputs().stream(), whole.openTopics().stream())
                .flatMap(topic -> keys(whole, topic))
                .collect(Collectors.toSet());
        for (String item : items(upstream)) {
            int equals = item.lastIndexOf('=');
            String key = equals < 0 ? EVERY_TOPIC : item.substring(0, equals).strip();
            String chain = new Value(item.substring(equals + 1).strip(), upstream.origin()).chainName();
            if (!keys.contains(key)) {
                throw new Refusal("%s names '%s', which is no topic, writing layer or upstream chain of '%s'."
                        .formatted(upstream.origin(), key, whole.name()));
            }
            if (!chains.computeIfAbsent(key, none -> chain).equals(chain)) {
                throw new Refusal("%s gives two chains for %s. Write TOPIC=CHAIN or LAYER=CHAIN, once for each."
                        .formatted(upstream.origin(), key.equals(EVERY_TOPIC) ? "every topic" : "'" + key + "'"));
            }
        }
        if (part.openTopics().isEmpty() && chains.containsKey(EVERY_TOPIC)) {
            throw new Refusal("%s is given, but no layer that runs here reads another chain's topic. Check --layers."
                    .formatted(upstream.origin()));
        }
        return part.withWriters(topic -> writer(whole, topic, chains));
    }

    private static @Nullable String writer(Graph whole, TopicSpec topic, Map<String, String> chains) {
        return keys(whole, topic)
                .filter(chains::containsKey)
                .findFirst()
                .map(chains::get)
                .orElse(topic.writer());
    }

    /** What an entry may call the topic, most particular first. */
    private static Stream<String> keys(Graph whole, TopicSpec topic) {
        Stream<String> layer = whole.steps().stream()
                .filter(step -> step.operation() instanceof Operation.Write write
                        && write.topic().name().equals(topic.name()))
                .map(Step::layer);
        return Stream.of(Stream.of(topic.name()), layer, Stream.ofNullable(topic.writer()), Stream.of(EVERY_TOPIC))
                .flatMap(names -> names);
    }

    private static List<String> items(Value list) {
        return Arrays.stream(list.text().split(",", -1)).map(String::strip).toList();
    }
}
