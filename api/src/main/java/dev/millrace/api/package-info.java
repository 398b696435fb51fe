/**
 * Describes a chain: its sources, topics, steps and layers. Start at {@link dev.millrace.api.Chain}. These rules hold
 * unless a member says otherwise.
 *
 * <p><b>Nulls.</b> No argument or result is null unless it is marked {@code Nullable}.
 *
 * <p><b>Declarations</b>, such as a source or a topic, are immutable and safe to share. A method that sets something
 * returns a changed copy, so use its result. A duration is whole milliseconds, and at most 100 years. A mistake throws
 * {@link java.lang.IllegalArgumentException} while the chain is built.
 *
 * <p><b>Flows</b>, and whatever else comes from {@link dev.millrace.api.Inputs}, belong to one layer. Use them only
 * during its {@link dev.millrace.api.Layer#define}, on the thread that called that.
 *
 * <p><b>Your functions</b> are called on the workers' threads, several at once, and again for the same record after a
 * crash. Declared state, timers and output are committed together. The fields of your own objects, and effects outside
 * Kafka, are not.
 *
 * <p><b>Names</b> of layers, steps, measures and state identify what a checkpoint holds, so keep them across edits.
 * Each has 1 to 249 characters, with no {@code /} or control character.
 *
 * <p><b>Time.</b> A record's <i>event time</i> is declared by its {@link dev.millrace.api.Source}. A <i>watermark</i>
 * promises that no more records come at or before an event time. A record's <i>stamp</i> is the watermark of its own
 * partition when it was read, and decides whether it is late. The <i>clock</i> gives the time of day. A time given as a
 * number is in epoch milliseconds.
 */
@NullMarked
package dev.millrace.api;

import org.jspecify.annotations.NullMarked;
