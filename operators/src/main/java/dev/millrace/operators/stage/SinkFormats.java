package dev.millrace.operators.stage;

import dev.millrace.api.Unavailable;
import dev.millrace.api.internal.Operation;
import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Retryable;
import java.util.Objects;

/** Asks every output's formats whether they can write, which for Avro settles the schemas with the registry. */
public final class SinkFormats {
    private SinkFormats() {}

    public static void prepare(Plan plan) {
        for (Operation.Write write : plan.writes()) {
            String topic = write.topic().name();
            try {
                new RecordEncoder(write).prepare(plan.format(write.topic()));
            } catch (Unavailable e) {
                throw Retryable.outage("The format of topic '%s' is waiting. %s".formatted(topic, e.getMessage()), e);
            } catch (Refusal e) {
                throw e;
            } catch (RuntimeException e) {
                throw new Refusal(
                        "Topic '%s' cannot be written. %s"
                                .formatted(topic, Objects.requireNonNullElse(e.getMessage(), e)),
                        e);
            }
        }
    }
}
