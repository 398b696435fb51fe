package dev.millrace.testbench.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.Chain;
import dev.millrace.api.Context;
import dev.millrace.api.Flow;
import dev.millrace.api.Layer;
import dev.millrace.api.Processing;
import dev.millrace.api.Processor;
import dev.millrace.api.Topic;
import dev.millrace.protocol.Until;
import dev.millrace.runtime.internal.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** A live run of a processing step over one partition without disorder, whose watermark is the highest time less 1. */
final class ProcessRig implements AutoCloseable {
    static final Topic<String> OUT = Topic.of("out", String.class).key(line -> "");

    private static final Log LOG = new Log(1, 0, "a", "b");

    final Trial trial;
    private long id;
    private int read;

    ProcessRig(Chain chain) {
        trial = new Trial(chain, LOG, 1);
        start(chain, 1);
    }

    static Chain chain(Function<Flow<Event>, Flow<String>> steps) {
        return Chain.of(
                "test",
                Layer.of("layer", in -> steps.apply(in.read(LOG.source("a"))).writeTo(OUT)));
    }

    static <S> Chain keyed(Processing<S, String> processing, Processor<String, Event, S, String> processor) {
        return chain(events -> events.keyBy(Event::key).process("step", processing, processor));
    }

    static <S> Processor<String, Event, S, String> processor(
            BiConsumer<Event, Context<String, S, String>> onRecord,
            BiConsumer<String, Context<String, S, String>> onTimer) {
        return new Processor<>() {
            @Override
            public void onRecord(Event event, Context<String, S, String> c) {
                onRecord.accept(event, c);
            }

            @Override
            public void onTimer(String timer, Context<String, S, String> c) {
                onTimer.accept(timer, c);
            }
        };
    }

    void start(Chain chain, int parallelism) {
        trial.simulation.start(chain, parallelism, Until.STOPPED);
        trial.simulation.settle();
    }

    /** Returns the results that are new, as do the other methods. */
    List<String> send(long time, String key, long amount) {
        trial.append("a", 0, new Event(id++, time, key, amount));
        return settle();
    }

    List<String> pass(Duration duration) {
        trial.simulation.advanceClock(duration);
        return settle();
    }

    List<String> finish() {
        trial.finish();
        return settle();
    }

    /** The message with which the run halted. */
    String failure() {
        Outcome outcome = trial.simulation.outcome().orElseThrow();
        assertThat(outcome.kind().exitStatus()).isNotZero();
        return outcome.message();
    }

    List<String> settle() {
        trial.simulation.settle();
        List<String> all = trial.read("out", String.class);
        List<String> fresh = all.subList(read, all.size());
        read = all.size();
        return fresh;
    }

    @Override
    public void close() {
        trial.close();
    }
}
