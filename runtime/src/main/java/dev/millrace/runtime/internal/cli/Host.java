package dev.millrace.runtime.internal.cli;

import dev.millrace.options.StopSignal;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.state.store.Store;
import dev.millrace.state.store.TimedStore;
import java.io.PrintStream;
import java.util.function.UnaryOperator;

/**
 * The process that a command runs in.
 *
 * @param decorate may wrap the clock, the threads, Kafka and the store
 * @param out for results
 * @param err for progress and problems
 */
record Host(UnaryOperator<Environment> decorate, StopSignal signal, PrintStream out, PrintStream err) {
    Environment environment(Job job) {
        Lz4Library.loadWithoutLitter();
        Environment environment = decorate.apply(Environment.real(job.clients(), job.store()));
        Store store = TimedStore.of(environment.store(), job.settings().checkpointTimeout());
        return new Environment(
                environment.clock(), environment.threads(), environment.kafka(), store, environment.ids());
    }
}
