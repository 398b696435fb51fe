package dev.millrace.examples;

import dev.millrace.flink.FlinkRunner;

/** The examples on Flink: {@code java -jar millrace-examples-flink.jar --help}. */
public final class FlinkExamples {
    private FlinkExamples() {}

    public static void main(String[] args) {
        FlinkRunner.ofPipelines(() -> Examples.PIPELINES).run(args);
    }
}
