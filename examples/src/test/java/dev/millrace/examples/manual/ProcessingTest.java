package dev.millrace.examples.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.Broadcast;
import dev.millrace.api.Chain;
import dev.millrace.api.CoProcessor;
import dev.millrace.api.Context;
import dev.millrace.api.Flow;
import dev.millrace.api.Inputs;
import dev.millrace.api.Layer;
import dev.millrace.api.Processing;
import dev.millrace.api.Processor;
import dev.millrace.api.Resource;
import dev.millrace.api.SideOutput;
import dev.millrace.api.Source;
import dev.millrace.api.State;
import dev.millrace.api.Topic;
import dev.millrace.formats.Json;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The examples of docs/processing.md. */
class ProcessingTest {
    record Click(String device, String page, Instant at) {}

    record Bounce(String device, String page) {}

    record Payment(String card, String shop, long cents, Instant at) {}

    record Refund(String card, long cents, Instant at) {}

    record Limit(String shop, long cents, boolean retired, Instant at) {}

    record Visit(String landing, int pages) {}

    static final class Visits implements Processor<String, Click, Visit, Bounce> {
        @Override
        public void onRecord(Click click, Context<String, Visit, Bounce> c) {
            Visit visit = c.state().orElse(new Visit(click.page(), 0));
            c.setState(new Visit(visit.landing(), visit.pages() + 1));
            c.setTimer("visit-over", c.time().plus(Duration.ofMinutes(30)));
        }

        @Override
        public void onTimer(String timer, Context<String, Visit, Bounce> c) {
            c.state().filter(v -> v.pages() == 1).ifPresent(v -> c.emit(new Bounce(c.key(), v.landing())));
            c.clearState();
        }
    }

    static Flow<Bounce> bounces(Flow<Click> clicks) {
        return clicks.keyBy(Click::device).process("visits", Visit.class, Duration.ofHours(1), new Visits());
    }

    static Flow<Bounce> repeatableBounces(Flow<Click> clicks) {
        var ordered = Processing.emitting(Bounce.class)
                .state(Visit.class, Duration.ofHours(1))
                .inTimeOrder();
        return clicks.keyBy(Click::device).process("ordered-visits", ordered, new Visits());
    }

    static final Topic<Payment> REVIEW = Topic.of("review", Payment.class);

    static final State<List<Payment>> RECENT = State.list("recent", Payment.class, Duration.ofMinutes(5));
    static final State<Map<String, Long>> SPENT = State.map("spent", String.class, Long.class, Duration.ofDays(1));
    static final SideOutput<Payment> SUSPECT = SideOutput.of("suspect", Payment.class);

    static Flow<Payment> screen(Flow<Payment> payments) {
        var screening = Processing.emitting(Payment.class)
                .with(RECENT, SPENT)
                .sideOutput(SUSPECT, suspects -> suspects.writeTo(REVIEW))
                .inTimeOrder();
        return payments.keyBy(Payment::card).process("screen", screening, (payment, c) -> {
            c.get(RECENT).add(payment);
            long spent = c.get(SPENT).merge(payment.shop(), payment.cents(), Long::sum);
            if (c.get(RECENT).size() > 10 || spent > 500_000) {
                c.emit(SUSPECT, payment);
            } else {
                c.emit(payment);
            }
        });
    }

    static final class Uncovered implements CoProcessor<String, Payment, Refund, Long, Refund> {
        @Override
        public void onLeft(Payment payment, Context<String, Long, Refund> c) {
            c.setState(c.state().orElse(0L) + payment.cents());
        }

        @Override
        public void onRight(Refund refund, Context<String, Long, Refund> c) {
            long left = c.state().orElse(0L) - refund.cents();
            if (left < 0) {
                c.emit(refund);
            } else {
                c.setState(left);
            }
        }
    }

    static Flow<Refund> uncovered(Flow<Payment> payments, Flow<Refund> refunds) {
        var balance = Processing.emitting(Refund.class)
                .state(Long.class, Duration.ofDays(90))
                .inTimeOrder();
        return payments.keyBy(Payment::card)
                .coProcess("balance", refunds.keyBy(Refund::card), balance, new Uncovered());
    }

    static final Source<Limit> LIMIT_CHANGES =
            Source.of("limits", Json.of(Limit.class), Limit::at, Duration.ZERO).advanceWhenQuiet(Duration.ofSeconds(1));
    static final Broadcast<String, Limit> LIMITS =
            Broadcast.of("limits", String.class, Limit.class, Limit::shop).removedWhen(Limit::retired);

    static Flow<Payment> overLimit(Inputs in, Flow<Payment> payments) {
        var limited = Processing.emitting(Payment.class).with(LIMITS, in.read(LIMIT_CHANGES));
        return payments.process("limits", limited, (payment, c) -> {
            Limit limit = c.get(LIMITS).get(payment.shop());
            if (limit != null && payment.cents() > limit.cents()) {
                c.emit(payment);
            }
        });
    }

    static final State<List<String>> BATCH = State.perTask("batch", String.class);
    static final Resource<MessageDigest> SHA =
            Resource.of(() -> MessageDigest.getInstance("SHA-256"), MessageDigest::reset);

    static Flow<String> digests(Flow<Click> clicks) {
        return clicks.process(
                "digests", Processing.emitting(String.class).with(BATCH).with(SHA), (click, c) -> {
                    List<String> batch = c.get(BATCH);
                    batch.add(click.page());
                    if (batch.size() >= 100) {
                        c.emit(HexFormat.of()
                                .formatHex(c.get(SHA).digest(batch.toString().getBytes(UTF_8))));
                        batch.clear();
                    }
                });
    }

    @Test
    void theExamplesBuild() {
        Duration disorder = Duration.ofSeconds(5);
        Chain chain = Chain.of("manual", Layer.of("examples", in -> {
            Flow<Click> clicks = in.read(Source.of("clicks", Json.of(Click.class), Click::at, disorder));
            Flow<Payment> payments = in.read(Source.of("payments", Json.of(Payment.class), Payment::at, disorder));
            Flow<Refund> refunds = in.read(Source.of("refunds", Json.of(Refund.class), Refund::at, disorder));
            bounces(clicks).union(repeatableBounces(clicks)).writeTo(Topic.of("bounces", Bounce.class));
            overLimit(in, screen(payments)).writeTo(REVIEW);
            uncovered(payments, refunds).writeTo(Topic.of("uncovered", Refund.class));
            digests(clicks).writeTo(Topic.of("digests", String.class));
        }));

        assertThat(chain.name()).isEqualTo("manual");
    }
}
