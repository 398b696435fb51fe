package dev.millrace.runtime.internal.cli;

import dev.millrace.options.Flag;
import dev.millrace.options.Invocation;
import dev.millrace.options.Option;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Until;
import dev.millrace.runtime.internal.Outcome;
import dev.millrace.runtime.internal.Supervisor;
import dev.millrace.runtime.internal.SystemThreads;
import dev.millrace.runtime.internal.monitor.Monitor;
import dev.millrace.runtime.internal.replay.Launch;
import dev.millrace.runtime.internal.replay.Preview;
import dev.millrace.runtime.internal.replay.Replay;
import dev.millrace.runtime.internal.replay.Request;
import java.util.List;

final class ReplayCommand implements Command {
    @Override
    public String word() {
        return "replay";
    }

    @Override
    public String summary() {
        return "Recompute part of the input beside the live chain, into shadow topics.";
    }

    @Override
    public List<Flag> flags() {
        return ReplayFlags.ALL;
    }

    @Override
    public int run(Invocation invocation, Host host) {
        ReplayFlags.requireLiveName(invocation);
        Job job = Job.of(invocation);
        if (invocation.isSet(ReplayFlags.LIST)) {
            ReplayList.print(invocation, job, host);
            return 0;
        }
        if (invocation.isSet(Flag.JSON)) {
            throw new Refusal("--json needs --list.");
        }
        String as = invocation.get(ReplayFlags.AS).text();
        Request request = ReplayFlags.request(invocation, job);
        Replay replay = new Replay(host.environment(job), job.settings().name(), as);
        Launch launch = replay.plan(job.graph(), job.settings(), request);
        Preview preview = launch.preview();
        if (invocation.isSet(ReplayFlags.DRY_RUN)) {
            preview.summary().forEach(line -> host.out().println(Report.oneLine(line)));
            host.out().println();
            preview.table().forEach(host.out()::println);
            return 0;
        }
        preview.summary().forEach(line -> host.err().println(replay.name() + ": " + Report.oneLine(line)));
        boolean bounded = request.stop().until() != Until.STOPPED;
        Report report = new Report(replay.name(), bounded, host.out(), host.err(), System::nanoTime);
        report.countDown(new Countdown(preview.from(), preview.to()));
        try (Watch watch = watch(invocation, replay, launch, host)) {
            Supervisor supervisor = launch.start(report);
            supervisor.watch(watch.monitor());
            host.signal().onSignal(supervisor::requestStop);
            Outcome outcome = SystemThreads.runToEnd(supervisor);
            report.ended(outcome);
            return outcome.kind().exitStatus();
        }
    }

    /** A port in the file or a variable is the live chain's, which may be running on this machine. */
    private static Watch watch(Invocation invocation, Replay replay, Launch launch, Host host) {
        return ReplayFlags.flagged(invocation, Option.HTTP_PORT).isEmpty()
                ? new Watch(Monitor.OFF, null)
                : Watch.open(invocation.values(), launch.graph(), launch.settings(), replay.environment(), host.err());
    }
}
