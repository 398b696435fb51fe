/** Turns a graph into what tasks need, and describes the state that they store. */
@NullMarked
package dev.millrace.operators.plan;

import org.jspecify.annotations.NullMarked;
