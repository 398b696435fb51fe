/** Operators' tables in Flink's keyed state. */
@NullMarked
package dev.millrace.flink.internal.state;

import org.jspecify.annotations.NullMarked;
