package ${package};

import dev.millrace.flink.FlinkRunner;

/** The main class of the jar for "flink run", which "mvn package -Pflink" builds. */
public final class OnFlink {
    private OnFlink() {}

    public static void main(String[] args) {
        FlinkRunner.ofChain(Warehouse::chain).run(args);
    }
}
