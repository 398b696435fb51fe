/** Keeps a name that starts in the middle of its input from writing results that lack part of it. */
@NullMarked
package dev.millrace.operators.cut;

import org.jspecify.annotations.NullMarked;
