package dev.millrace.runtime.internal.task;

import dev.millrace.protocol.agent.Agent;
import dev.millrace.protocol.agent.Signal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Says which tasks have not answered a barrier, and where their threads are. Owned by the sink thread. */
public final class Stragglers {
    private static final Pattern PLATFORM = Pattern.compile("(java|jdk|sun)\\..*");
    private static final Pattern ENGINE = Pattern.compile(
            "dev\\.millrace\\.(api|protocol|formats|source|sink|state|operators|runtime|templates)\\..*");

    private record Sender(String stage, int task) {}

    private final AlignedInputs<SinkMessage> inputs;
    private final List<Sender> senders = new ArrayList<>();
    private final List<Located> workers = new ArrayList<>();

    Stragglers(AlignedInputs<SinkMessage> inputs) {
        this.inputs = inputs;
    }

    /** Call it once for each queue to the sink, in their order. */
    void add(String stage, int task) {
        senders.add(new Sender(stage, task));
    }

    /** The same worker, whose thread can then be found. */
    Agent locate(Agent worker) {
        Located located = new Located(worker);
        workers.add(located);
        return located;
    }

    /** Upstream first, since a stage that is stuck holds back all that follow it. */
    public String describe() {
        Map<String, List<Integer>> silent = new LinkedHashMap<>();
        for (int queue = senders.size() - 1; queue >= 0; queue--) {
            if (!inputs.hasArrived(queue)) {
                Sender sender = senders.get(queue);
                silent.computeIfAbsent(sender.stage, none -> new ArrayList<>()).add(0, sender.task);
            }
        }
        return silent.entrySet().stream()
                        .map(stage -> "'%s' (tasks %s)".formatted(stage.getKey(), stage.getValue()))
                        .collect(Collectors.joining(", ", "No answer came from the stages that begin at ", "."))
                + workers.stream()
                        .flatMap(worker -> worker.whereabouts().stream())
                        .collect(Collectors.joining());
    }

    private static final class Located implements Agent {
        private final Agent worker;
        private volatile @Nullable Thread thread;

        Located(Agent worker) {
            this.worker = worker;
        }

        /** The call that the engine made into other code, and the innermost one outside the JDK. */
        Optional<String> whereabouts() {
            Thread running = thread;
            if (running == null || running.equals(Thread.currentThread())) {
                return Optional.empty();
            }
            List<StackTraceElement> foreign = Arrays.stream(running.getStackTrace())
                    .filter(frame -> !PLATFORM.matcher(frame.getClassName()).matches() && frame.getFileName() != null)
                    .dropWhile(frame -> ENGINE.matcher(frame.getClassName()).matches())
                    .takeWhile(frame -> !ENGINE.matcher(frame.getClassName()).matches())
                    .toList();
            return foreign.isEmpty()
                    ? Optional.empty()
                    : Optional.of(" The thread %s is at %s%s."
                            .formatted(
                                    name(),
                                    foreign.get(0),
                                    foreign.size() == 1 ? "" : ", below " + foreign.get(foreign.size() - 1)));
        }

        @Override
        public long step() {
            if (thread == null) {
                thread = Thread.currentThread();
            }
            return worker.step();
        }

        @Override
        public String name() {
            return worker.name();
        }

        @Override
        public Signal signal() {
            return worker.signal();
        }

        @Override
        public void close() {
            worker.close();
        }
    }
}
