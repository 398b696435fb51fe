/** Runs the user's own processing functions, with their state and timers. */
@NullMarked
package dev.millrace.operators.process;

import org.jspecify.annotations.NullMarked;
