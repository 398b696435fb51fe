/**
 * Tests a chain: in memory with {@link dev.millrace.testbench.Bench}, or on a real broker.
 *
 * <p>Only two classes show a library's types: {@link dev.millrace.testbench.KafkaExtension} those of JUnit Jupiter, and
 * {@link dev.millrace.testbench.Records} Kafka's {@code ConsumerRecord}.
 */
@NullMarked
package dev.millrace.testbench;

import org.jspecify.annotations.NullMarked;
