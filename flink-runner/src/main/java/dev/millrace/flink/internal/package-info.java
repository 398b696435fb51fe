/** From a command line to a submitted job. */
@NullMarked
package dev.millrace.flink.internal;

import org.jspecify.annotations.NullMarked;
