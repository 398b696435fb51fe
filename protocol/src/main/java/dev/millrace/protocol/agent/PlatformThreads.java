package dev.millrace.protocol.agent;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Gives each agent a thread of its own. */
public final class PlatformThreads implements Threads {
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(10);

    private final ThreadFactory factory;

    public PlatformThreads(ThreadFactory factory) {
        this.factory = factory;
    }

    @Override
    public Running start(List<Agent> agents, Consumer<RuntimeException> onFailure) {
        AtomicBoolean stopping = new AtomicBoolean();
        List<Thread> threads = new ArrayList<>();
        for (Agent agent : agents) {
            Thread thread = factory.newThread(() -> run(agent, stopping, onFailure));
            thread.setName("millrace-" + agent.name());
            thread.setDaemon(true);
            thread.start();
            threads.add(thread);
        }
        return () -> {
            stopping.set(true);
            threads.forEach(Thread::interrupt);
            return join(threads);
        };
    }

    private static void run(Agent agent, AtomicBoolean stopping, Consumer<RuntimeException> onFailure) {
        try {
            loop(agent, stopping::get);
        } catch (RuntimeException e) {
            onFailure.accept(e);
        }
        // The interrupt was meant for a step, and would cut closing short.
        Thread.interrupted();
        try {
            agent.close();
        } catch (RuntimeException e) {
            onFailure.accept(e);
        }
    }

    /** Steps the agent on the calling thread. */
    public static void loop(Agent agent, BooleanSupplier done) {
        Signal signal = agent.signal();
        while (!done.getAsBoolean()) {
            signal.lower();
            long waitNanos = agent.step();
            if (waitNanos != Agent.BUSY && !done.getAsBoolean()) {
                signal.await(waitNanos);
            }
        }
    }

    private static boolean join(List<Thread> threads) {
        long deadline = System.nanoTime() + STOP_TIMEOUT.toNanos();
        try {
            for (Thread thread : threads) {
                TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return threads.stream().noneMatch(Thread::isAlive);
    }
}
