/** Runs a chain on Apache Flink. {@link dev.millrace.flink.FlinkRunner} is the only public type. */
@NullMarked
package dev.millrace.flink;

import org.jspecify.annotations.NullMarked;
