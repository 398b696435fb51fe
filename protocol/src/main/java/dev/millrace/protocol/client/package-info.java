/** The adapter to Kafka's admin client, and what it shares with the consumer's and the producer's. */
@NullMarked
package dev.millrace.protocol.client;

import org.jspecify.annotations.NullMarked;
