package dev.millrace.runtime.internal.cli;

import dev.millrace.options.Flag;
import dev.millrace.options.Invocation;
import dev.millrace.protocol.Until;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.Outcome;
import dev.millrace.runtime.internal.Settings;
import dev.millrace.runtime.internal.Supervisor;
import dev.millrace.runtime.internal.SystemThreads;
import dev.millrace.runtime.internal.replay.Replay;
import java.util.List;
import java.util.Optional;

final class RunCommand implements Command {
    @Override
    public String word() {
        return "run";
    }

    @Override
    public String summary() {
        return "Start the chain, or resume it.";
    }

    @Override
    public List<Flag> flags() {
        return List.of(FromSavepoint.FLAG);
    }

    @Override
    public int run(Invocation invocation, Host host) {
        Job job = Job.of(invocation);
        Settings settings = job.settings();
        boolean bounded = settings.read().until() != Until.STOPPED;
        Report report = new Report(settings.name(), bounded, host.out(), host.err(), System::nanoTime);
        Environment environment = host.environment(job);
        Replay.requireChain(environment.store());
        try (Watch watch = Watch.open(invocation.values(), job.graph(), settings, environment, host.err())) {
            Optional<FromSavepoint> seeded = FromSavepoint.prepare(invocation, job, environment, host);
            Supervisor supervisor = new Supervisor(job.graph(), settings, environment, report);
            supervisor.watch(watch.monitor());
            host.signal().onSignal(supervisor::requestStop);
            Outcome outcome = SystemThreads.runToEnd(supervisor);
            report.ended(outcome);
            seeded.ifPresent(start -> start.ended(outcome));
            return outcome.kind().exitStatus();
        }
    }
}
