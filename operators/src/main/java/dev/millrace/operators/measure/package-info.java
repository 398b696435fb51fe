/** Computes measures, in accumulators that windows keep as state. */
@NullMarked
package dev.millrace.operators.measure;

import org.jspecify.annotations.NullMarked;
