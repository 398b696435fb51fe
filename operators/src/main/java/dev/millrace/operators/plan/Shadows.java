package dev.millrace.operators.plan;

import dev.millrace.api.EncodeContext;
import dev.millrace.api.Format;
import dev.millrace.api.RawRecord;
import dev.millrace.api.internal.Checks;
import dev.millrace.api.internal.Graph;
import dev.millrace.api.internal.Operation;
import dev.millrace.api.internal.SourceSpec;
import dev.millrace.api.internal.Step;
import dev.millrace.api.internal.TopicSpec;
import dev.millrace.protocol.Refusal;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Points a graph's output at shadow topics, and changes nothing else. Steps keep their labels and inputs their names, so
 * state and origins are those of the live chain. Formats are told the live topic's name, so they use its registry subject
 * and give its bytes: a shadow record can be compared with a live one, or copied over it.
 */
public final class Shadows {
    private Shadows() {}

    public static String topic(String live, String as) {
        return live + "." + as;
    }

    /** @throws Refusal if {@code as} cannot name a replay of the chain */
    public static void requireName(String chain, String as) {
        try {
            Checks.chainName(as);
            Checks.chainName(topic(chain, as));
        } catch (IllegalArgumentException e) {
            throw new Refusal("--as is wrong: " + e.getMessage(), e);
        }
        if (Stream.of(".commits", ".dead-letters").anyMatch(topic(chain, as)::endsWith)) {
            throw new Refusal("--as cannot be '%s', since chains name their own topics that way.".formatted(as));
        }
    }

    /** @throws Refusal if a shadow's name is too long, or is that of a topic of the chain */
    public static Graph of(Graph graph, String as) {
        Set<String> taken = new HashSet<>();
        graph.sources().stream().map(SourceSpec::topic).forEach(taken::add);
        graph.openTopics().forEach(topic -> taken.add(topic.name()));
        graph.outputs().forEach(topic -> taken.add(topic.name()));
        graph.outputs().forEach(topic -> requireFree(topic.name(), as, taken));
        return new Graph(
                graph.name(),
                graph.steps().stream()
                        .map(step -> new Step(
                                step.id(), step.layer(), step.name(), step.site(), step.inputs(), shadow(step, as)))
                        .toList());
    }

    private static void requireFree(String live, String as, Set<String> taken) {
        try {
            if (taken.contains(Checks.topicName(topic(live, as)))) {
                throw new Refusal("The shadow of topic '%s' would be '%s', which the chain itself uses. Change --as."
                        .formatted(live, topic(live, as)));
            }
        } catch (IllegalArgumentException e) {
            throw new Refusal("--as is too long for topic '%s': %s".formatted(live, e.getMessage()), e);
        }
    }

    private static Operation shadow(Step step, String as) {
        if (step.operation() instanceof Operation.Write write) {
            return new Operation.Write(
                    shadow(write.topic(), as),
                    write.value(),
                    write.key(),
                    asLive(write.keyFormat(), write.topic()),
                    write.groupType());
        }
        // One with no input reads the live topic.
        if (step.operation() instanceof Operation.Follow follow
                && !step.inputs().isEmpty()) {
            return new Operation.Follow(shadow(follow.topic(), as));
        }
        return step.operation();
    }

    private static TopicSpec shadow(TopicSpec live, String as) {
        return new TopicSpec(
                topic(live.name(), as),
                live.type(),
                asLive(live.format(), live),
                live.partitions(),
                live.upsert(),
                live.writer());
    }

    private static @Nullable Format<Object> asLive(@Nullable Format<Object> format, TopicSpec live) {
        return format == null ? null : new LiveFormat(format, live.name());
    }

    /** A record, so that two steps that write one topic still have equal declarations of it. */
    private record LiveFormat(Format<Object> format, String topic) implements Format<Object> {
        @Override
        public Class<Object> type() {
            return format.type();
        }

        @Override
        public void decode(RawRecord record, Consumer<? super Object> out) {
            format.decode(record, out);
        }

        @Override
        public void prepare(EncodeContext to) {
            format.prepare(new LiveContext(to, topic));
        }

        @Override
        public byte[] encode(Object value, EncodeContext to) {
            return format.encode(value, new LiveContext(to, topic));
        }
    }

    private record LiveContext(EncodeContext shadow, String topic) implements EncodeContext {
        @Override
        public boolean isKey() {
            return shadow.isKey();
        }

        @Override
        public void addHeader(String name, byte @Nullable [] value) {
            shadow.addHeader(name, value);
        }
    }
}
