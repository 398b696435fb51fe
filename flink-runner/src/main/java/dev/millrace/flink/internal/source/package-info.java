/** Millrace's Kafka readers as one Flink source. */
@NullMarked
package dev.millrace.flink.internal.source;

import org.jspecify.annotations.NullMarked;
