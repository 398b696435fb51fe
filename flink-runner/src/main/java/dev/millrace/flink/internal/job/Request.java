package dev.millrace.flink.internal.job;

import dev.millrace.api.Pipeline;
import dev.millrace.api.internal.Graph;
import dev.millrace.operators.plan.Plan;
import dev.millrace.operators.plan.Shadows;
import dev.millrace.options.Invocation;
import dev.millrace.options.Option;
import dev.millrace.options.Placement;
import dev.millrace.options.SkipOption;
import dev.millrace.options.Value;
import dev.millrace.options.Values;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Until;
import dev.millrace.protocol.client.ClientSettings;
import dev.millrace.source.ReadLimits;
import dev.millrace.source.ReadSettings;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the command line has asked for. It is sent to every process of the job, each of which reads it in the same way.
 * Each method throws {@link Refusal} for a mistake in it.
 *
 * @param options as flags, variables and the file gave them. They may hold secrets.
 * @param replay the value of {@code --as}, or null for {@code run}
 */
public record Request(
        Pipelines pipelines,
        String pipeline,
        List<Given> options,
        @Nullable String replay) implements Serializable {
    public record Given(String key, String text, String origin) implements Serializable {
        @Override
        public String toString() {
            return origin;
        }
    }

    public Values values() {
        Values values = new Values();
        options.forEach(option -> values.put(option.key, option.text, option.origin));
        return values;
    }

    /** The layers that run here, with their live topics. */
    public Graph liveGraph() {
        Pipeline chosen = pipelines.build().stream()
                .filter(one -> one.name().equals(pipeline))
                .findAny()
                .orElseThrow(() ->
                        new Refusal("The recipe gives no pipeline '%s' in this process, although it did in another."
                                .formatted(pipeline)));
        Values values = values();
        return Placement.apply(Graph.of(Invocation.build(chosen, values.under(Values.PARAM))), values);
    }

    /** Of the job, its consumer group and its dead letters. */
    public String name(Graph live) {
        String name = values().find(Option.NAME).map(Value::chainName).orElse(live.name());
        if (replay == null) {
            return name;
        }
        Shadows.requireName(name, replay);
        return Shadows.topic(name, replay);
    }

    public Plan plan(Graph live) {
        return new Plan(replay == null ? live : Shadows.of(live, replay), name(live));
    }

    public ClientSettings clients() {
        Values values = values();
        return new ClientSettings(values.get(Option.BOOTSTRAP_SERVERS).addresses(), values.under(Values.KAFKA));
    }

    public ReadSettings read() {
        Values values = values();
        return new ReadSettings(
                values.get(Option.FROM).start(),
                values.get(Option.UNTIL).choice(Until.class),
                values.get(Option.IDLE_TIMEOUT).duration(),
                values.get(Option.ACCEPT_GAPS).isTrue(),
                ReadLimits.NONE,
                SkipOption.skips(values),
                replay != null);
    }
}
