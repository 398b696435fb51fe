/**
 * Formats, which turn Kafka records into values and back. All are immutable and safe for several threads, and follow
 * the rules of {@link dev.millrace.api}.
 *
 * <p>Only two classes show a library's types: {@link dev.millrace.formats.Avro} those of Apache Avro, and {@link
 * dev.millrace.formats.SerdeFormat} Kafka's {@code Serde}.
 */
@NullMarked
package dev.millrace.formats;

import org.jspecify.annotations.NullMarked;
